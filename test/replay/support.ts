import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { replay, type ReplayOptions } from '../../src/replay/replay.js';
import type { RunResult } from '../../src/replay/results.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { CLEAN_ENV, CLI, PROJECT_ROOT, repository, scratchFolder, type Files } from '../support/repository.js';

export const EXAMPLE_SERVER = join(PROJECT_ROOT, 'example/dist/main.js');

/** Starts in a fraction of the example's time, for tests that do not care what is served. */
export const TINY_SERVER = `node -e "require('http').createServer((q, s) => s.end('{}')).listen(process.env.PORT, '127.0.0.1')"`;

export function config(start = `node ${EXAMPLE_SERVER}`, more: object = {}) {
  const env = { API_KEY: '${FEATUREMAP_KEY}', DATA_DIR: '${FEATUREMAP_STATE}' };
  return JSON.stringify({ server: { start, ready: '/health', env, auth: { header: 'X-API-Key' } }, ...more });
}

export interface RecipeSpec {
  /** After the family's prefix. */
  id: string;
  /** Such as `known bug #3`. */
  marker?: string;
  /** Lines such as `Requires:`. */
  prose?: string;
  code?: string;
}

/** A family's file, by its path. */
export function family(
  id: string,
  recipes: RecipeSpec[],
  { header = 'Routes: none', preconditions = '', harness = 'featuremap' } = {},
) {
  const fence = (code?: string) => (code ? ['```sh', ...code.split('\n'), '```'] : []);
  const bullet = (first: string, rest: string[]) => [`- ${first}`, ...rest.map((line) => `  ${line}`)].join('\n');
  const text = [
    `# Family ${id}`,
    'Source: `featuremap.yaml`',
    header,
    '## Sub-features',
    recipes.map((recipe) => `- \`${id}.${recipe.id}\`: it works.`).join('\n'),
    '## How to get to it (agent POV)',
    '- REST.',
    `## Driving it with ${harness}`,
    'Preconditions:',
    bullet('A fresh server.', fence(preconditions)),
    ...recipes.map(({ id: name, marker, prose, code }) =>
      bullet(`**Try (\`${id}.${name}\`)${marker ? `, ${marker}` : ''}.** Do it.`, [
        ...(prose ? [prose] : []),
        ...fence(code),
      ]),
    ),
    '## Gotchas',
    '- None.\n',
  ].join('\n\n');
  return { [`feature-map/${id}-family.md`]: text };
}

/** A repository whose runs have a temporary folder of their own, so that what they leave can be seen. */
export function project(files: Files) {
  const repo = repository({ 'featuremap.yaml': config(TINY_SERVER), ...files });
  const temporary = scratchFolder();

  const start = (args: string[], env: Record<string, string> = {}) => {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: repo.root,
      env: { ...CLEAN_ENV, TMPDIR: temporary, ...env },
    });
    onTestFinished(() => void child.kill());
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => (printed[name] += text));
    const ended = once(child, 'close').then(([status]) => ({ status: status as number, ...printed }));
    return { child, ended };
  };
  const cli = (args: string[], env?: Record<string, string>) => start(args, env).ended;
  const run = async (args: string[] = [], env?: Record<string, string>) => {
    const ended = await cli(['run', '--format', 'json', ...args], env);
    const result = JSON.parse(ended.stdout) as RunResult;
    if (!result.results) throw new Error(ended.stderr);
    return { ...ended, ...result, statuses: byId(result, ({ status }) => status) };
  };
  /** The same in this process, which is much cheaper. */
  const inProcess = async (options: ReplayOptions & { map?: string } = {}, env: Record<string, string> = {}) => {
    for (const [name, value] of Object.entries({ TMPDIR: temporary, NODE_EXTRA_CA_CERTS: undefined, ...env }))
      vi.stubEnv(name, value);
    try {
      const result = await replay(await openWorkspace({ cwd: repo.root, map: options.map }), options);
      return { ...result, statuses: byId(result, ({ status }) => status) };
    } finally {
      vi.unstubAllEnvs();
    }
  };
  const lineOf = (id: string, text: string) =>
    repo
      .read(`feature-map/${id}-family.md`)
      .split('\n')
      .findIndex((line) => line.includes(text)) + 1;
  return { ...repo, start, cli, run, replay: inProcess, lineOf, leftovers: () => readdirSync(temporary) };
}

export function byId<T>({ results }: Pick<RunResult, 'results'>, pick: (result: RunResult['results'][number]) => T) {
  return Object.fromEntries(results.map((result) => [result.ids[0] ?? result.family, pick(result)]));
}

/** A process that has ended and that nobody has reaped yet does not count. */
export function isRunning(pid: number | string) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${Number(pid)}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export const answers = (url: string) =>
  fetch(url.trim()).then(
    () => true,
    () => false,
  );
