import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { EnvironmentError, messageOf } from '../support/errors.js';
import { writeAtomically } from '../support/files.js';
import { exitCodeWithin } from './exit.js';
import { endGroup, identityOf, isGroupAlive, startTimeOf, type ProcessIdentity } from './groups.js';
import { requestReports } from './recording.js';
import { MEGABYTE, readLog } from './log-file.js';
import { redactorFor } from './redact.js';
import type { Run } from './run.js';
import { shortenTraces } from './stack-traces.js';

const GRACE_MS = 3000;
/** A database writes its data out, and a container has its own 10 s. */
const SERVICE_GRACE_MS = 15_000;
const WHOLE_BYTES = 64 * MEGABYTE;
const RECENT_BYTES = MEGABYTE / 4;
const TAIL_LINES = 20;
const TAIL_CHARACTERS = 4000;

export type BackgroundKind = 'server' | 'service' | 'step' | 'helper' | 'stub' | 'capture' | 'client';

export interface SpawnOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Pass on our input, and keep its errors apart from its output. */
  foreground?: boolean;
}

/** A process group that a run started, with a folder through which any verb can read it or end it. */
export class Background {
  readonly folder: string;
  /** Where the output of its last start by this process begins. */
  lastStartMark = 0;

  constructor(
    readonly run: Run,
    readonly kind: BackgroundKind,
    readonly name: string,
  ) {
    this.folder = join(run.dir, 'processes', `${kind}.${name}`);
  }

  static server(run: Run): Background {
    return new Background(run, 'server', 'main');
  }

  static all(run: Run): Background[] {
    const folder = join(run.dir, 'processes');
    return (existsSync(folder) ? readdirSync(folder).sort() : []).map((entry) => {
      const [kind, ...name] = entry.split('.');
      return new Background(run, kind as BackgroundKind, name.join('.'));
    });
  }

  get exists(): boolean {
    return existsSync(this.folder);
  }

  /** Of its group's leader, from its start until we end it. */
  get identity(): ProcessIdentity | undefined {
    return this.read('process.json');
  }

  /** The id of its group while that lives. An id that has passed to another process does not count. */
  get pid(): number | undefined {
    const { identity } = this;
    if (!identity) return undefined;
    const started = startTimeOf(identity.pid) ?? identity.started;
    return started === identity.started && isGroupAlive(identity.pid) ? identity.pid : undefined;
  }

  get running(): boolean {
    return this.pid !== undefined;
  }

  /** Appends to the output of earlier starts. */
  async start([program = '', ...args]: readonly string[], options: SpawnOptions): Promise<ChildProcess> {
    const { cwd, env, foreground } = options;
    mkdirSync(this.folder, { recursive: true });
    this.lastStartMark = this.outputMark();
    // Files and not pipes: the process outlives us.
    const files = ['output', foreground ? 'errors' : 'output'].map((name) => openSync(this.file(name), 'a', 0o600));
    const stdio = [foreground ? ('inherit' as const) : ('ignore' as const), ...files];
    try {
      const child = spawn(program, args, { cwd, env, detached: true, stdio });
      if (child.pid !== undefined) this.write('process.json', identityOf(child.pid));
      child.unref();
      await once(child, 'spawn');
      return child;
    } catch (error) {
      throw new EnvironmentError(`cannot run ${program}: ${messageOf(error)}`, 'check its name and PATH');
    } finally {
      for (const file of files) closeSync(file);
    }
  }

  /** The exit code, or null after a timeout. A timeout or an abort ends the group; an exit leaves the rest of it running. */
  async runToExit(
    command: readonly string[],
    options: SpawnOptions,
    seconds: number,
    signal?: AbortSignal,
  ): Promise<number | null> {
    const exitCode = await exitCodeWithin(await this.start(command, options), seconds, signal);
    if (exitCode === null) await this.end();
    signal?.throwIfAborted();
    return exitCode;
  }

  async end({ hard = false } = {}): Promise<void> {
    const { pid } = this;
    const graceMs = this.kind === 'service' ? SERVICE_GRACE_MS : GRACE_MS;
    if (pid !== undefined) await requestReports(this.run);
    if (pid !== undefined) await endGroup(pid, hard ? 0 : graceMs);
    this.disown();
  }

  /** From here on its group is not ours to signal. */
  disown(): void {
    rmSync(this.file('process.json'), { force: true });
  }

  forget(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** All that it has printed, without colours. Not redacted. A check must not pass on a part, so too much is an error. */
  output(stream: 'output' | 'errors' = 'output'): string {
    const file = this.file(stream);
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) <= WHOLE_BYTES) return readLog(file, 0, WHOLE_BYTES);
    throw new EnvironmentError(
      `the program printed more than ${WHOLE_BYTES / MEGABYTE} MiB`,
      'send its output to a file',
    );
  }

  /** The end of what it has printed since `mark`. Not redacted. */
  recentOutput(mark = 0, limit = RECENT_BYTES): string {
    return readLog(this.file('output'), mark, limit);
  }

  outputMark(): number {
    return statSync(this.file('output'), { throwIfNoEntry: false })?.size ?? 0;
  }

  /** The last lines of the output, redacted. */
  tail(): string {
    const log = shortenTraces(redactorFor(this.run).text(this.recentOutput()));
    const lines = log.trimEnd().slice(-TAIL_CHARACTERS).split('\n');
    return lines.slice(-TAIL_LINES).join('\n');
  }

  /** An error that ends with the tail of the output. */
  failure(message: string, help?: string): EnvironmentError {
    const tail = this.tail();
    return new EnvironmentError(tail ? `${message}; its log ends:\n${tail}` : `${message}; its log is empty`, help);
  }

  file(name: string): string {
    return join(this.folder, name);
  }

  read<T>(name: string): T | undefined {
    return existsSync(this.file(name)) ? (JSON.parse(readFileSync(this.file(name), 'utf8')) as T) : undefined;
  }

  write(name: string, value: unknown): void {
    writeAtomically(this.file(name), JSON.stringify(value), 0o600);
  }
}

/** `exited with 3`, `was killed by SIGSEGV`, or undefined while it runs. */
export function endingOf({ exitCode, signalCode }: ChildProcess): string | undefined {
  return signalCode ? `was killed by ${signalCode}` : exitCode === null ? undefined : `exited with ${exitCode}`;
}
