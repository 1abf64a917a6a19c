import { appendFileSync, closeSync, fstatSync, openSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { resultsFolder } from '../runtime/create.js';
import { ifUnreadable } from '../support/errors.js';
import { locateChosen, writeInRepository } from '../support/files.js';
import { withLock } from '../support/lock.js';
import type { Workspace } from '../workspace/workspace.js';
import { foldRun } from './fold.js';
import { finishedRunIds, readStoredStanding, runIdsIn } from './recover.js';
import { HISTORY_FILE, LATEST_FILE, LEDGER_FILE, STANDING_FILE } from './results.js';
import type { RunResult, StoredStanding } from './results.js';
import { evidenceFolder, newRunId, resultFile } from './run-id.js';
import { loadSubjects } from './subjects.js';

/** As many as the report's history shows. */
const DEFAULT_KEEP = 50;
const KILLED_AFTER_MS = 7 * 86_400_000;

/** Keeps a run's result, and deletes old evidence. Runs that end together take turns. */
export async function storeRun(workspace: Workspace, run: RunResult): Promise<void> {
  const { root, config } = workspace;
  // Shards may be merged where there is no map.
  const subjects = await loadSubjects(workspace).catch(ifUnreadable([]));
  const { version, ok, id, startedAt, durationMs, commit, dirty, summary, stopped } = run;
  const header = { version, ok, id, startedAt, durationMs, commit, dirty, summary, stopped };
  const entries = run.results.map(({ family, ids, title, status, verdict, durationMs, evidence }) => ({
    ...{ version, run: id, startedAt, commit, dirty },
    ...{ family, ids, title, status, verdict, durationMs, evidence },
  }));

  await withLock(join(resultsFolder(root), 'store'), () => {
    const { standing, ...changes } = foldRun(readStoredStanding(root), run, subjects);
    writeInRepository(root, resultFile(id), document(run));
    writeInRepository(root, STANDING_FILE, document({ version, ...standing }));
    writeInRepository(root, LATEST_FILE, document(run));
    appendLines(root, LEDGER_FILE, entries);
    appendLines(root, HISTORY_FILE, [{ ...header, ...changes }]);
    pruneRuns(root, standing, config.run?.keep ?? DEFAULT_KEEP, id);
  });
}

const document = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** Starts on a line of its own, also after one that a kill cut short. */
function appendLines(root: string, file: string, records: readonly object[]): void {
  const descriptor = openSync(locateChosen(root, join(root, file)), 'a+');
  try {
    const { size } = fstatSync(descriptor);
    const last = Buffer.from('\n');
    if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
    const lines = records.map((record) => `${JSON.stringify(record)}\n`);
    appendFileSync(descriptor, [last.toString() === '\n' ? '' : '\n', ...lines].join(''));
  } finally {
    closeSync(descriptor);
  }
}

/** Spares the newest runs, and those that a standing result comes from. One with no result may still be going on. */
function pruneRuns(root: string, { results }: StoredStanding, keep: number, latest: string): void {
  const evidence = results.flatMap((result) => [resultFile(result.run), ...result.evidence]);
  const finished = finishedRunIds(root);
  const longAgo = newRunId(new Date(Date.now() - KILLED_AFTER_MS));
  const killed = runIdsIn(root).filter((id) => id < longAgo && !finished.includes(id));
  for (const id of [...finished.slice(0, -keep), ...killed]) {
    if (id === latest || evidence.some((file) => file.startsWith(`${evidenceFolder(id)}/`))) continue;
    rmSync(join(root, evidenceFolder(id)), { recursive: true, force: true });
  }
}
