import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { EnvironmentError, messageOf } from '../support/errors.js';
import { owe } from '../runtime/claims.js';
import { exitCodeWithin } from '../runtime/exit.js';
import { endGroup, identityOf } from '../runtime/groups.js';
import { MEGABYTE, readLog } from '../runtime/log-file.js';

const GRACE_MS = 2000;
const MAX_OUTPUT_BYTES = 8 * MEGABYTE;

export interface BashOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Private, for the output before it is redacted. */
  folder: string;
  timeoutSeconds: number;
  signal?: AbortSignal;
  /** Receives the process group, and must end it. Otherwise what bash left running is ended when it exits. */
  adopt?: (group: number) => void;
}

export interface BashResult {
  /** Null after a timeout. */
  exitCode: number | null;
  /** Both streams, as they were interleaved, without colours. */
  output: string;
}

/** Runs bash in a process group of its own, with no input. An abort ends the group, then throws. */
export async function runBash(args: readonly string[], options: BashOptions): Promise<BashResult> {
  const { cwd, env, signal } = options;
  signal?.throwIfAborted();
  // A file and not a pipe, which a background process would hold open.
  const file = join(options.folder, 'output');
  const output = openSync(file, 'a+', 0o600);
  rmSync(file);
  try {
    const child = spawn('bash', args, { cwd, env, detached: true, stdio: ['ignore', output, output] });
    await once(child, 'spawn').catch((error: unknown) => {
      throw new EnvironmentError(`cannot run bash: ${messageOf(error)}`, 'install bash and put it on PATH');
    });
    const group = child.pid as number;
    owe(options.folder, { group: identityOf(group) });
    const exitCode = await exitCodeWithin(child, options.timeoutSeconds, signal);
    if (exitCode !== null && options.adopt) options.adopt(group);
    else await endGroup(group, GRACE_MS);
    signal?.throwIfAborted();
    return { exitCode, output: readLog(output, 0, MAX_OUTPUT_BYTES) };
  } finally {
    closeSync(output);
  }
}

export function endAdopted(group: number): Promise<void> {
  return endGroup(group, GRACE_MS);
}

/** `exited with 3`, or `timed out`. */
export function describeEnding({ exitCode }: BashResult): string {
  return exitCode === null ? 'timed out' : `exited with ${exitCode}`;
}

/** The last lines, for a message. Redact first: a cut may split a secret. */
export function tail(text: string): string {
  return text.trimEnd().slice(-2000).split('\n').slice(-20).join('\n');
}
