// Runs `affected` for each of a repository's commits before a revision, with the map that `init` drafts at that
// revision, and reports the share of families selected and the time. The cache carries over, as in daily use.
// Usage: node bench/impact-history.mjs REPOSITORY REVISION [--count 50] [--answers DIR]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { count: { type: 'string', default: '50' }, answers: { type: 'string' } },
});
const [repository, revision] = positionals;
if (!revision) throw new Error('name a repository and a revision');

const folder = mkdtempSync(join(tmpdir(), 'featuremap-history-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 }).trim();
function timed(...args) {
  const start = performance.now();
  const output = run(process.execPath, ...args);
  return { output, ms: performance.now() - start };
}

run('git', 'clone', '--quiet', '--shared', '--no-checkout', resolve(repository), '.');
run('git', 'checkout', '--quiet', '--detach', revision);
run(process.execPath, cli, 'init');
if (options.answers) mkdirSync(options.answers, { recursive: true });

const rows = [];
for (const line of run(
  'git',
  'log',
  '--first-parent',
  '--reverse',
  `-${options.count}`,
  '--format=%h %s',
  'HEAD^',
).split('\n')) {
  const [commit] = line.split(' ');
  run('git', 'checkout', '--quiet', '--detach', commit);
  const { output, ms } = timed(cli, 'affected', '--base', 'HEAD^', '--format', 'json');
  const { families, total } = JSON.parse(output);
  const direct = families.filter(({ kind }) => kind === 'direct').length;
  const global = families[0]?.reasons.find(({ kind }) => kind === 'global');
  const cause = global && (global.note && global.chain.length === 1 ? global.note : global.chain.at(-1));
  rows.push({ share: families.length / total, direct: direct / total, cause, ms, bare: timed('-e', '0').ms });
  console.error(`${families.length}/${total}, ${direct} direct${cause ? `, ${cause}` : ''}: ${line}`);
  if (options.answers) writeFileSync(join(options.answers, `${commit}.json`), output);
}

function median(key) {
  const sorted = rows.map((row) => row[key]).sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
const percent = (share) => `${Math.round(share * 100)}%`;
const outcomes = {};
for (const { share, cause } of rows) {
  const outcome = cause ? `all: ${cause}` : share === 0 ? 'none' : 'some';
  outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
}
console.table(outcomes);
console.log(`Median share selected: ${percent(median('share'))}; directly: ${percent(median('direct'))}`);
console.log(
  `Median time: ${Math.round(median('ms'))} ms, ${(median('ms') / median('bare')).toFixed(0)} times a bare node`,
);
console.log(`First run: ${Math.round(rows[0].ms)} ms`);
