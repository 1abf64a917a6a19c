import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findAffected } from '../../src/impact/affected.js';
import { checkOut } from '../../src/replay/checkout.js';
import { readText } from '../../src/repo/tree.js';
import { loadRoutes } from '../../src/source/load-routes.js';
import { requireBase } from '../../src/workspace/base.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { family } from '../impact/support.js';
import { CLEAN_ENV, featuremap, repository, scratchFolder, type Files } from '../support/repository.js';

const app = (...lines: string[]) =>
  ["const app = require('express')();", "app.get('/a', () => 1);", ...lines, 'app.listen(1);', ''].join('\n');
const SERVER = { 'featuremap.yaml': 'entry: src/main.js\n', 'src/main.js': app(), ...family('F01', ['GET /a']) };

async function pathsIn(cwd: string, options = {}) {
  return (await loadRoutes(await openWorkspace({ cwd, ...options }))).routes.map(({ path }) => path);
}

async function affectedIn(cwd: string, options = {}) {
  const workspace = await openWorkspace({ cwd, ...options });
  const { families } = await findAffected(workspace, await requireBase(workspace, { revision: 'HEAD' }));
  return families.map(({ id, reasons }) => `${id} ${reasons[0].kind} ${reasons[0].file}`);
}

describe('the cache is keyed by the bytes that were read', () => {
  test.each(['--skip-worktree', '--assume-unchanged'])('in a file marked %s', async (mark) => {
    const repo = repository(SERVER);
    repo.git('update-index', mark, 'src/main.js');
    repo.write({ 'src/main.js': app("app.get('/local', () => 1);") });
    expect(await pathsIn(repo.root)).toEqual(['/a', '/local']);
    repo.write({ 'src/main.js': app() });
    expect([await pathsIn(repo.root), await pathsIn(repo.root, { rev: 'HEAD' })]).toEqual([['/a'], ['/a']]);
  });

  test('in a file that is saved between the listing and the reading', async () => {
    const repo = repository(SERVER);
    const workspace = await openWorkspace({ cwd: repo.root });
    repo.write({ 'src/main.js': app("app.get('/local', () => 1);") });
    await loadRoutes(workspace);
    expect(await pathsIn(repo.root, { rev: 'HEAD' })).toEqual(['/a']);
  });
});

test.each([[], ['--sparse-index']])('what a sparse checkout leaves out is read from git %s', async (...flags) => {
  const repo = repository({ ...SERVER, 'web/package.json': '{"name": "web"}' });
  repo.git('sparse-checkout', 'set', ...flags, 'src');
  const { tree } = await openWorkspace({ cwd: repo.root });
  expect([readText(tree, 'web/package.json'), await affectedIn(repo.root)]).toEqual(['{"name": "web"}', []]);
});

describe('a project in a subfolder', () => {
  const below = (files: Files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`services/shop/${path}`, text]));

  test.each([{}, { staged: true }, { rev: 'HEAD' }])('has the nearest config as its root: %o', async (options) => {
    const repo = repository({ ...below(SERVER), 'featuremap.yaml': 'routes: [GET /top]\n' });
    const { root, tree } = await openWorkspace({ cwd: join(repo.root, 'services/shop/src'), ...options });
    expect([root, tree.list()]).toEqual([join(repo.root, 'services/shop'), Object.keys(SERVER).sort()]);
    expect(await pathsIn(join(repo.root, 'services'), options)).toEqual(['/top']);
  });

  test('paths in a config that --config names still start at the top', async () => {
    const repo = repository(below({ ...SERVER, 'featuremap.yaml': 'entry: services/shop/src/main.js\n' }));
    expect(await pathsIn(join(repo.root, 'services/shop'), { config: 'featuremap.yaml' })).toEqual(['/a']);
  });

  test('init keeps its map, and SARIF and the hook name its files from the top', () => {
    const repo = repository(below(SERVER));
    const inProject = (...args: string[]) => featuremap(args, { cwd: join(repo.root, 'services/shop') });
    expect(inProject('init', '--format', 'json').json()).toMatchObject({ map: 'feature-map', written: [] });
    inProject('hook', 'install');
    const change = below({ 'src/main.js': app("app.get('/new', () => 1);") });
    expect(() => repo.commit(change)).toThrow(/error route\/unowned .*GET \/new/);
    const { results } = inProject('check', '--format', 'sarif').json().runs[0];
    const { locations } = results.find(({ ruleId }) => ruleId === 'route/unowned');
    expect(locations[0].physicalLocation.artifactLocation.uri).toBe('services/shop/src/main.js');
  });

  test('another commit is checked out whole, with the project in its place', () => {
    const repo = repository(below(SERVER));
    const path = join(scratchFolder(), 'checkout');
    const checkout = checkOut(join(repo.root, 'services/shop'), repo.git('rev-parse', 'HEAD'), path, CLEAN_ENV);
    expect(readFileSync(join(checkout.root, 'src/main.js'), 'utf8')).toBe(app());
  });

  test.each([
    ['', 'services/toys/main.js', []],
    ['', 'package-lock.json', ['F01 global ../../package-lock.json']],
    ["require('@shop/money');", 'packages/money/index.js', ['F01 global ../../packages/money/index.js']],
    ["require('../../../packages/money');", 'packages/money/index.js', ['F01 global ../../packages/money/index.js']],
    ["require('@shop/money');", 'README.md', []],
  ])('with %j, a change to %s beyond it', async (line, path, expected) => {
    const money = { 'packages/money/package.json': '{"name": "@shop/money"}', 'packages/money/index.js': '' };
    const repo = repository({ ...below({ ...SERVER, 'src/main.js': app(line) }), ...money });
    repo.write({ [path]: '{}' });
    expect(await affectedIn(join(repo.root, 'services/shop'))).toEqual(expected);
  });
});

describe('a submodule', () => {
  const routes = (answer: number) => ({
    'routes.js': `module.exports = require('express').Router().get('/b', () => ${answer});\n`,
  });
  function withSubmodule() {
    const shared = repository(routes(1));
    const main = app("app.use(require('./shared/routes'));");
    const repo = repository({ ...SERVER, 'src/main.js': main, ...family('F02', ['GET /b']) });
    repo.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', shared.root, 'src/shared');
    repo.commit();
    shared.commit(routes(2));
    repo.git('-C', 'src/shared', 'pull', '--quiet');
    repo.git('add', '--all');
    return repo;
  }

  test.each([{}, { staged: true }])('is read like any folder: %o', async (options) => {
    const { root } = withSubmodule();
    expect([await pathsIn(root, options), await affectedIn(root, options)]).toEqual([
      ['/a', '/b'],
      ['F02 direct src/shared/routes.js'],
    ]);
  });

  test('is checked out with another commit', () => {
    const [repo, path] = [withSubmodule(), join(scratchFolder(), 'checkout')];
    checkOut(repo.root, repo.git('rev-parse', 'HEAD'), path, CLEAN_ENV);
    expect(readFileSync(join(path, 'src/shared/routes.js'), 'utf8')).toBe(routes(1)['routes.js']);
  });

  test('that is not checked out selects all when it moves, and is named as the cause of missing routes', async () => {
    const { root } = withSubmodule();
    for (const name of ['.git', 'routes.js']) rmSync(join(root, 'src/shared', name));
    expect(await affectedIn(root)).toEqual(['F01 global src/shared', 'F02 global src/shared']);
    expect((await loadRoutes(await openWorkspace({ cwd: root }))).unresolved[0].message).toBe(
      'routes in the submodule src/shared cannot be read; run `git submodule update --init`',
    );
  });
});
