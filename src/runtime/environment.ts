import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { recorderVariables } from '../recorders/protocol.js';
import { UsageError } from '../support/errors.js';
import { portOf, readRun, type Run } from './run.js';

const REFERENCE = /\$(\$?)\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** What the user brings to a command that starts processes. */
export interface UserSetting {
  signal?: AbortSignal;
  /** Laid over the user's environment. */
  variables?: NodeJS.ProcessEnv;
}

/** The words that start this installation of featuremap, wherever in the package this code was bundled. */
export function ownCommand(entry: 'cli.js' | 'api.cjs' = 'cli.js'): string[] {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'package.json')) && dirname(folder) !== folder) folder = dirname(folder);
  return [process.execPath, join(folder, 'dist', entry)];
}

function runVariables({ dir, url, key, name, servicePorts }: Run): NodeJS.ProcessEnv {
  return {
    ...servicePorts,
    FEATUREMAP_NAME: name,
    FEATUREMAP_RUN: dir,
    FEATUREMAP_URL: url,
    FEATUREMAP_KEY: key,
    FEATUREMAP_STATE: join(dir, 'state'),
    FEATUREMAP_TMP: join(dir, 'tmp'),
  };
}

/** What git exports to its hooks would lead the user's commands to the hook's own index. */
export function withoutGitVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('GIT_')));
}

/** What recipes, clients and helpers get. The run is read again, since a verb may have changed its key. */
export function recipeEnvironment(run: Run, base: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return withRecorders(run, {
    ...withoutGitVariables(base),
    ...runVariables(readRun(run.dir)),
    PATH: [join(run.dir, 'bin'), base.PATH].filter(Boolean).join(delimiter),
  });
}

/** The server's whole environment. */
export function serverEnvironment(run: Run, user: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return withRecorders(run, { ...ownVariables(run), PATH: lookUpFor(run, user)('PATH'), ...serverSettings(run, user) });
}

/** `env`, with what makes Node and Python record themselves where the run is recorded. */
export function withRecorders({ recording }: Run, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (recording === undefined) return env;
  return { ...env, ...recorderVariables(env, join(dirname(ownCommand().at(-1) ?? ''), 'recorders'), recording) };
}

/** `server.env` and `--env`, expanded. */
export function serverSettings(run: Run, user: NodeJS.ProcessEnv): Record<string, string> {
  // Many servers take an empty key for a key, so without one its variables stay unset.
  const settings = Object.entries({ ...run.server.env, ...run.env }).filter(
    ([, value]) => run.key !== '' || !String(value).includes('${FEATUREMAP_KEY}'),
  );
  return expandAll(Object.fromEntries(settings), lookUpFor(run, user));
}

function ownVariables(run: Run): NodeJS.ProcessEnv {
  return { ...runVariables(run), PORT: run.url && String(portOf(run)), HOME: join(run.dir, 'home') };
}

/** What it takes from `user` is remembered in `run.inputs`. */
function lookUpFor(run: Run, user: NodeJS.ProcessEnv): (name: string) => string | undefined {
  const own = ownVariables(run);
  return (name) => {
    if (Object.hasOwn(own, name)) return own[name];
    const value = user[name] ?? run.inputs[name];
    if (value !== undefined) run.inputs[name] = value;
    return value;
  };
}

/** Fills in `${NAME}` and `${NAME:-default}`; `$${NAME}` is the text itself. */
export function expandAll(
  settings: Record<string, string | number | boolean>,
  lookUp: (name: string) => string | undefined,
): Record<string, string> {
  const expand = (setting: string, text: string): string =>
    text.replace(REFERENCE, (whole, escape: string, name: string, fallback?: string) => {
      if (escape) return whole.slice(1);
      const value = fallback === undefined ? lookUp(name) : lookUp(name) || fallback;
      if (value !== undefined) return value;
      throw new UsageError(
        `the value of ${setting} needs the variable ${name}, which is not set`,
        `export it, or write \${${name}:-} if it may be empty`,
      );
    });
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, expand(name, String(value))]));
}
