import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../repo/git.js';
import { memoryTree } from '../repo/memory-tree.js';
import { overlayTree } from '../repo/overlay-tree.js';
import { folderOf, inFolder } from '../repo/paths.js';
import type { Tree } from '../repo/tree.js';
import { isNamedLikeMap, mayHoldOwnMap } from './map-folders.js';

/** The folders that may lead to a map: an agent's own, `docs`, and those of a skill. */
const ON_THE_WAY = /(?:^|\/)(?:\.[^/]+|docs|skills(?:\/[^/]+(?:\/references)?)?)$/;
const IGNORED = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard'];

/**
 * The markdown of a map that git ignores, as many teams ignore `.claude/`. It is looked for only where `tree` has none.
 * `chosen` is the folder that the config or `--map` names.
 */
export function readIgnoredMap(git: Git | undefined, tree: Tree, chosen: string | undefined): Tree | undefined {
  if (!git || git.bare || hasMap(tree, chosen)) return undefined;
  const folders = chosen === undefined ? ignoredMapFolders(git) : [chosen];
  const ignored = folders.length === 0 ? [] : git.records([...IGNORED, '--', ...folders]);
  const files = ignored.filter((file) => /\.(md|markdown)$/i.test(file) && isPlainFile(git, file));
  if (files.length === 0) return undefined;
  return memoryTree(Object.fromEntries(files.map((file) => [file, readFileSync(join(git.root, file))])));
}

/** An ignored map has no history, so every version of the repository gets the same one. */
export function withIgnoredMap(tree: Tree, map: Tree | undefined): Tree {
  return map ? overlayTree(tree, map, new Set(map.list())) : tree;
}

function hasMap(tree: Tree, chosen: string | undefined): boolean {
  if (chosen !== undefined) return tree.hasFolder(chosen);
  return tree.list().some((file) => file.endsWith('.md') && isOwnMapFolder(folderOf(file)));
}

function isOwnMapFolder(folder: string): boolean {
  return isNamedLikeMap(folder) && mayHoldOwnMap(folder);
}

function ignoredMapFolders(git: Git): string[] {
  const search = (folder: string): string[] => {
    if (isOwnMapFolder(folder)) return [folder];
    if (!ON_THE_WAY.test(folder) || !mayHoldOwnMap(folder)) return [];
    return readdirSync(join(git.root, folder), { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .flatMap(({ name }) => search(inFolder(folder, name)));
  };
  const entries = git.records([...IGNORED, '--directory']);
  return entries.flatMap((entry) => (entry.endsWith('/') ? search(entry.slice(0, -1)) : []));
}

function isPlainFile({ root }: Git, file: string): boolean {
  return lstatSync(join(root, file)).isFile();
}
