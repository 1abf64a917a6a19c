// Times whole processes, interleaved, as multiples of a bare `node -e 0`. docs/speed.md lists the options.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { createProject, execute } from './speed/project.mjs';
import { generateServer } from './speed/servers.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { values: options } = parseArgs({
  options: {
    rounds: { type: 'string', default: '5' },
    node: { type: 'string', default: process.execPath },
    cli: { type: 'string', default: here('../dist/cli.js') },
    ...Object.fromEntries(['only', 'source', 'entry'].map((name) => [name, { type: 'string' }])),
    ...Object.fromEntries(['targets-only', 'no-large', 'keep'].map((name) => [name, { type: 'boolean' }])),
  },
});
const USUAL = { routes: 200, families: 34, recipes: 930 };
const LARGE = { routes: 2000, families: 340, recipes: 9300 };
const node = (...args) => [resolve(options.node), ...args];
const featuremap = (...args) => node(resolve(options.cli), ...args);
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const scratch = mkdtempSync(join(tmpdir(), 'featuremap-bench-'));
// Under a Node that did not build the package, its compiled forms go here.
const ENV = { XDG_CACHE_HOME: join(scratch, 'user-cache') };

function casesFor(title, serverOf, withLarge) {
  const create = (name, size, map = size) =>
    createProject(join(scratch, `${title}-${name}`), serverOf(size), map, (args, cwd) =>
      execute(featuremap(...args), cwd, { env: ENV }),
    );
  const [usual, drafted] = [create('usual', USUAL), create('drafted', USUAL, 'init')];
  const staged = featuremap('check', '--staged');
  const hook = ['.git/hooks/pre-commit'];
  const withTargets = [
    { name: '`check --staged`, cached', limit: 5, command: staged },
    { name: 'The same, a handler changed', limit: 13, command: staged, change: 'handler' },
    { name: 'The same, start-up code changed', limit: 13, command: staged, change: 'startUp' },
    { name: 'The same, one map file changed', limit: 13, command: staged, change: 'map' },
    { name: 'The hook, a handler changed', limit: 20, command: hook, change: 'handler' },
    { name: 'The hook, start-up code changed', limit: 20, command: hook, change: 'startUp' },
    {
      name: 'The first hook, cold',
      limit: 60,
      command: [...staged, '--new', '--hook'],
      change: 'startUp',
      isCold: true,
      project: drafted,
    },
    { name: '`routes`, cold', limit: 25, command: featuremap('routes'), isCold: true },
    { name: '`check`, cold', limit: 80, megabytes: 400, isUsual: true, command: featuremap('check'), isCold: true },
  ];
  const others = () => [
    withLarge && {
      name: 'The same, ten times the size',
      timesUsual: 12,
      megabytes: 1000,
      command: featuremap('check'),
      isCold: true,
      project: create('large', LARGE),
    },
    {
      name: 'markdownlint-cli2',
      command: node(here('../node_modules/.bin/markdownlint-cli2'), 'feature-map/*.md'),
      mayFail: true,
    },
    title === 'typescript' && { name: 'ts-morph, type-checked', command: node(here('speed/type-check.cjs')) },
  ];
  return [...withTargets, ...(options['targets-only'] ? [] : others())]
    .filter(Boolean)
    .map((item) => ({ project: usual, ...item, runs: [] }));
}

/** Bash does the timing, since Node cannot ask for a child's CPU time. */
function timed(command, cwd, { env, mayFail } = {}) {
  const script = 'LC_NUMERIC=C TIMEFORMAT="%3R %3U %3S"; time "$@"';
  const result = execute(['bash', '-c', script, 'bash', ...command], cwd, { env: { ...ENV, ...env }, mayFail });
  const [wall, user, system] = result.stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { ...result, wall, cpu: user + system };
}

function runCase({ command, project, change, isCold, mayFail }, env) {
  project.stage(change);
  const run = () => timed(command, project.root, { env, mayFail });
  return isCold ? project.withoutCache(run) : run();
}

function measure(title, serverOf, withLarge) {
  const cases = casesFor(title, serverOf, withLarge);
  // The first runs fill the caches, and measure memory.
  for (const item of cases) {
    const { stderr } = runCase(item, { NODE_OPTIONS: `--require ${JSON.stringify(here('speed/peak-memory.cjs'))}` });
    item.peak = Math.round(Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024);
  }
  const bare = [];
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const item of cases) {
      bare.push(timed(node('-e', '0'), scratch));
      item.runs.push(runCase(item));
    }
  }
  report(title, cases, bare);
}

function report(title, cases, bare) {
  const typical = (runs, clock) => median(runs.map((run) => run[clock]));
  const ratio = ({ runs }, clock) => typical(runs, clock) / typical(bare, clock);
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  const { routes, mapBytes, shellBytes } = cases[0].project;
  const version = execute(node('--version'), scratch).stdout.trim();
  const [wall, cpu] = ['wall', 'cpu'].map((clock) => Math.round(typical(bare, clock) * 1000));
  console.log(
    `\n${title}: ${routes} routes, a map of ${megabytes(mapBytes)} MB (${megabytes(shellBytes)} MB of shell)`,
  );
  console.log(`Bare Node ${version}: ${wall} ms, and ${cpu} ms of CPU\n`);
  console.log('| Case | Wall | CPU | Target | Peak MB | |\n|---|--:|--:|--:|--:|---|');
  const usual = cases.find(({ isUsual }) => isUsual);
  for (const item of cases) {
    const limit = item.limit ?? (item.timesUsual && item.timesUsual * ratio(usual, 'wall'));
    const isMet = ratio(item, 'wall') <= limit && item.peak <= (item.megabytes ?? Infinity);
    const remarks = [
      limit && (isMet ? 'met' : 'missed'),
      item.runs.some(({ stdout }) => stdout.includes('cannot tell yet')) && 'without the families',
    ];
    const figures = [ratio(item, 'wall').toFixed(1), ratio(item, 'cpu').toFixed(1), limit?.toFixed(0), item.peak];
    console.log(`| ${[item.name, ...figures, remarks.filter(Boolean).join(', ')].join(' | ')} |`);
  }
}

try {
  if (options.source) measure('source', () => ({ folder: options.source, entry: options.entry }), false);
  else {
    for (const language of options.only ? [options.only] : ['typescript', 'python']) {
      measure(language, (size) => generateServer(language, size), !options['no-large']);
    }
  }
} finally {
  if (options.keep) console.log(`\nKept ${scratch}`);
  else rmSync(scratch, { recursive: true, force: true });
}
