import { posix } from 'node:path';
import { unique } from '../support/collections.js';
import { nameOf } from './paths.js';
import { readSource, type Tree } from './tree.js';

/** The share of its lines that a moved file must keep, as with git's own renames. */
const LEAST_KEPT = 0.5;

/** Where a file or a folder that `before` has and `after` lacks went. Undefined unless there is one such place. */
export function whereMoved(before: Tree, after: Tree, path: string): string | undefined {
  if (after.has(path) || after.hasFolder(path)) return undefined;
  const added = after.list().filter((file) => !before.has(file));
  if (before.has(path)) return successorOf(before, after, path, added);

  const folders = before.list(path).flatMap((file) => {
    const inner = file.slice(path.length);
    const moved = successorOf(
      before,
      after,
      file,
      added.filter((other) => other.endsWith(inner)),
    );
    return moved === undefined ? [] : moved.slice(0, -inner.length);
  });
  return only(unique(folders));
}

function successorOf(before: Tree, after: Tree, file: string, added: readonly string[]): string | undefined {
  const namesakes = (files: readonly string[]): string[] => files.filter((other) => nameOf(other) === nameOf(file));
  const equal = added.filter((other) => after.hash(other) === before.hash(file));
  if (equal.length > 0) return only(equal) ?? only(namesakes(equal));

  const stem = (path: string): string => posix.parse(path).name;
  const old = linesOf(before, file);
  const alike = added
    .filter((other) => posix.extname(other) === posix.extname(file) || stem(other) === stem(file))
    .filter((other) => {
      const now = linesOf(after, other);
      return [...old].filter((line) => now.has(line)).length >= LEAST_KEPT * Math.max(old.size, now.size);
    });
  return only(alike) ?? only(namesakes(alike));
}

function linesOf(tree: Tree, file: string): Set<string> {
  const lines = (readSource(tree, file) ?? '').split('\n').map((line) => line.trim());
  return new Set(lines.filter((line) => /\w/.test(line)));
}

function only<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}
