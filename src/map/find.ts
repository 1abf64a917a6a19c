import { folderOf } from '../repo/paths.js';
import { readSourceIfSmall, type Tree } from '../repo/tree.js';
import { unique, uniqueBy } from '../support/collections.js';
import { isNamedLikeMap, mayHoldOwnMap } from '../workspace/map-folders.js';
import { isMarkdown } from './names.js';
import { sectionNamed } from './sections.js';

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

/**
 * Where to look for a map, likeliest first: the usual places, any folder that is named like one, and any other. The
 * later ones are worked out only when the earlier hold none.
 */
export function* candidateFolders(tree: Tree): Generator<string[]> {
  const inSkills = unique(SKILL_FOLDERS.flatMap((skills) => tree.list(skills).map(folderOf)));
  const usual = [...FOLDERS, ...inSkills.filter((folder) => IN_SKILL.test(folder))];
  yield withoutCopies(tree, usual);

  const others = markdownFolders(tree).filter((folder) => mayHoldOwnMap(folder) && !usual.includes(folder));
  const holdsFamily = (folder: string): boolean => markdownIn(tree, folder).some((file) => readsAsFamily(tree, file));
  yield withoutCopies(tree, others.filter(isNamedLikeMap).filter(holdsFamily));
  yield withoutCopies(tree, others.filter((folder) => !isNamedLikeMap(folder)).filter(holdsFamily));
}

/** Folders that are named like a map and that the search passes over, such as an example's. */
export function passedOverFolders(tree: Tree): string[] {
  return markdownFolders(tree).filter((folder) => isNamedLikeMap(folder) && !mayHoldOwnMap(folder));
}

function markdownFolders(tree: Tree): string[] {
  return unique(tree.list().filter(isMarkdown).map(folderOf));
}

/** A skill that is linked or copied for several agents counts once. */
function withoutCopies(tree: Tree, candidates: readonly string[]): string[] {
  const folders = candidates.filter((folder) => markdownIn(tree, folder).length > 0);
  if (folders.length < 2) return folders;
  return uniqueBy(folders, (folder) => String(markdownIn(tree, folder).map((file) => tree.hash(file))));
}

/** Outside the usual places it takes two headings: one on driving, and one on sub-features or the way there. */
function readsAsFamily(tree: Tree, file: string): boolean {
  const text = readSourceIfSmall(tree, file).replace(/^ *(`{3,}|~{3,})[^]*?^ *\1/gm, '');
  const sections = [...text.matchAll(/^#{1,3} +(.*)/gm)].map(([, name = '']) => sectionNamed(name));
  return (
    sections.includes('Driving it') && (sections.includes('Sub-features') || sections.includes('How to get to it'))
  );
}
