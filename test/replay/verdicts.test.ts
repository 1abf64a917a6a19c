import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '../support/repository.js';
import { byId, config, EXAMPLE_SERVER, family, project, TINY_SERVER } from './support.js';

test('failures on the example server are stale recipes, regressions or pre-existing', async () => {
  const server = readFileSync(EXAMPLE_SERVER, 'utf8');
  const repo = project({
    '.gitignore': 'node_modules\n.env\n',
    '.env': '',
    'openapi.json': readFileSync(join(PROJECT_ROOT, 'snapshots/openapi.json')),
    'server.mjs': server,
    'featuremap.yaml': config('. ./.env && node server.mjs', { entry: 'openapi.json' }),
    ...family('F01', [
      {
        id: 'fine',
        code: 'featuremap api GET /queues\nfeaturemap api GET /jobs/none --expect 404\nfeaturemap api GET /labels --auth none --expect 401',
      },
      { id: 'stale', code: 'featuremap api GET /tasks' },
      { id: 'stale-computed', code: 'featuremap api GET "/$(echo tasks)"' },
      { id: 'on-purpose', code: 'featuremap api GET /tasks --expect 404\nfalse' },
      { id: 'broken', code: 'featuremap api GET /health --check status eq ok' },
      { id: 'old', code: 'featuremap api GET /jobs/none' },
    ]),
  });
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(repo.root, 'node_modules'));
  const good = repo.commit().slice(0, 8);
  repo.write({ 'server.mjs': server.replaceAll('status: "ok"', 'status: "fine"') });

  const run = await repo.replay({ keepGoing: true, against: 'HEAD' });
  expect(byId(run, ({ verdict, reason }) => [verdict, reason])).toEqual({
    'F01.fine': [null, undefined],
    'F01.stale': ['stale-recipe', 'the server does not serve GET /tasks'],
    'F01.stale-computed': ['stale-recipe', 'the server does not serve GET /tasks'],
    'F01.on-purpose': ['pre-existing', `it fails on ${good} too, at line ${repo.lineOf('F01', '  false')}`],
    'F01.broken': ['regression', `on ${good} it ends as pass`],
    'F01.old': ['pre-existing', `it fails on ${good} too, at line ${repo.lineOf('F01', '--check status') + 5}`],
  });
  expect(run.results[0]?.routes).toEqual(['GET /queues']);
  expect([run.ok, run.dirty, repo.leftovers(), repo.git('worktree', 'list').split('\n').length]).toEqual([
    false,
    true,
    [],
    1,
  ]);
});

test('rounds that disagree are flaky, and a run needs no route table', async () => {
  const repo = project({
    'featuremap.yaml': config(),
    ...family('F01', [
      { id: 'steady', code: 'true' },
      { id: 'moody', code: 'test -e seen || { touch seen; false; }' },
      { id: 'unserved', code: 'featuremap api GET /tasks' },
    ]),
  });
  const run = await repo.replay({ repeat: 2, keepGoing: true });
  expect(byId(run, ({ status, verdict, attempts }) => [status, verdict, attempts])).toEqual({
    'F01.steady': ['pass', null, ['pass', 'pass']],
    'F01.moody': ['fail', 'flaky', ['fail', 'pass']],
    'F01.unserved': ['fail', null, ['fail', 'fail']],
  });
});

test('a checkout whose server will not start gives no verdict, and the cure', async () => {
  const repo = project({
    'featuremap.yaml': config(`test -e built && ${TINY_SERVER}`),
    ...family('F01', [{ id: 'one', code: 'false' }]),
  });
  repo.write({ built: '' });
  const { ok, results } = await repo.replay({ against: 'main' });
  expect([ok, results]).toMatchObject([
    false,
    [{ verdict: null, reason: expect.stringMatching(/^no verdict.*set `server.build` or `run.setup`/s) }],
  ]);
});

test.for([
  ['cp "$FEATUREMAP_ROOT/featuremap.yaml" built', 'regression', /ends as pass/],
  ['echo no compiler; exit 4', null, /^no verdict from \w{8}: `run.setup` exited with 4:\nno compiler$/],
] as const)('run.setup `%s` prepares the checkout', async ([setup, verdict, reason]) => {
  const repo = project({
    'featuremap.yaml': config(TINY_SERVER, { run: { setup } }),
    ...family('F01', [{ id: 'built', code: 'test -e built' }]),
  });
  const { results } = await repo.replay({ against: 'main' });
  expect(results).toMatchObject([{ status: 'fail', verdict, reason: expect.stringMatching(reason) }]);
  expect(repo.leftovers()).toEqual([]);
});
