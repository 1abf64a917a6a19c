import { foldersAbove, inFolder, isBelow, joinPath } from '../../repo/paths.js';
import type { Term } from './constants.js';
import type { App } from './model.js';

export const SCRIPTS = ['tsx', 'ts', 'jsx', 'js', 'mts', 'mjs', 'cjs'];

/** The files in a folder with one of these names, in any of the extensions. */
export function filesNamed(
  { tree }: Pick<App, 'tree'>,
  folder: string,
  names: readonly string[],
  extensions = SCRIPTS,
): string[] {
  const paths = names.flatMap((name) => extensions.map((extension) => inFolder(folder, `${name}.${extension}`)));
  return paths.filter((path) => tree.has(path));
}

/** The folders from `top` down to the one that holds `file`. */
export function foldersDownTo(file: string, top: string): string[] {
  return foldersAbove(file)
    .filter((folder) => folder === top || isBelow(folder, top))
    .reverse();
}

/** A config's base path, as `/shop` or ''. */
export function basePathOf(app: App, setting: Term | undefined): string {
  const text = app.constants.text(setting);
  if (setting && text === undefined)
    app.cannotTell({ file: setting.file, line: 1 }, 'the base path of the pages is not a constant');
  return (text ?? '').replace(/^\.?\/*/, '/').replace(/\/$/, '');
}

/** The folder that a config names, from the app's own, or else the first of `defaults` that exists. */
export function folderSetting(app: App, setting: Term | undefined, ...defaults: string[]): string {
  const chosen = app.constants.text(setting);
  const folders = (chosen ? [chosen] : defaults).map((name) => joinPath(app.folder || '.', name) ?? app.folder);
  return folders.find((folder) => app.tree.hasFolder(folder)) ?? folders[0] ?? app.folder;
}

export function textsOf({ constants }: App, list: Term | undefined): string[] | undefined {
  return list && constants.items(list).flatMap((item) => constants.text(item) ?? []);
}
