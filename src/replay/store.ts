import { randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FeatureMap } from '../map/model.js';
import { folderOf } from '../repo/paths.js';
import { resultsFolder } from '../runtime/create.js';
import { RESULTS_FOLDER } from '../runtime/results-folder.js';
import { writeInRepository } from '../support/files.js';
import { identify, isPreconditions, PRECONDITIONS } from './identity.js';
import type { HistoryEntry, RecipeName, RunHeader, RunResult, StandingResult, Status } from './results.js';
import { HISTORY_FILE, isBad, LATEST_FILE, LEDGER_FILE, readStanding, recipeKey, STANDING_FILE } from './results.js';

/** Sorts by time: `20260102T030405678-1a2b`. */
export function newRunId(start: Date): string {
  return `${start.toISOString().replace(/[-:.Z]/g, '')}-${randomBytes(2).toString('hex')}`;
}

export function isRunId(name: string): boolean {
  return /^\d{8}T\d{9}-[\da-f]{4}$/.test(name);
}

/** From the repository root. */
export function evidenceFolder(runId: string): string {
  return `${RESULTS_FOLDER}/runs/${runId}`;
}

/** Keeps a run's result. Given the map, it forgets the standing of that map's recipes that are gone. */
export function storeRun(root: string, run: RunResult, map?: FeatureMap): void {
  resultsFolder(root);
  const earlier = readStanding(root);
  const { version, ok, id, startedAt, durationMs, commit, dirty, summary } = run;
  const header = { version, ok, id, startedAt, durationMs, commit, dirty, summary };
  const entries = run.results.map(({ family, ids, title, status, verdict, durationMs, evidence }) => ({
    ...{ version, run: id, startedAt, commit, dirty },
    ...{ family, ids, title, status, verdict, durationMs, evidence },
  }));
  writeInRepository(root, `${evidenceFolder(id)}/result.json`, document(run));
  writeInRepository(root, LATEST_FILE, document(run));
  appendLines(join(root, LEDGER_FILE), entries);
  appendLines(join(root, HISTORY_FILE), [{ ...header, ...changesSince(earlier, run) }]);
  writeInRepository(root, STANDING_FILE, document({ version, results: nextStanding(earlier, run, map) }));
}

function changesSince(earlier: readonly StandingResult[], { results }: RunResult): Omit<HistoryEntry, keyof RunHeader> {
  const before = new Map(earlier.map((result) => [recipeKey(result), result.status]));
  const changed = (test: (was: Status, is: Status) => boolean): RecipeName[] =>
    results
      .filter((result) => test(before.get(recipeKey(result)) ?? 'skipped', result.status))
      .map(({ family, ids, title }) => ({ family, ids, title }));
  return {
    newlyFailing: changed((was, is) => isBad(is) && was !== is),
    newlyPassing: changed(
      (was, is) => (is === 'pass' && was === 'xfail') || (isBad(was) && (is === 'pass' || is === 'xfail')),
    ),
  };
}

function nextStanding(earlier: readonly StandingResult[], run: RunResult, map?: FeatureMap): StandingResult[] {
  const judged = run.results.filter(({ status }) => status !== 'skipped');
  const replaced = new Set(judged.map(recipeKey));
  const launched = new Set(judged.filter(({ status }) => status !== 'blocked').map(({ file }) => file));
  const mapped = new Set(
    map?.families.flatMap((family) =>
      [PRECONDITIONS, ...family.recipes.keys()].map((index) => recipeKey(identify(family, index))),
    ),
  );
  const stands = (result: StandingResult): boolean =>
    !replaced.has(recipeKey(result)) &&
    // Preconditions that pass have no result to replace their failure.
    !(isPreconditions(result) && launched.has(result.file)) &&
    (folderOf(result.file) !== map?.folder || mapped.has(recipeKey(result)));
  return [
    ...earlier.filter(stands),
    ...judged.map((result) => ({ ...result, run: run.id, startedAt: run.startedAt, commit: run.commit })),
  ];
}

const document = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

function appendLines(path: string, records: readonly object[]): void {
  appendFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
}
