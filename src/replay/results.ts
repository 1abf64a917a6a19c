// What a replay leaves under .featuremap/, and how to read it. Readers of reports load nothing else of the runner.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { PackedFootprints } from '../footprints/model.js';
import { RESULTS_FOLDER } from '../runtime/results-folder.js';
import { isRecord, unique } from '../support/collections.js';
import { messageOf, UsageError } from '../support/errors.js';
import { pathWithin, realLocation } from '../support/files.js';
import { parseJson, versioned } from '../support/json.js';

export const RESULTS_VERSION = 1;
export const LATEST_FILE = `${RESULTS_FOLDER}/latest.json`;
export const STANDING_FILE = `${RESULTS_FOLDER}/standing.json`;
export const HISTORY_FILE = `${RESULTS_FOLDER}/history.jsonl`;
export const LEDGER_FILE = `${RESULTS_FOLDER}/ledger.jsonl`;

export const STATUSES = ['pass', 'fail', 'xfail', 'xpass', 'blocked', 'skipped'] as const;
export type Status = (typeof STATUSES)[number];
export type Verdict = 'stale-recipe' | 'regression' | 'pre-existing' | 'flaky';
/** Why a recipe was skipped: an earlier one failed, its server would not start, or the run was stopped. */
export type SkipCause = 'failure' | 'start' | 'stop';
export type Summary = Record<Status, number>;

/** Where and how a recipe stopped. An `xfail` has one too. */
export interface Failure {
  /** The shared script, where that failed. */
  file?: string;
  /** In that file, or else the family's. */
  line: number;
  /** Where the command begins, if that is an earlier line. */
  firstLine?: number;
  /** The map's whole command at that line. Empty where no command is to blame, and then the line is the label's. */
  command: string;
  message: string;
  expected?: string;
  actual?: string;
  /** Null after a timeout. */
  exitCode: number | null;
  /** The end of what the recipe printed. */
  output: string;
  /** The end of what the server printed meanwhile, where it answered 5xx or has ended. */
  serverLog?: string;
  /** The command that replays just this recipe. */
  replay: string;
}

export interface RecipeResult {
  family: string;
  /** Empty for a family's preconditions, which have a result only when they fail. */
  ids: string[];
  title: string;
  file: string;
  line: number;
  status: Status;
  verdict: Verdict | null;
  /** Why it is blocked or skipped, which marker to drop, or what the verdict rests on. */
  reason?: string;
  cause?: SkipCause;
  /** Of the recipe's text, with its family's preconditions and `Launch:` line. Absent in the first release. */
  fingerprint?: string;
  /** Of an `xpass`: the command that replays it. A failure holds its own. */
  replay?: string;
  /** The verdict was reached outside `run`, and only recorded here. */
  outside?: {
    note?: string;
    /** The hash of each file that differed from the commit; null for a deleted one. */
    uncommitted?: Record<string, string | null>;
  };
  durationMs: number;
  knownBug?: { issue?: string };
  failure?: Failure;
  /** The status of each round of `--repeat`. */
  attempts?: Status[];
  /** The served routes that answered it, as `METHOD /path/{name}`. */
  routes: string[];
  /** Files from the repository root, the transcript first. */
  evidence: string[];
}

/** A family whose server would not start, be it for its build or a service, or whose `server.after` failed. */
export interface FamilyError {
  family: string;
  message: string;
  /** Absent where the server would not start. */
  step?: 'after';
}

export interface RunHeader {
  version: typeof RESULTS_VERSION;
  ok: boolean;
  id: string;
  /** ISO 8601. */
  startedAt: string;
  durationMs: number;
  commit: string | null;
  /** The files on disk differed from the commit. */
  dirty: boolean;
  summary: Summary;
  /** A signal cut it short. */
  stopped?: true;
}

/** Enough to name a recipe. */
export type RecipeName = Pick<RecipeResult, 'family' | 'ids' | 'title'>;

/** One line of the history. Each recipe is compared with its own last result, in whichever run that was. */
export interface HistoryEntry extends RunHeader {
  newlyFailing: RecipeName[];
  newlyPassing: RecipeName[];
}

/** The latest result, and the output of `run --format json`. */
export interface RunResult extends RunHeader {
  shard?: { index: number; total: number };
  /** Families that `--affected` or `--rotation` did not select. */
  leftOut?: { families: string[]; uncertain: string[] };
  errors: FamilyError[];
  results: RecipeResult[];
  /** Where it is `dirty`: the blob id of each file that differed from the commit, and null for one that was gone. */
  uncommitted?: Record<string, string | null>;
  /** Under `--record`. */
  recording?: Recording;
}

export interface Recording {
  /** The families whose footprints were renewed. */
  recorded: string[];
  /** Those that were replayed in full and have none. */
  missing: { family: string; reason: string; help: string }[];
  /** A shard brings its footprints along, for `results merge`. */
  footprints?: PackedFootprints;
}

/** The last time that a recipe was judged, in whichever run. */
export interface StandingResult extends RecipeResult {
  run: string;
  startedAt: string;
  commit: string | null;
}

/** A family's error, and the family's file. */
export interface StandingError extends FamilyError {
  file: string;
}

/** What `standing.json` holds. `loadStandings` says what it means for today's map. */
export interface StoredStanding {
  /** The last verdict on each recipe. */
  results: StandingResult[];
  /** The recipes that were skipped or blocked after that. */
  unreplayed: StandingResult[];
  errors: StandingError[];
}

/** It was tried, and not skipped or blocked. */
export function isVerdict(status: Status): boolean {
  return status !== 'skipped' && status !== 'blocked';
}

export function isBad(status: Status): boolean {
  return status === 'fail' || status === 'xpass';
}

export function summarise(results: readonly RecipeResult[]): Summary {
  const summary = { pass: 0, fail: 0, xfail: 0, xpass: 0, blocked: 0, skipped: 0 };
  for (const { status } of results) summary[status] += 1;
  return summary;
}

/** Reads a saved `run --format json`. `name` is for messages. */
export function parseRunResult(name: string, text: string): RunResult {
  const run = parseVersioned(name, text);
  if (!isHeader(run) || !Array.isArray(run.errors) || !isResultList(run.results)) throw notResults(name);
  return run as unknown as RunResult;
}

/** The first release wrote only `results`. */
export function parseStanding(text: string): Pick<StoredStanding, 'results'> & Partial<StoredStanding> {
  const standing = parseVersioned(STANDING_FILE, text);
  const { results, unreplayed = [], errors = [] } = standing;
  const isStanding = (list: unknown): boolean => isResultList(list) && list.every(isStamped);
  const isError = (error: unknown): boolean =>
    isRecord(error) && [error.family, error.file, error.message].every(isText);
  if (![results, unreplayed].every(isStanding) || !Array.isArray(errors) || !errors.every(isError)) {
    throw notResults(STANDING_FILE);
  }
  return standing as unknown as StoredStanding;
}

/** Oldest first. A line that a kill cut short is left out. */
export function readHistory(root: string): HistoryEntry[] {
  const lines = (readIfThere(root, HISTORY_FILE) ?? '').split('\n').filter((line) => parseJson(line) !== undefined);
  return lines.map((line) => {
    const entry = parseVersioned(HISTORY_FILE, line);
    const named = [entry.newlyFailing, entry.newlyPassing].every((list) => Array.isArray(list) && list.every(isName));
    if (!isHeader(entry) || !named) throw notResults(HISTORY_FILE);
    return entry as unknown as HistoryEntry;
  });
}

/** The routes that answered a recipe which ended as the map says. */
export function provenRoutes(results: readonly RecipeResult[]): string[] {
  return unique(
    results.flatMap(({ status, routes }) => (status === 'pass' || status === 'xfail' ? routes : [])),
  ).sort();
}

/** Reads a file under `.featuremap/`. A pull request may bring that folder, so no path or link leads out of it. */
export function readBytesIfThere(root: string, file: string): Buffer | undefined {
  const path = realLocation(join(root, file));
  const inside = pathWithin(join(realpathSync(root), RESULTS_FOLDER), path) !== undefined;
  if (!inside || !statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  return readFileSync(path);
}

export function readIfThere(root: string, file: string): string | undefined {
  const bytes = readBytesIfThere(root, file);
  return bytes && new TextDecoder().decode(bytes);
}

function parseVersioned(name: string, text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${name} is not JSON: ${messageOf(error)}`, cureFor(name));
  }
  const results = versioned(name, value, RESULTS_VERSION);
  if (!results) throw notResults(name);
  return results;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isTextList = (value: unknown): boolean => Array.isArray(value) && value.every(isText);

function isStamped(value: object): boolean {
  const { startedAt, commit } = value as Record<string, unknown>;
  return typeof startedAt === 'string' && !Number.isNaN(Date.parse(startedAt)) && (commit === null || isText(commit));
}

function isHeader(run: Record<string, unknown>): boolean {
  const { summary, durationMs } = run;
  const counted = isRecord(summary) && STATUSES.every((status) => typeof summary[status] === 'number');
  return counted && isStamped(run) && typeof durationMs === 'number';
}

function isName(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && isText(value.family) && isText(value.title) && isTextList(value.ids);
}

function isResultList(value: unknown): value is RecipeResult[] {
  const isResult = (result: unknown): boolean =>
    isName(result) &&
    STATUSES.includes(result.status as Status) &&
    isText(result.file) &&
    [result.line, result.durationMs].every((field) => typeof field === 'number') &&
    [result.routes, result.evidence].every(isTextList);
  return Array.isArray(value) && value.every(isResult);
}

function notResults(name: string): UsageError {
  return new UsageError(`${name} does not hold replay results`, cureFor(name));
}

function cureFor(name: string): string {
  const stored = name.startsWith(`${RESULTS_FOLDER}/`);
  return stored ? 'delete it and replay again' : 'pass a file that `featuremap run --format json` wrote';
}
