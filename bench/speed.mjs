// Times whole processes, interleaved, as multiples of a bare `node -e 0`. docs/speed.md has the method.
//
//   npm run bench -- [--rounds N] [--only typescript|python] [--no-large] [--source DIR --entry PATH] [--keep]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { CLI, createProject, execute } from './speed/project.mjs';
import { generateServer } from './speed/servers.mjs';

const { values: options } = parseArgs({
  options: {
    rounds: { type: 'string', default: '5' },
    ...Object.fromEntries(['only', 'source', 'entry'].map((name) => [name, { type: 'string' }])),
    ...Object.fromEntries(['no-large', 'keep'].map((name) => [name, { type: 'boolean' }])),
  },
});
const USUAL = { routes: 200, families: 34, recipes: 930 };
const LARGE = { routes: 2000, families: 340, recipes: 9300 };
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const node = (...args) => [process.execPath, ...args];
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const scratch = mkdtempSync(join(tmpdir(), 'featuremap-bench-'));

function casesFor(usual, large, language) {
  const staged = node(CLI, 'check', '--staged');
  const hook = [join(usual.root, '.git/hooks/pre-commit')];
  const cold = (project, command) => ({
    project,
    isCold: true,
    command: node(CLI, command),
    before: () => (project.changeNothing(), { FEATUREMAP_CACHE_DIR: mkdtempSync(join(scratch, 'cache-')) }),
  });
  return [
    { name: '`check --staged`, everything cached', limit: 7, command: staged, before: usual.changeNothing },
    { name: 'The same, a handler changed', limit: 15, command: staged, before: usual.changeHandler },
    { name: 'The same, start-up code changed', limit: 15, command: staged, before: usual.changeStartUp },
    { name: 'The same, one map file changed', limit: 15, command: staged, before: usual.changeMap },
    { name: 'The hook, a handler changed', limit: 25, command: hook, before: usual.changeHandler },
    { name: 'The hook, start-up code changed', limit: 25, command: hook, before: usual.changeStartUp },
    { name: '`routes`, empty cache', limit: 35, ...cold(usual, 'routes') },
    { name: '`check`, empty cache', limit: 100, megabytes: 400, isUsual: true, ...cold(usual, 'check') },
    large && { name: 'The same, ten times the size', timesUsual: 12, megabytes: 1000, ...cold(large, 'check') },
    {
      name: 'markdownlint-cli2',
      command: node(here('../node_modules/.bin/markdownlint-cli2'), 'feature-map/*.md'),
      mayFail: true,
    },
    language === 'typescript' && { name: 'ts-morph, type-checked', command: node(here('speed/type-check.cjs')) },
  ]
    .filter(Boolean)
    .map((item) => ({ project: usual, ...item, times: [] }));
}

function time({ command, project, before, mayFail }, more = {}) {
  const env = { ...before?.(), ...more };
  const start = performance.now();
  const { stderr } = execute(command, project.root, { env, mayFail });
  return { milliseconds: performance.now() - start, stderr };
}

function measure(title, serverOf, withLarge) {
  const usual = createProject(join(scratch, title), serverOf(USUAL), USUAL);
  const cases = casesFor(
    usual,
    withLarge && createProject(join(scratch, `${title}-large`), serverOf(LARGE), LARGE),
    title,
  );
  // The first runs fill the caches, and measure memory.
  for (const item of cases) {
    if (!item.isCold) time(item);
    const { stderr } = time(item, { NODE_OPTIONS: `--require ${JSON.stringify(here('speed/peak-memory.cjs'))}` });
    item.peak = Math.round(Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024);
  }
  const bare = [];
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const item of cases) {
      bare.push(time({ command: node('-e', '0'), project: usual }).milliseconds);
      item.times.push(time(item).milliseconds);
    }
  }

  const unit = median(bare);
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  console.log(
    `\n${title}: ${usual.routes} routes, a map of ${megabytes(usual.mapBytes)} MB (${megabytes(usual.shellBytes)} MB of shell); bare node ${unit.toFixed(0)} ms\n`,
  );
  console.log('| Case | Times bare node | At most | Peak MB | |\n|---|--:|--:|--:|---|');
  for (const item of cases) {
    const ratio = median(item.times) / unit;
    const limit =
      item.limit ?? (item.timesUsual && (item.timesUsual * median(cases.find(({ isUsual }) => isUsual).times)) / unit);
    const verdict = !limit ? '' : ratio <= limit && item.peak <= (item.megabytes ?? Infinity) ? 'met' : 'missed';
    console.log(`| ${item.name} | ${ratio.toFixed(1)} | ${limit?.toFixed(0) ?? ''} | ${item.peak} | ${verdict} |`);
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
