import { folderOf } from '../repo/paths.js';
import type { Tree } from '../repo/tree.js';
import { unique, uniqueBy } from '../support/collections.js';
import { isMarkdown } from './names.js';

export const DEFAULT_MAP_FOLDER = 'feature-map';

const FOLDERS = [DEFAULT_MAP_FOLDER, `docs/${DEFAULT_MAP_FOLDER}`];
const SKILL_FOLDERS = [
  '.agents/skills',
  '.claude/skills',
  '.cursor/skills',
  '.codex/skills',
  '.github/skills',
  'skills',
];
const IN_SKILL = /skills\/(?:[^/]*verif[^/]*\/(?:references\/)?features|[^/]+\/(?:references\/)?feature-map)$/;

/** The markdown files that lie directly in a folder. */
export function markdownIn(tree: Tree, folder: string): string[] {
  return tree.list(folder).filter((file) => folderOf(file) === folder && isMarkdown(file));
}

/** The usual places that hold markdown. A skill that is linked or copied for several agents counts once. */
export function usualFolders(tree: Tree): string[] {
  const inSkills = unique(SKILL_FOLDERS.flatMap((skills) => tree.list(skills).map(folderOf)));
  const folders = [...FOLDERS, ...inSkills.filter((folder) => IN_SKILL.test(folder))].filter(
    (folder) => markdownIn(tree, folder).length > 0,
  );
  if (folders.length < 2) return folders;
  const contentOf = (folder: string): string => String(markdownIn(tree, folder).map((file) => tree.hash(file)));
  return uniqueBy(folders, contentOf);
}

/** Folders anywhere in the repository that are named like a map, to suggest when the usual places have none. */
export function likelyFolders(tree: Tree): string[] {
  const folders = unique(tree.list().filter(isMarkdown).map(folderOf));
  return folders.filter((folder) => IN_SKILL.test(folder) || /(?:^|\/)feature-?map[^/]*$/i.test(folder));
}
