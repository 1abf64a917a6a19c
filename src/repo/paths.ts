import { posix } from 'node:path';

/** Joins into a path from the root, as a Tree takes it. Undefined when the result would leave the repository. */
export function joinPath(...parts: string[]): string | undefined {
  if (parts.some((part) => part.startsWith('/'))) return undefined;
  const path = posix.join(...parts).replace(/\/$/, '');
  if (path === '..' || path.startsWith('../')) return undefined;
  return path === '.' ? '' : path;
}

/** The folder that holds a path; '' at the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The folders above a path, nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let folder = path; folder !== '';) folders.push((folder = folderOf(folder)));
  return folders;
}

export function inFolder(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

export function isBelow(path: string, folder: string): boolean {
  return folder === '' || path.startsWith(`${folder}/`);
}

/** A path from the root as people type it: `./map/` and `map\\pets` too. Undefined when it leaves the repository. */
export function cleanPath(path: string): string | undefined {
  return joinPath(path.trim().replaceAll('\\', '/'));
}
