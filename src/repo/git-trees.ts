import { BlobReader } from './blobs.js';
import type { Git } from './git.js';
import { ListedTree, type Storage } from './listed-tree.js';
import { withSubmodules } from './submodules.js';
import type { Tree } from './tree.js';

export const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';

export interface Entry {
  path: string;
  mode: string;
  id: string;
  /** In the index: git does not look at the file on disk, since it is marked so or lies outside a sparse checkout. */
  unwatched?: 'skip-worktree' | 'assume-unchanged';
}

/** `commit` is a full id. */
export function commitTree(git: Git, commit: string): Tree {
  return blobTree('commit', git, commitEntries(git, commit), commit);
}

export function commitEntries(git: Git, commit: string): Entry[] {
  return git.records(['ls-tree', '-r', '-z', commit]).map((record) => parseEntry(record, 2));
}

/** What `git commit` would record now. */
export function indexTree(git: Git): Tree {
  const entries = indexEntries(git);
  // `git add --intent-to-add` leaves an empty entry that is not committed. Only git's diff tells it from an empty file.
  const maybeIntended = entries.some(({ id }) => EMPTY_BLOBS.has(id));
  const intended = new Set(
    maybeIntended ? git.records(['diff-files', '-z', '--name-only', '--relative', '--diff-filter=A']) : [],
  );
  return blobTree(
    'index',
    git,
    entries.filter(({ path }) => !intended.has(path)),
  );
}

const EMPTY_BLOBS = new Set([
  'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391',
  '473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813',
]);

export function indexEntries(git: Git): Entry[] {
  return git.records(['ls-files', '--stage', '-v', '-z']).map((record) => {
    const entry = parseEntry(record.slice(2), 1);
    if (/^s/i.test(record)) entry.unwatched = 'skip-worktree';
    else if (record.startsWith('h')) entry.unwatched = 'assume-unchanged';
    return entry;
  });
}

function parseEntry(record: string, idField: number): Entry {
  const tab = record.indexOf('\t');
  const fields = record.slice(0, tab).split(' ');
  return { path: record.slice(tab + 1), mode: fields[0] as string, id: fields[idField] as string };
}

function blobTree(kind: Tree['kind'], git: Git, entries: readonly Entry[], commit?: string): Tree {
  const ids = new Map<string, string>();
  const files: string[] = [];
  const links = new Set<string>();
  for (const { path, mode, id } of entries) {
    if (mode === SUBMODULE_MODE) continue;
    ids.set(path, id);
    if (mode === LINK_MODE) links.add(path);
    else files.push(path);
  }
  const blobs = new BlobReader(git, ids);
  const storage: Storage = { files, links, read: (path) => blobs.read(path), hash: (path) => ids.get(path) as string };
  const pointers = entries.filter(({ mode }) => mode === SUBMODULE_MODE);
  const open = (submodule: Git, id: string): Tree | undefined =>
    submodule.tryCommit(id) ? commitTree(submodule, id) : undefined;
  return new ListedTree(kind, withSubmodules(storage, git, pointers, open), commit);
}
