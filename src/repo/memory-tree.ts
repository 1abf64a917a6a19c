import { getOrCreate } from '../support/collections.js';
import { blobId } from './blob-id.js';
import { ListedTree } from './listed-tree.js';
import type { Tree } from './tree.js';

/** A tree of the given files, for tests and for editors with unsaved text. */
export function memoryTree(files: Record<string, string | Uint8Array>): Tree {
  const contents = new Map(Object.entries(files));
  const hashes = new Map<string, string>();
  const read = (path: string): Uint8Array => Buffer.from(contents.get(path) ?? '');
  return new ListedTree('memory', {
    files: contents.keys(),
    read,
    hash: (path) => getOrCreate(hashes, path, () => blobId(read(path))),
  });
}
