import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { gatherReport } from '../../src/report/html/gather.js';
import { config, family, project } from '../replay/support.js';
import { folder, PROJECT_ROOT } from '../support/repository.js';

const gather = async (cwd: string) => gatherReport(await openWorkspace({ cwd, cache: false }));

test('the report joins the map, the routes and the most recent results', async () => {
  const repo = project({
    'featuremap.yaml': config(undefined, { entry: 'src/main.ts' }),
    ...family(
      'F01',
      [
        { id: 'health', code: 'featuremap api GET /health --save F01.health/read' },
        { id: 'bug', marker: 'known bug #12', code: 'featuremap api GET /info --expect 418  # bug' },
        { id: 'cloud', marker: 'blocked: no account' },
      ],
      { header: 'Routes: `GET /health`, `GET /info`, `GET /labels`' },
    ),
    ...family('F02', [{ id: 'list', code: 'featuremap api GET /queues' }], { header: 'Routes: `GET /queues`' }),
  });
  cpSync(join(PROJECT_ROOT, 'example/src'), join(repo.root, 'src'), { recursive: true });
  repo.git('remote', 'add', 'origin', 'https://user:token@github.com/acme/jobs.git');
  await repo.run(['F01']);

  const { families, routes = [], history } = await gather(repo.root);
  const recipes = families.flatMap((one) => one.recipes);
  expect(recipes.map(({ ids, standing, evidence }) => [...ids, standing, evidence.length])).toEqual([
    ['F01.health', 'pass', 3],
    ['F01.bug', 'xfail', 2],
    ['F01.cloud', 'blocked', 0],
    ['F02.list', 'unrun', 0],
  ]);
  expect(
    routes.filter(({ owners }) => owners.length > 0).map((one) => [one.path, ...one.owners, one.driven, one.proven]),
  ).toEqual([
    ['/health', 'F01', true, true],
    ['/info', 'F01', true, true],
    ['/labels', 'F01', false, false],
    ['/queues', 'F02', true, false],
  ]);
  expect(history).toHaveLength(1);

  expect(repo.featuremap('report')).toMatchObject({ status: 0, stdout: 'Wrote .featuremap/report.html\n' });
  const page = repo.read('.featuremap/report.html');
  expect(page).toContain('href="https://github.com/acme/jobs/issues/12"');
  expect(page).toContain('$ featuremap api GET /health');
  expect(page).not.toContain('user:token');
});

test('it needs neither a server nor a replay, and says where it cannot write', () => {
  const repo = folder(family('F01', [{ id: 'one', code: 'true' }]));
  expect(repo.featuremap('report', '-o', 'site/index.html', '--format', 'json').json()).toEqual({
    version: 1,
    ok: true,
    file: 'site/index.html',
  });
  expect(repo.read('site/index.html')).toMatch(/Nothing has been replayed yet.*No server was found/s);
  expect(repo.featuremap('report', '-o', 'site')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is a folder'),
  });
});

test('evidence is cut to size, and comes only from the results folder', async () => {
  const evidence = [
    'private.txt',
    '.featuremap/../private.txt',
    '.featuremap/link',
    '.featuremap/gone',
    '.featuremap/long',
    '.featuremap/short',
  ];
  const result = {
    family: 'F01',
    ids: ['F01.one'],
    title: 'Try',
    file: 'feature-map/F01-family.md',
    line: 1,
    status: 'pass',
    durationMs: 1,
  };
  const stored = { ...result, run: 'a', startedAt: '2026-01-02T03:04:05Z', commit: null, routes: [], evidence };
  const repo = folder({
    ...family('F01', [{ id: 'one', code: 'true' }]),
    'private.txt': 'private',
    '.featuremap/long': `${'a'.repeat(40_000)}end`,
    '.featuremap/short': 'short',
    '.featuremap/standing.json': JSON.stringify({ version: 1, results: [stored] }),
  });
  symlinkSync(join(repo.root, 'private.txt'), join(repo.root, '.featuremap/link'));
  expect((await gather(repo.root)).families[0]?.recipes[0]?.evidence).toEqual(
    evidence.map((path) =>
      path.endsWith('long') ? { path, text: `${'a'.repeat(16_000)}\n[left out]\n${'a'.repeat(15_997)}end` } : { path },
    ),
  );

  for (const [content, message] of [
    ['{"version": 2}', 'has version 2, and this release reads version 1'],
    ['{"version": 1, "res', 'is not JSON'],
    [JSON.stringify({ version: 1, results: [{ ...stored, startedAt: 7 }] }), 'does not hold replay results'],
  ] as const) {
    repo.write({ '.featuremap/standing.json': content });
    await expect(gather(repo.root)).rejects.toThrow(`.featuremap/standing.json ${message}`);
  }
});
