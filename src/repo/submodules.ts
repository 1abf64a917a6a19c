import type { Git } from './git.js';
import type { Storage } from './listed-tree.js';
import { foldersAbove } from './paths.js';
import type { Tree } from './tree.js';

/** A submodule, and the commit that the repository points it at. */
export interface Pointer {
  path: string;
  id: string;
}

/** Adds the files of the submodules that `open` can read, as if they were the repository's own. */
export function withSubmodules(
  storage: Storage,
  git: Git,
  pointers: readonly Pointer[],
  open: (submodule: Git, commit: string) => Tree | undefined,
): Storage {
  if (pointers.length === 0) return storage;
  const trees = new Map<string, Tree>();
  const absent = new Map<string, string>();
  for (const { path, id } of pointers) {
    const submodule = git.submodule(path);
    const tree = submodule && open(submodule, id);
    if (tree) trees.set(path, tree);
    else absent.set(path, id);
    for (const [inner, commit] of tree?.absentSubmodules ?? []) absent.set(`${path}/${inner}`, commit);
  }
  const holderOf = (path: string): [tree: Tree, inner: string] | undefined => {
    const folder = foldersAbove(path).find((candidate) => trees.has(candidate));
    return folder === undefined ? undefined : [trees.get(folder) as Tree, path.slice(folder.length + 1)];
  };
  return {
    files: [
      ...storage.files,
      ...[...trees].flatMap(([folder, tree]) => tree.list().map((file) => `${folder}/${file}`)),
    ],
    links: storage.links,
    absentSubmodules: absent,
    read(path) {
      const [tree, inner = ''] = holderOf(path) ?? [];
      return tree?.bytes(inner) ?? storage.read(path);
    },
    hash(path) {
      const [tree, inner = ''] = holderOf(path) ?? [];
      return tree?.hash(inner) ?? storage.hash(path);
    },
  };
}
