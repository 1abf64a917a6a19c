import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ServerConfig } from '../config/server-keys.js';
import { writeInRepository } from '../support/files.js';
import { shellQuote } from '../support/text.js';
import { claimFolder } from './claims.js';
import { ownCommand } from './environment.js';
import { keepSecrets } from './redact.js';
import { RESULTS_FOLDER } from './results-folder.js';
import { RUN_PREFIX, RUN_VERSION, saveRun, type Run } from './run.js';

export interface NewRunOptions {
  root: string;
  /** Where `root` is a temporary checkout: the project that it is of. */
  project?: string;
  config: ServerConfig;
  evidence: string;
  managed?: boolean;
  /** The new run ends with this one. */
  parent?: Run;
  /** The run whose services it uses. */
  backing?: Run;
  /** Laid over the user's environment. */
  variables?: NodeJS.ProcessEnv;
  env?: Record<string, string>;
  noAuth?: boolean;
  /** From `openRecording`. */
  recording?: string;
  /** A server that is already running. */
  attach?: { url: string; key: string };
}

/** Makes a run's private folder. Nothing is started yet; `removeRun` undoes it. */
export function createRun(options: NewRunOptions): Run {
  const { root, config, evidence, parent, attach, managed = false, env = {} } = options;
  const dir = realpathSync(mkdtempSync(join(parent?.dir ?? tmpdir(), RUN_PREFIX)));
  if (!parent) claimFolder(dir, options.project ?? root);
  for (const folder of ['bin', 'home', 'state', 'tmp']) mkdirSync(join(dir, folder));
  writeFileSync(join(dir, 'bin', 'featuremap'), launcher(), { mode: 0o700 });

  const run: Run = {
    version: RUN_VERSION,
    dir,
    top: parent?.top ?? dir,
    name: `featuremap_${randomBytes(6).toString('hex')}`,
    servicePorts: { ...options.backing?.servicePorts },
    root,
    evidence,
    managed,
    server: config.server ?? {},
    identities: config.identities,
    secretNames: config.secrets ?? [],
    env,
    inputs: { ...parent?.inputs },
    url: attach?.url,
    key: attach?.key ?? (options.noAuth ? '' : newKey()),
    recording: options.recording ?? parent?.recording,
    attached: attach !== undefined,
  };
  saveRun(run);
  keepSecrets(run, process.env, options.variables ?? {});
  return run;
}

/** The `featuremap` on a recipe's PATH. It takes `api` past Node's module loader, which saves a fifth of each call. */
function launcher(): string {
  const [api, cli] = [ownCommand('api.cjs'), ownCommand()].map((words) => words.map(shellQuote).join(' '));
  return `#!/bin/sh\n[ "$1" != api ] || exec ${api} "$@"\nexec ${cli} "$@"\n`;
}

export function newKey(): string {
  return randomBytes(24).toString('hex');
}

/** Makes `.featuremap/`, which ignores itself in git, and returns its absolute path. */
export function resultsFolder(root: string): string {
  const ignore = `${RESULTS_FOLDER}/.gitignore`;
  if (!existsSync(join(root, ignore))) writeInRepository(root, ignore, '*\n');
  return join(root, RESULTS_FOLDER);
}
