// Runs `affected` for each of a repository's last commits that change its server's source, with the map that `init`
// drafts at the newest, and reports the share of families selected. The cache carries over, as in daily use.
// Usage: node bench/impact-history.mjs REPOSITORY [REVISION] [--count 30] [--entry FILE] [--source FOLDER] [--answers DIR]
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { findAffected, loadRoutes, openWorkspace, workspaceAtRevision } from '../dist/index.js';

const TESTS = ['**/test/**', '**/tests/**', '**/__tests__/**', '**/*.test.*', '**/*.spec.*', '**/test_*.py'];

const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '30' },
    entry: { type: 'string' },
    source: { type: 'string' },
    answers: { type: 'string' },
  },
});
const [repository, revision = 'HEAD'] = positionals;
if (!repository) throw new Error('name a repository');

const folder = mkdtempSync(join(tmpdir(), 'featuremap-history-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 }).trim();

/** The deepest folder that holds the entry and every route. */
function sourceFolder({ entry, routes }) {
  const paths = [entry, ...routes.map(({ file }) => file)].map((file) => file.split('/').slice(0, -1));
  const shared = paths[0].findIndex((name, index) => paths.some((path) => path[index] !== name));
  return paths[0].slice(0, shared < 0 ? undefined : shared).join('/');
}

/** What made the answer "all": the changed thing that is nearest to it, and the way it leads there. */
function causeOf({ families, total }) {
  if (families.length < total) return undefined;
  const global = families[0].reasons.find(({ kind }) => kind === 'global');
  if (!global) return 'every family uses it';
  const end = global.chain.at(-1);
  return ['start-up', 'every route'].includes(end) ? end : (global.note ?? end);
}

run('git', 'clone', '--quiet', '--shared', '--no-checkout', resolve(repository), '.');
run('git', 'checkout', '--quiet', '--detach', revision);
if (!existsSync(join(folder, 'featuremap.yaml'))) {
  run(process.execPath, cli, 'init', ...(options.entry ? ['--entry', options.entry] : []));
  // Every commit is read with a map that git ignores.
  appendFileSync(join(folder, '.git/info/exclude'), '/feature-map/\n');
}
if (options.answers) mkdirSync(options.answers, { recursive: true });

const workspace = await openWorkspace({ cwd: folder });
const table = await loadRoutes(workspace);
const source = options.source ?? sourceFolder(table);
const paths = [
  `:(glob)${source ? `${source}/` : ''}**/*${extname(table.entry)}`,
  ...TESTS.map((glob) => `:(glob,exclude)${glob}`),
];
const log = run('git', 'log', '--no-merges', '--min-parents=1', `-${options.count}`, '--format=%h %s', '--', ...paths);

const rows = [];
for (const line of log.split('\n').reverse()) {
  const [commit] = line.split(' ');
  const base = await workspaceAtRevision(workspace, `${commit}^`);
  const answer = await findAffected(await workspaceAtRevision(workspace, commit), { workspace: base });
  const cause = causeOf(answer);
  console.error(`${answer.families.length}/${answer.total}${cause ? `, ${cause}` : ''}: ${line}`);
  if (options.answers) writeFileSync(join(options.answers, `${commit}.json`), JSON.stringify(answer, null, 2));
  rows.push({ share: answer.families.length / answer.total, total: answer.total, cause });
}

const outcomes = {};
for (const { share, cause } of rows) {
  const outcome = cause ? `all: ${cause}` : share === 0 ? 'none' : 'some';
  outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
}
console.table(outcomes);
const mean = rows.reduce((sum, { share }) => sum + share, 0) / rows.length;
console.log(`${table.framework}, ${table.routes.length} routes, ${rows[0].total} families, source in ${source || '.'}`);
console.log(`Selected on average: ${Math.round(mean * 100)}%`);
console.log(`All families: ${rows.filter(({ cause }) => cause).length} of ${rows.length} commits`);
