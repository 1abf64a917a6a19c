import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../config/schema.js';
import { fieldAt } from '../grammar/operators.js';
import { owe } from '../runtime/claims.js';
import { STRICT_BASH } from '../runtime/steps.js';
import { EnvironmentError } from '../support/errors.js';
import { shellQuote } from '../support/text.js';
import { lastJsonIn } from './predicate.js';
import { describeEnding, endAdopted, runBash, tail, type BashOptions, type BashResult } from './shell.js';

const DEFAULT_SECONDS = 120;
const POLL_MS = 250;

type Settings = NonNullable<Config['harness']>;

/** One run of a project's own harness, driven by the commands in the config. */
export class OutsideHarness {
  private name?: string;
  private group?: number;

  constructor(
    private readonly settings: Settings,
    private readonly shell: Pick<BashOptions, 'cwd' | 'env' | 'folder'>,
    private readonly redact: (text: string) => string,
  ) {}

  environment(): NodeJS.ProcessEnv {
    const { cwd, env } = this.shell;
    const folders = (this.settings.path ?? []).map((folder) => join(cwd, folder));
    // Until there is a name, the variable is unset: the user's own run is not ours to touch.
    return { ...env, PATH: [...folders, env.PATH].join(delimiter), [this.settings.runVariable]: this.name };
  }

  /** Call `stop` even when this throws. */
  async start(flags: readonly string[], signal: AbortSignal): Promise<void> {
    const { launch, health } = this.settings;
    const printed = join(this.shell.folder, 'launched');
    const command = launch.includes('$@') ? launch : `${launch.trimEnd()} "$@"`;
    try {
      const result = await this.run(`exec >${shellQuote(printed)}\n${command}`, flags, {
        signal,
        adopt: (group) => (this.group = group),
      });
      const output = readFileSync(printed, 'utf8');
      if (result.exitCode !== 0) throw this.failure('launch', { ...result, output: output + result.output });
    } finally {
      // An interrupted launch may have named its run already, and then `stop` can end it.
      this.name = this.nameIn(printed);
    }
    if (this.name === undefined) {
      throw new EnvironmentError(
        '`harness.launch` did not print the name of its run',
        'print it as the last line, or set `harness.runField` to the JSON field that holds it',
      );
    }
    if (health !== undefined) await this.awaitHealth(health, signal);
  }

  /** Leaves word in a claimed folder of how to stop the run, for the case that we are killed. */
  oweStop(folder: string): void {
    if (this.name === undefined) return;
    const { stop, runVariable } = this.settings;
    const env = { PATH: this.environment().PATH, [runVariable]: this.name };
    owe(folder, { command: [...STRICT_BASH, stop], cwd: this.shell.cwd, env });
  }

  /** Returns what went wrong, if anything. */
  async stop(): Promise<string | undefined> {
    try {
      const result = this.name === undefined ? undefined : await this.run(this.settings.stop, [], {});
      return result && result.exitCode !== 0 ? this.failure('stop', result).message : undefined;
    } finally {
      if (this.group !== undefined) await endAdopted(this.group);
    }
  }

  private async awaitHealth(health: string, signal: AbortSignal): Promise<void> {
    const deadline = Date.now() + (this.settings.timeout ?? DEFAULT_SECONDS) * 1000;
    for (;;) {
      const result = await this.run(health, [], { signal });
      if (result.exitCode === 0) return;
      if (Date.now() >= deadline) throw this.failure('health', result);
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  private nameIn(file: string): string | undefined {
    const printed = readFileSync(file, { encoding: 'utf8', flag: 'a+' });
    const { runField } = this.settings;
    const name = runField === undefined ? printed.trim().split('\n').at(-1) : fieldAt(lastJsonIn(printed), runField);
    return (typeof name === 'string' && name !== '') || typeof name === 'number' ? String(name) : undefined;
  }

  private run(command: string, args: readonly string[], options: Partial<BashOptions>): Promise<BashResult> {
    const timeoutSeconds = this.settings.timeout ?? DEFAULT_SECONDS;
    const shell = { ...this.shell, env: this.environment(), timeoutSeconds, ...options };
    return runBash(['-e', '-o', 'pipefail', '-c', command, 'harness', ...args], shell);
  }

  private failure(command: string, result: BashResult): EnvironmentError {
    const log = tail(this.redact(result.output));
    return new EnvironmentError(`\`harness.${command}\` ${describeEnding(result)}${log && `:\n${log}`}`);
  }
}
