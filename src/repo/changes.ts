import { compareText } from '../support/collections.js';
import type { Tree } from './tree.js';

/** A renamed file is a deletion and an addition: both places matter to whoever asks. */
export interface FileChange {
  path: string;
  status: 'added' | 'modified' | 'deleted';
}

/** A submodule whose files are not at hand counts as one file. */
export function changedFiles(before: Tree, after: Tree): FileChange[] {
  const changes: FileChange[] = [];
  for (const path of after.list()) {
    if (!before.has(path)) changes.push({ path, status: 'added' });
    else if (before.hash(path) !== after.hash(path)) changes.push({ path, status: 'modified' });
  }
  for (const path of before.list()) if (!after.has(path)) changes.push({ path, status: 'deleted' });
  for (const path of new Set([before, after].flatMap((tree) => [...(tree.absentSubmodules?.keys() ?? [])]))) {
    if (before.absentSubmodules?.get(path) !== after.absentSubmodules?.get(path))
      changes.push({ path, status: 'modified' });
  }
  return changes.sort((a, b) => compareText(a.path, b.path));
}
