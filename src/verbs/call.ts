import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { findCurrentRun } from '../runtime/current.js';
import { readRun, type Run } from '../runtime/run.js';
import { UsageError } from '../support/errors.js';
import { hasFlag, usesOf, valueOf, valuesOf, type CommandLine } from '../grammar/arguments.js';
import type { Check, Operator } from '../grammar/operators.js';
import { splitPair } from '../grammar/values.js';

/** What a verb takes from its process. */
export interface Surroundings {
  cwd: string;
  env: NodeJS.ProcessEnv;
  readInput(): Promise<Buffer>;
}

/** One use of a verb: its arguments, which the parser has accepted, and the run that it acts on. */
export class VerbCall {
  /** Set once a verb has found or made its run. */
  knownRun?: Run;

  constructor(
    private readonly invocation: CommandLine,
    readonly surroundings: Surroundings,
  ) {}

  get words(): string[] {
    return this.invocation.positionals.map(({ text }) => text);
  }

  /** The words after `--`. */
  get command(): string[] {
    return this.invocation.rest;
  }

  has(...flags: string[]): boolean {
    return flags.some((flag) => hasFlag(this.invocation, flag));
  }

  text(flag: string): string | undefined {
    return valueOf(this.invocation, flag);
  }

  texts(flag: string): string[] {
    return valuesOf(this.invocation, flag);
  }

  uses(flag: string): string[][] {
    return usesOf(this.invocation, flag);
  }

  number(flag: string): number | undefined {
    return this.has(flag) ? Number(this.text(flag)) : undefined;
  }

  pairs(flag: string, separator = '='): [string, string][] {
    return this.texts(flag).map((text) => splitPair(text, separator));
  }

  /** The NAME=VALUE uses of several flags, as they follow one another. */
  inOrder(...flags: string[]): [flag: string, name: string, value: string][] {
    return this.invocation.flags
      .filter(({ name }) => flags.includes(name))
      .map(({ name, values }) => [name, ...splitPair(values[0]?.text ?? '')]);
  }

  checks(flag: string): Check[] {
    return this.uses(flag).map(checkFrom);
  }

  /** The run that `--run` or the environment names. */
  get namedRun(): string | undefined {
    const named = this.text('run') ?? (this.surroundings.env.FEATUREMAP_RUN || undefined);
    if (named === '') throw new UsageError('--run is empty', 'check the variable that should hold the run');
    return named && this.path(named);
  }

  findRun(): Run | undefined {
    const named = this.namedRun;
    return (this.knownRun ??= named === undefined ? findCurrentRun(this.surroundings.cwd) : readRun(named));
  }

  get run(): Run {
    const run = this.findRun();
    if (run) return run;
    throw new UsageError('no server has been launched here', 'start one with `featuremap launch`, or use `attach`');
  }

  path(given: string): string {
    return resolve(this.surroundings.cwd, given);
  }

  readFile(given: string): Buffer {
    try {
      return readFileSync(this.path(given));
    } catch (error) {
      throw new UsageError(`cannot read ${given} (${(error as NodeJS.ErrnoException).code})`);
    }
  }

  /** The bytes of `--json`, `--json-file` or `--stdin`, less the byte-order mark that some editors add. */
  async jsonInput(): Promise<Buffer | undefined> {
    const [text, file] = [this.text('json'), this.text('json-file')];
    if (text !== undefined) return Buffer.from(text);
    if (file === undefined && !this.has('stdin')) return undefined;
    const bytes = file === undefined ? await this.surroundings.readInput() : this.readFile(file);
    return bytes.subarray(bytes.toString('utf8', 0, 3) === '\ufeff' ? 3 : 0);
  }
}

export function checkFrom([field = '', operator, value]: string[]): Check {
  return { field, operator: operator as Operator, value };
}
