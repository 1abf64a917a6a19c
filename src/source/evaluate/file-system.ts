import { posix } from 'node:path';
import picomatch from 'picomatch';
import { foldersAbove, joinPath } from '../../repo/paths.js';
import { unique } from '../../support/collections.js';
import type { Machine } from './machine.js';
import { Table, type Value } from './values.js';

// The program sees the repository at a made-up place, so that nothing depends on where it is checked out.
const ROOT = '/@repository';

export function absolutePath(path: string): string {
  return posix.join(ROOT, path);
}

/** The tree's path for an absolute path or file URL that the program computed. */
export function repositoryPath(path: string): string | undefined {
  const absolute = posix.normalize(path.replace(/^file:\/\//, ''));
  return `${absolute}/`.startsWith(`${ROOT}/`) ? joinPath(`.${absolute.slice(ROOT.length)}`) : undefined;
}

/** A path from the working directory, which we take to be the folder of the entry's package. */
export function fromWorkingDirectory(machine: Machine, ...parts: string[]): string {
  const [first = '', ...rest] = parts;
  return posix.resolve(absolutePath(machine.environment.workingDirectory), first.replace(/^file:\/\//, ''), ...rest);
}

/** A URL object as its text. Anything else stays as it is. */
export function spellUrl(machine: Machine, value: Value): Value {
  const forced = machine.force(value);
  return forced instanceof Table && forced.entries.has('href') ? forced.entries.get('href') : forced;
}

export function treePath(machine: Machine, path: string): string | undefined {
  return repositoryPath(fromWorkingDirectory(machine, path));
}

/** The files below a folder, relative to it. Undefined when it is not in the repository. */
export function filesBelow(machine: Machine, path: string): string[] | undefined {
  const folder = treePath(machine, path);
  if (folder === undefined || !machine.environment.tree.hasFolder(folder)) return undefined;
  const files = machine.environment.tree.list(folder);
  machine.spend(files.length);
  return files.map((file) => file.slice(folder === '' ? 0 : folder.length + 1));
}

/** The names of a folder's files and folders. */
export function namesIn(machine: Machine, path: string): string[] | undefined {
  const files = filesBelow(machine, path);
  return files && unique(files.map((file) => file.split('/')[0] as string));
}

export function isFolder(machine: Machine, path: string): boolean {
  const folder = treePath(machine, path);
  return folder !== undefined && machine.environment.tree.hasFolder(folder);
}

export function isFile(machine: Machine, path: string): boolean {
  const file = treePath(machine, path);
  return file !== undefined && machine.environment.tree.has(file);
}

const MAX_WILDCARDS = 6;

/** Undefined for a pattern that could take too long to match. */
export function globMatcher(pattern: string): ((path: string) => boolean) | undefined {
  return pattern === '' || pattern.split(/\*+/).length > MAX_WILDCARDS + 1 ? undefined : picomatch(pattern);
}

/** The files and folders that a glob matches, spelt from where the pattern is. */
export function glob(machine: Machine, pattern: string, cwd = '.'): string[] | undefined {
  const { base, glob: rest, prefix } = picomatch.scan(pattern);
  const matches = globMatcher(rest);
  if (!matches) return undefined;
  const files = filesBelow(machine, fromWorkingDirectory(machine, cwd, base));
  return (files && unique(files.flatMap((file) => [...foldersAbove(file).slice(0, -1), file])))
    ?.filter((file) => matches(file))
    .map((file) => prefix + posix.join(base, file));
}
