import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readStanding } from './results.js';
import { evidenceFolder, isRunId } from './store.js';

/** As many as the report's history shows. */
const DEFAULT_KEEP = 50;

/** Deletes the evidence of all but the newest runs, and of those that a recipe's standing result comes from. */
export function pruneRuns(root: string, keep = DEFAULT_KEEP): void {
  const folderOf = (id: string): string => join(root, evidenceFolder(id));
  const standing = readStanding(root).flatMap(({ evidence }) => evidence);
  // A run with no result may still be going on.
  const finished = readdirSync(folderOf(''))
    .filter((id) => isRunId(id) && existsSync(join(folderOf(id), 'result.json')))
    .sort();
  for (const id of finished.slice(0, -keep)) {
    if (standing.some((file) => file.startsWith(`${evidenceFolder(id)}/`))) continue;
    rmSync(folderOf(id), { recursive: true, force: true });
  }
}
