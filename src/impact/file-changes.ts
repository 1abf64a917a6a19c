import type { Family } from '../map/model.js';
import { filesOfSource } from '../map/sources.js';
import { nameOf } from '../repo/paths.js';
import { readSource, readSourceIfSmall } from '../repo/tree.js';
import { languageOf } from '../source/languages/index.js';
import { withModules } from '../source/modules/modules.js';
import type { Outline } from '../source/symbols/model.js';
import { parseJson } from '../support/json.js';
import type { Workspace } from '../workspace/workspace.js';
import { differInMeaning } from './changed-symbols.js';
import type { FileKind } from './file-kinds.js';
import { outlineOf } from './graph/files.js';
import { canonical } from './map-changes.js';

/** Whether two versions of a file differ in more than comments and formatting, where we can tell those apart. */
export async function meaningDiffers(path: string, before: Workspace, after: Workspace): Promise<boolean> {
  if (before.tree.has(path) && after.tree.has(path) && path.endsWith('.json')) {
    const [was, is] = [before, after].map((version) => jsonValue(version, path));
    return was === undefined || was !== is;
  }
  if (!languageOf(path)) return true;
  const outline = (workspace: Workspace): Promise<Outline | undefined> =>
    withModules(workspace, (modules) => (workspace.tree.has(path) ? outlineOf(workspace, modules, path) : undefined));
  const [was, is] = [await outline(before), await outline(after)];
  return (is ?? was)?.brokenAt !== undefined || differInMeaning(was, is);
}

/** Whether they differ in a comment that a package reads as the server runs. */
export function servedCommentsDiffer(path: string, before: Workspace, after: Workspace): boolean {
  const loading = languageOf(path)?.loading;
  const [was, is] = [before, after].map(({ tree }) =>
    loading?.servedComments?.(readSourceIfSmall(tree, path)).join('\n').replaceAll('\r', ''),
  );
  return was !== is;
}

function jsonValue({ tree }: Workspace, path: string): string | undefined {
  try {
    return canonical(parseJson(readSource(tree, path) ?? ''));
  } catch {
    return undefined;
  }
}

/**
 * The families with only those `Source:` entries that may mean a file of this kind. A folder of code does not stand
 * for the docs and tests in it; an entry with their extension does, and so does a folder that holds no code.
 */
export function listingKind(families: Family[], kind: FileKind, path: string, { tree }: Workspace): Family[] {
  if (kind === 'test') return [];
  if (kind !== 'doc' && kind !== 'tooling') return families;
  const extension = nameOf(path).replace(/^.*\./, '.');
  const holdsCode = (entry: Family['sources'][number]): boolean => filesOfSource(tree, entry).some(languageOf);
  const isContent = kind === 'doc' && !/^README\b/i.test(nameOf(path));
  return families.map((family) => ({
    ...family,
    sources: family.sources.filter((entry) => entry.text.endsWith(extension) || (isContent && !holdsCode(entry))),
  }));
}
