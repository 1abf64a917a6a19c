import { unique } from '../support/collections.js';
import { fingerprint } from '../support/hash.js';
import type { Tree } from './tree.js';

/** `under`, with some of its paths answered by `over`: those files come, change or go as they are there. */
export function overlayTree(under: Tree, over: Tree, paths: ReadonlySet<string>): Tree {
  const holderOf = (path: string): Tree => (paths.has(path) ? over : under);
  const overlaid = (folder?: string): string[] => over.list(folder).filter((path) => paths.has(path));
  return {
    kind: under.kind,
    commit: under.commit,
    absentSubmodules: under.absentSubmodules,
    has: (path) => holderOf(path).has(path),
    hasFolder: (folder) => under.hasFolder(folder) || overlaid(folder).length > 0,
    list: (folder) => unique([...under.list(folder).filter((path) => !paths.has(path)), ...overlaid(folder)]).sort(),
    layout: () => fingerprint(JSON.stringify([under.layout(), [...paths].map((path) => [path, over.has(path)])])),
    hash: (path) => holderOf(path).hash(path),
    bytes: (path) => holderOf(path).bytes(path),
  };
}
