import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UsageError } from '../support/errors.js';
import { readRun, type Run } from './run.js';

const REFERENCE = /\$(\$?)\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** The words that start this installation of featuremap, wherever in the package this code was bundled. */
export function ownCommand(entry: 'cli.js' | 'api.cjs' = 'cli.js'): string[] {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'package.json')) && dirname(folder) !== folder) folder = dirname(folder);
  return [process.execPath, join(folder, 'dist', entry)];
}

export function runVariables({ dir, url, key }: Run): NodeJS.ProcessEnv {
  return {
    FEATUREMAP_RUN: dir,
    FEATUREMAP_URL: url,
    FEATUREMAP_KEY: key,
    FEATUREMAP_STATE: join(dir, 'state'),
    FEATUREMAP_TMP: join(dir, 'tmp'),
  };
}

/** What recipes, clients and helpers get. The run is read again, since a verb may have changed its key. */
export function recipeEnvironment(run: Run, base: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(base).filter(([name]) => !name.startsWith('GIT_'))),
    ...runVariables(readRun(run.dir)),
    PATH: [join(run.dir, 'bin'), base.PATH].filter(Boolean).join(delimiter),
  };
}

/** The server's whole environment. What it takes from `user` is remembered in `run.inputs`. */
export function serverEnvironment(run: Run, port: number, user: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const fixed = { PORT: String(port), HOME: join(run.dir, 'home') };
  const own: NodeJS.ProcessEnv = { ...runVariables(run), ...fixed };
  const lookUp = (name: string): string | undefined => {
    if (Object.hasOwn(own, name)) return own[name];
    const value = user[name] ?? run.inputs[name];
    if (value !== undefined) run.inputs[name] = value;
    return value;
  };
  // Many servers take an empty key for a key, so without one its variables stay unset.
  const settings = Object.entries({ ...run.server.env, ...run.env }).filter(
    ([, value]) => run.key !== '' || !String(value).includes('${FEATUREMAP_KEY}'),
  );
  return { ...fixed, PATH: lookUp('PATH'), ...expandAll(Object.fromEntries(settings), lookUp) };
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
