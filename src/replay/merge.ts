import { packFootprints, unpackFootprints, type Footprints } from '../footprints/model.js';
import { compareText, groupBy, unique } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { newRunId } from './run-id.js';
import { RESULTS_VERSION, summarise, type Recording, type RunResult } from './results.js';

/** One result from the shards of a run. A missing shard would hide its failures, so it is refused. */
export function mergeRuns(runs: readonly RunResult[]): RunResult {
  const fault = shardFault(runs);
  if (fault) throw new UsageError(fault, "pass every shard's result, also those of failed jobs");
  return mergeSomeRuns(runs);
}

/** For a caller that reports `shardFault` itself. */
export function mergeSomeRuns(runs: readonly RunResult[]): RunResult {
  const [first] = runs.toSorted((a, b) => compareText(a.startedAt, b.startedAt));
  if (!first) throw new UsageError('there are no results to merge');
  const commits = unique(runs.map(({ commit }) => commit?.slice(0, 8) ?? 'none'));
  if (commits.length > 1) {
    throw new UsageError(`the results are of different commits: ${commits.join(', ')}`, 'merge the shards of one run');
  }
  requireDistinctFamilies(runs);

  const results = runs.flatMap((run) => run.results).sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
  const end = Math.max(...runs.map((run) => Date.parse(run.startedAt) + run.durationMs));
  return {
    version: RESULTS_VERSION,
    ok: runs.every((run) => run.ok),
    id: newRunId(new Date(first.startedAt)),
    startedAt: first.startedAt,
    durationMs: end - Date.parse(first.startedAt),
    commit: first.commit,
    dirty: runs.some((run) => run.dirty),
    uncommitted: runs.find((run) => run.dirty)?.uncommitted,
    summary: summarise(results),
    stopped: runs.find(({ stopped }) => stopped)?.stopped,
    leftOut: first.leftOut,
    errors: runs.flatMap((run) => run.errors).sort((a, b) => compareText(a.family, b.family)),
    results,
    recording: mergeRecordings(runs.flatMap(({ recording }) => recording ?? [])),
  };
}

/** The footprints in the result of a shard, or of merged shards. */
export function broughtFootprints(recording: Recording | undefined): Footprints {
  if (!recording?.footprints) return new Map();
  const footprints = unpackFootprints("a result's footprints", recording.footprints);
  if (footprints) return footprints;
  throw new UsageError("a result's footprints are damaged", 'pass what `run --format json` printed');
}

function mergeRecordings(recordings: readonly Recording[]): Recording | undefined {
  if (recordings.length === 0) return undefined;
  return {
    recorded: recordings.flatMap(({ recorded }) => recorded).sort(),
    missing: recordings.flatMap(({ missing }) => missing).sort((a, b) => compareText(a.family, b.family)),
    footprints: packFootprints(new Map(recordings.flatMap((recording) => [...broughtFootprints(recording)]))),
  };
}

/** Undefined where the runs hold each shard once. */
export function shardFault(runs: readonly RunResult[]): string | undefined {
  const total = runs.find((run) => run.shard)?.shard?.total;
  if (total === undefined) return undefined;
  const given = runs.map(({ shard }) => (shard ? `${shard.index}/${shard.total}` : 'no shard'));
  const isWhole =
    runs.length === total && unique(given).length === total && runs.every((run) => run.shard?.total === total);
  return isWhole ? undefined : `expected each of ${total} shards once, and got ${given.sort().join(', ')}`;
}

function requireDistinctFamilies(runs: readonly RunResult[]): void {
  const families = runs.flatMap((run) => unique(run.results.map(({ family }) => family)));
  for (const [family, times] of groupBy(families, (id) => id)) {
    if (times.length > 1) throw new UsageError(`${family} is in several of the results`, 'pass each result once');
  }
}
