// `latest.json` and `standing.json` follow from the runs' own results, so damage to them loses nothing.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ifUnreadable } from '../support/errors.js';
import { parseJson } from '../support/json.js';
import { foldRun } from './fold.js';
import { LATEST_FILE, parseRunResult, parseStanding, readIfThere, STANDING_FILE } from './results.js';
import type { RunResult, StoredStanding } from './results.js';
import { evidenceFolder, isRunId, resultFile } from './run-id.js';

const NOTHING: StoredStanding = { results: [], unreplayed: [], errors: [] };

export function readLatestRun(root: string): RunResult | undefined {
  const text = readIfThere(root, LATEST_FILE);
  if (text === undefined) return undefined;
  return (isTorn(text) ? storedRuns(root).at(-1) : undefined) ?? parseRunResult(LATEST_FILE, text);
}

/** Each recipe's most recent result, so that replaying one family does not hide the others. */
export function readStoredStanding(root: string): StoredStanding {
  const text = readIfThere(root, STANDING_FILE);
  if (text === undefined) return NOTHING;
  const runs = isTorn(text) ? storedRuns(root) : [];
  if (runs.length > 0) return runs.reduce((standing, run) => foldRun(standing, run).standing, NOTHING);

  const { results, unreplayed, errors } = parseStanding(text);
  if (unreplayed && errors) return { results, unreplayed, errors };
  // The first release kept what was skipped, and why, only with the latest run.
  const latest = readLatestRun(root);
  const skipped = latest && { ...latest, results: latest.results.filter(({ status }) => status === 'skipped') };
  return { ...(skipped ? foldRun(NOTHING, skipped).standing : NOTHING), results };
}

/** Oldest first. */
export function runIdsIn(root: string): string[] {
  const folder = join(root, evidenceFolder(''));
  return existsSync(folder) ? readdirSync(folder).filter(isRunId).sort() : [];
}

/** The runs that have stored a result. */
export function finishedRunIds(root: string): string[] {
  return runIdsIn(root).filter((id) => existsSync(join(root, resultFile(id))));
}

const isTorn = (text: string): boolean => parseJson(text) === undefined;

function storedRuns(root: string): RunResult[] {
  return finishedRunIds(root).flatMap((id) => {
    try {
      return parseRunResult(resultFile(id), readIfThere(root, resultFile(id)) ?? '');
    } catch (error) {
      return ifUnreadable([])(error);
    }
  });
}
