import { execFile } from 'node:child_process';
import { appendFileSync, mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { readLatestRun } from '../../src/replay/recover.js';
import { readHistory, summarise, type RecipeResult, type RunResult } from '../../src/replay/results.js';
import { newRunId } from '../../src/replay/run-id.js';
import { loadIdStandings, loadProvenRoutes, loadStandings } from '../../src/replay/standing.js';
import { storeRun } from '../../src/replay/store.js';
import { loadSubjects } from '../../src/replay/subjects.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { CLEAN_ENV, CLI, folder } from '../support/repository.js';
import { family } from './support.js';

const FILE = 'feature-map/F01-family.md';
const TWO = [
  { id: 'a', code: 'echo a' },
  { id: 'b', code: 'echo b' },
];
let clock = Date.parse('2026-01-01');

/** A map whose runs are made up: each names how the recipes end, by ID or by title. */
function mapOf(files: Record<string, string> = family('F01', TWO, { preconditions: 'X=1' })) {
  const repo = folder(files);
  const open = () => openWorkspace({ cwd: repo.root, cache: false });
  const record = async (endings: Record<string, string | Partial<RecipeResult>>, more: Partial<RunResult> = {}) => {
    const workspace = await open();
    const results = (await loadSubjects(workspace)).flatMap(({ family, ids, title, file, line, fingerprint }) => {
      const ending = endings[ids[0] ?? family] ?? endings[title];
      const rest = { verdict: null, durationMs: 1, routes: [`GET /${ids[0]}`], evidence: [] };
      const own = typeof ending === 'string' ? { status: ending } : ending;
      return own ? ({ family, ids, title, file, line, fingerprint, ...rest, ...own } as RecipeResult) : [];
    });
    const start = new Date((clock += 1000));
    const header = { id: newRunId(start), startedAt: start.toISOString(), durationMs: 1, commit: null, dirty: false };
    const run = { version: 1 as const, ok: true, ...header, summary: summarise(results), errors: [], results, ...more };
    await storeRun(workspace, run);
    return run;
  };
  const standings = async () =>
    (await loadStandings(await open())).subjects.map(
      ({ subject, standing }) => `${subject.ids.join() || subject.title} ${standing}`,
    );
  const edit = (from: string, to: string) => repo.write({ [FILE]: repo.read(FILE).replace(from, to) });
  const recoveries = () => readHistory(repo.root).map(({ newlyPassing }) => newlyPassing.map(({ title }) => title));
  return { ...repo, open, record, standings, edit, recoveries };
}

test('a failure stands through a new title, new code, a move, a need and a skip, until its ID passes', async () => {
  const map = mapOf();
  await map.record({ 'F01.a': 'fail', 'F01.b': 'pass' });
  map.edit('Try (`F01.a`)', 'Renamed (`F01.a`)');
  map.edit('echo a', 'echo mended');
  map.write({ [FILE]: null, 'feature-map/F01-moved.md': map.read(FILE) });
  for (const endings of [{ 'F01.b': 'pass' }, { 'F01.a': 'blocked' }, { 'F01.a': 'skipped' }]) {
    expect(await map.standings()).toEqual(['F01.a fail', 'F01.b pass']);
    await map.record(endings);
  }
  expect(await map.standings()).toEqual(['F01.a fail', 'F01.b pass']);
  await map.record({ 'F01.a': 'pass' });
  expect(await map.standings()).toEqual(['F01.a pass', 'F01.b pass']);
  expect(map.recoveries()).toEqual([[], [], [], [], ['Renamed']]);
});

test('failed preconditions stand while the family is blocked, and recover in the history', async () => {
  const map = mapOf();
  await map.record({ F01: 'fail', 'F01.a': 'skipped' });
  await map.record({ 'F01.a': 'blocked' });
  expect(await map.standings()).toEqual(['Preconditions fail', 'F01.a blocked', 'F01.b unrun']);
  await map.record({ 'F01.a': 'pass' });
  expect([await map.standings(), map.recoveries()]).toEqual([
    ['F01.a pass', 'F01.b unrun'],
    [[], [], ['Preconditions']],
  ]);
});

test.each([
  ['echo a', 'echo A', ['edited', 'pass']],
  ['X=1', 'X=2', ['edited', 'edited']],
  ['Routes: none', 'Routes: none\n\nLaunch: `--no-auth`', ['edited', 'edited']],
  ['`F01.a`)', '`F01.a`), known bug', ['edited', 'pass']],
  ['Try (`F01.a`).** Do it.', 'Other (`F01.a`).** More\n  words.', ['pass', 'pass']],
  ['echo a', 'echo a  ', ['pass', 'pass']],
])('after %j becomes %j, what passed is %j', async (from, to, [a, b]) => {
  const map = mapOf();
  await map.record({ 'F01.a': 'pass', 'F01.b': 'pass' });
  map.edit(from, to);
  expect(await map.standings()).toEqual([`F01.a ${a}`, `F01.b ${b}`]);
  expect(await loadProvenRoutes(await map.open())).toEqual(
    [a === 'pass' ? 'GET /F01.a' : [], b === 'pass' ? 'GET /F01.b' : []].flat(),
  );
});

test.each([
  ['failure', 'skipped'],
  ['start', 'unstarted'],
  ['stop', 'stopped'],
] as const)("a pass that is then skipped for a %s is %s, also after another family's run", async (cause, standing) => {
  const map = mapOf({ ...family('F01', TWO.slice(0, 1)), ...family('F02', TWO.slice(0, 1)) });
  const errors = cause === 'start' ? [{ family: 'F01', message: 'no' }] : [];
  await map.record({ 'F01.a': 'pass' });
  await map.record({ 'F01.a': { status: 'skipped', cause } }, { errors });
  await map.record({ 'F02.a': 'pass' });
  expect(await map.standings()).toEqual([`F01.a ${standing}`, 'F02.a pass']);
  expect([(await loadStandings(await map.open())).errors, await loadProvenRoutes(await map.open())]).toEqual([
    errors,
    ['GET /F02.a'],
  ]);
  await map.record({ 'F01.a': 'pass' });
  expect([await map.standings(), (await loadStandings(await map.open())).errors]).toEqual([
    ['F01.a pass', 'F02.a pass'],
    [],
  ]);
});

test('recipes that share an ID keep their own results, and the ID stands as the worst', async () => {
  const map = mapOf();
  map.edit('Try (`F01.b`)', 'Second (`F01.a`)');
  await map.record({ Try: 'pass', Second: 'fail' });
  await map.record({ Try: 'pass' });
  expect(await map.standings()).toEqual(['F01.a pass', 'F01.a fail', 'F01.b unrun']);
  expect((await loadIdStandings(await map.open())).get('F01.a')?.standing).toBe('fail');
});

test('a failure stays with its ID when its recipe is merged, split or deleted', async () => {
  const map = mapOf();
  map.edit('Try (`F01.b`)', 'Second (`F01.a`, `F01.b`)');
  await map.record({ Try: 'pass', Second: 'fail' });
  map.edit('Second (`F01.a`, `F01.b`)', 'Second (`F01.b`)');
  expect(await map.standings()).toEqual(['F01.a fail', 'F01.b fail']);
  await map.record({ 'F01.a': 'pass' });
  expect(await map.standings()).toEqual(['F01.a pass', 'F01.b fail']);
});

test('runs that end together lose nothing, even behind the lock of a killed one', async () => {
  const ids = ['F01', 'F02', 'F03', 'F04'];
  const repo = folder(Object.assign({}, ...ids.map((id) => family(id, TWO.slice(0, 1)))));
  const map = mapOf(Object.assign({}, ...ids.map((id) => family(id, TWO.slice(0, 1)))));
  for (const id of ids) repo.write({ [`${id}.json`]: JSON.stringify(await map.record({ [`${id}.a`]: 'pass' })) });
  const lock = join(repo.root, '.featuremap/store.lock');
  mkdirSync(lock, { recursive: true });
  utimesSync(lock, 0, 0);
  const merge = (id: string) =>
    promisify(execFile)(process.execPath, [CLI, 'results', 'merge', `${id}.json`], { cwd: repo.root, env: CLEAN_ENV });
  await Promise.all(ids.map(merge));
  const { subjects } = await loadStandings(await openWorkspace({ cwd: repo.root, cache: false }));
  expect([subjects.map(({ standing }) => standing), readHistory(repo.root).length]).toEqual([ids.map(() => 'pass'), 4]);
  expect(readdirSync(join(repo.root, '.featuremap'))).not.toContain('store.lock');
});

test('torn files lose only what was being written', async () => {
  const map = mapOf();
  await map.record({ 'F01.a': 'fail' });
  const latest = await map.record({ 'F01.b': 'pass' });
  appendFileSync(join(map.root, '.featuremap/history.jsonl'), '{"version":1,"ok":tr');
  map.write({ '.featuremap/standing.json': '{"version": 1, "res', '.featuremap/latest.json': '' });
  expect([await map.standings(), readLatestRun(map.root)]).toEqual([['F01.a fail', 'F01.b pass'], latest]);
  await map.record({ 'F01.b': 'pass' });
  expect([await map.standings(), readHistory(map.root).length]).toEqual([['F01.a fail', 'F01.b pass'], 3]);
});

test('`coverage` counts only what still holds, and says what does not', async () => {
  const app = "const app = require('express')();\napp.get('/a', h);\napp.get('/b', h);\napp.listen(80);";
  const map = mapOf({ ...family('F01', TWO, { header: 'Routes: `GET /a`, `GET /b`' }), 'app.js': app });
  await map.record({
    'F01.a': { status: 'pass', routes: ['GET /a'] },
    'F01.b': { status: 'pass', routes: ['GET /b'] },
  });
  map.edit('echo a', 'echo A');
  const { json, stderr } = map.featuremap('coverage', '--format', 'json');
  expect([json().proven, json().standings, stderr]).toEqual([
    1,
    { edited: 1, pass: 1 },
    'some recipes prove nothing today: 1 edited since; see `featuremap report`\n',
  ]);
});
