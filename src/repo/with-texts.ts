import { blobId } from './blob-id.js';
import type { Git } from './git.js';
import { memoryTree } from './memory-tree.js';
import { overlayTree } from './overlay-tree.js';
import type { Tree } from './tree.js';

/** `tree` as it will be once these files are written. */
export function withTexts(tree: Tree, texts: ReadonlyMap<string, string>, git?: Git): Tree {
  const written = memoryTree(Object.fromEntries(texts));
  const hashes = new Map([...texts].map(([file, text]) => [file, blobId(Buffer.from(text), git?.objectFormat)]));
  return { ...overlayTree(tree, written, new Set(texts.keys())), hash: (path) => hashes.get(path) ?? tree.hash(path) };
}
