// Builds the server as it stands in a folder, and replays the whole map against it.
import { buildSync } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from './mutants.mjs';

const RECIPE_SECONDS = '60';
const BUILD = {
  ...{ entryPoints: ['example/src/main.ts'], outfile: 'example/dist/main.js', bundle: true },
  ...{ platform: 'node', format: 'esm', minifyWhitespace: true, logLevel: 'error' },
};

/**
 * Gives `{ failing, starts }`: the families that failed, and whether the server came up at all.
 * Results are kept in `store` by the built server and `recipes`, the text of all else that decides them.
 */
export function replayMap({ folder, cli, store, recipes, jobs }) {
  const [own] = buildSync({ ...BUILD, absWorkingDir: folder, packages: 'external', write: false }).outputFiles;
  const kept = join(store, `${digest(recipes + own.text)}.json`);
  if (existsSync(kept)) return JSON.parse(readFileSync(kept, 'utf8'));

  // A server that has its packages in one file starts in half the time, and each replay starts a dozen.
  const banner = { js: "import{createRequire as r}from'node:module';const require=r(import.meta.url);" };
  buildSync({ ...BUILD, absWorkingDir: folder, banner, external: ['@fastify/swagger'] });
  const args = [cli, 'run', '--format', 'json', '--timeout', RECIPE_SECONDS, '--jobs', jobs];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (!stdout.startsWith('{')) throw new Error(`the replay gave no result:\n${stderr}`);
  const { results, errors } = JSON.parse(stdout);
  const failed = results.filter(({ status }) => status === 'fail' || status === 'xpass');
  const outcome = {
    failing: [...new Set([...failed, ...errors].map(({ family }) => family))].sort(),
    starts: errors.length === 0 || results.some(({ status }) => ['pass', 'fail', 'xfail', 'xpass'].includes(status)),
    failures: failed.map(
      ({ ids, family, failure }) => `${ids[0] ?? family}: ${failure?.message ?? 'passed unexpectedly'}`,
    ),
  };
  rmSync(join(folder, '.featuremap'), { recursive: true, force: true });
  mkdirSync(store, { recursive: true });
  writeFileSync(kept, JSON.stringify(outcome));
  return outcome;
}
