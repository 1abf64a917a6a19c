import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { ServerConfig } from '../config/server-keys.js';
import { UsageError } from '../support/errors.js';
import { writeAtomically } from '../support/files.js';
import { readFrom } from './log-file.js';

export const RUN_VERSION = 1;
export const RUN_PREFIX = 'featuremap-run-';

/** One server and all that belongs to it. It lives in a private folder, where each verb's process finds it. */
export interface Run {
  version: typeof RUN_VERSION;
  /** Absolute, like every path here. */
  dir: string;
  /** The run that this one was added to, or else its own folder. Secrets and exchanges are kept there. */
  top: string;
  /** Differs for each server, and is a valid database name. */
  name: string;
  /** The services' ports, by variable. */
  servicePorts: Record<string, string>;
  /** Its `server.before` has begun, so it owes its `server.after`. */
  prepared?: boolean;
  /** Where the server starts. */
  root: string;
  evidence: string;
  /** A replay owns it, and removes it when the family ends. */
  managed: boolean;
  server: NonNullable<ServerConfig['server']>;
  identities?: ServerConfig['identities'];
  /** The variables whose values are redacted. */
  secretNames: string[];
  /** From `--env`, not yet expanded. */
  env: Record<string, string>;
  /** What the server's settings read of the user's environment, for a restart from a shell that lacks it. */
  inputs: Record<string, string>;
  /** Absent until the server starts, and under an outside harness. */
  url?: string;
  /** Empty without authentication. */
  key: string;
  previousKey?: string;
  /** The folder in which its processes record what they run, under `run --record`. */
  recording?: string;
  /** Someone else started the server. */
  attached: boolean;
}

export function isRunFolder(dir: string): boolean {
  return basename(dir).startsWith(RUN_PREFIX) && existsSync(join(dir, 'run.json'));
}

export function readRun(given: string): Run {
  const dir = resolve(given);
  if (!isRunFolder(dir)) {
    throw new UsageError(
      `there is no run in ${given}`,
      'it may have been stopped; check --run, or unset FEATUREMAP_RUN',
    );
  }
  const run = JSON.parse(readFileSync(join(dir, 'run.json'), 'utf8')) as Run;
  if (run.version !== RUN_VERSION) {
    throw new UsageError(`another release of featuremap started the run in ${given}`, 'stop it with that release');
  }
  return { ...run, dir };
}

export function saveRun(run: Run): void {
  writeAtomically(join(run.dir, 'run.json'), JSON.stringify(run), 0o600);
}

export function urlOf({ url }: Run): string {
  if (url !== undefined) return url;
  throw new UsageError("this run does not know its server's address", 'name it with `featuremap attach --url URL`');
}

export function portOf(run: Run): number {
  return Number(new URL(urlOf(run)).port);
}

/** One write in append mode, so that the records of parallel verbs do not mix. */
export function appendRecord(file: string, record: unknown): void {
  appendFileSync(file, `${JSON.stringify(record)}\n`, { mode: 0o600 });
}

/** The records from byte `offset` on, without a last line that is still being written. */
export function readRecords<T>(file: string, offset = 0): T[] {
  const lines = readFrom(file, offset).toString().split('\n');
  return lines.slice(0, -1).map((line) => JSON.parse(line) as T);
}
