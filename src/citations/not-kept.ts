import ignore, { type Ignore } from 'ignore';
import { foldersAbove, inFolder, isBelow, joinPath, nameOf, folderOf } from '../repo/paths.js';
import { readSourceIfSmall } from '../repo/tree.js';
import { getOrCreate, unique } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';

const OUTPUT =
  /(?:^|\/)(?:node_modules|dist|build|out|target|coverage|te?mp|artifacts|test-results|playwright-report|venv|\.(?:git|next|nuxt|output|svelte-kit|venv|cache|featuremap|te?mp))(?:\/|$)/;

/** Tells the paths that a repository is not meant to hold: build output, ignored files, and those of a submodule. */
export class NotKept {
  private readonly rules = new Map<string, Ignore>();

  constructor(private readonly workspace: Workspace) {}

  /** `path` may start at the root, above the file that cites it, or at any folder that has ignore rules. */
  covers(path: string, citing: string): boolean {
    const { tree, git } = this.workspace;
    const withRules = tree
      .list()
      .filter((file) => nameOf(file) === '.gitignore')
      .map(folderOf);
    const placed = (starts: string[]): string[] =>
      unique(starts).flatMap((start) => joinPath(start || '.', path) || []);
    const near = placed(['', ...foldersAbove(citing)]);
    // A folder that ignores everything says nothing of a path that was never meant to start there.
    const far = placed(withRules.filter((folder) => !this.isIgnored(inFolder(folder, 'anything'))));
    const isOutput = OUTPUT.test(path) && !tree.hasFolder(folderOf(path) || path);
    if (
      isOutput ||
      [...near.filter((one, index) => index === 0 || !this.isIgnored(citing)), ...far].some(
        (one) => this.isIgnored(one) || this.isIgnored(`${one}/`),
      )
    )
      return true;
    if (this.submodules().some((folder) => near.some((one) => one === folder || isBelow(one, folder)))) return true;
    // Rules outside the repository's files may hide one that is on disk.
    return (
      near.length > 0 &&
      !git?.bare &&
      Boolean(
        git?.tryText([
          'ls-files',
          '--others',
          '--ignored',
          '--exclude-standard',
          '--directory',
          '--',
          ...near.slice(0, 1),
        ]),
      )
    );
  }

  private isIgnored(path: string): boolean {
    return foldersAbove(path.replace(/\/$/, '')).some((folder) => {
      const text = (): string => readSourceIfSmall(this.workspace.tree, inFolder(folder, '.gitignore'));
      const rules = getOrCreate(this.rules, folder, () => ignore({ allowRelativePaths: true }).add(text()));
      return rules.ignores(path.slice(folder === '' ? 0 : folder.length + 1));
    });
  }

  private submodules(): string[] {
    const text = readSourceIfSmall(this.workspace.tree, '.gitmodules');
    return [...text.matchAll(/^\s*path\s*=\s*(.+?)\s*$/gm)].map(([, folder = '']) => folder);
  }
}
