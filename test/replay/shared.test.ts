import { expect, test } from 'vitest';
import { check } from '../../src/check/check.js';
import { findAffected } from '../../src/impact/affected.js';
import { requireMapBase } from '../../src/map/base.js';
import { loadCalls } from '../../src/project/calls.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { folder } from '../support/repository.js';
import { byId, config, family, project, TINY_SERVER } from './support.js';

const CONFIG = { 'featuremap.yaml': config(TINY_SERVER, { entry: 'app.js', recipes: { shared: 'shared.sh' } }) };
const APP = {
  'app.js': "const app = require('express')();\napp.post('/seed', h);\napp.get('/pets/:id', h);\napp.listen(80);",
};

test('the shared script runs on each fresh server, and hands on its variables and functions', async () => {
  const shared =
    '#!/bin/bash\necho "$FEATUREMAP_NAME" >> names\nKIND=cat\n\nis() {\n  test "$1" = "$KIND"\n  echo checked\n}\n';
  const repo = project({
    ...CONFIG,
    'shared.sh': `\ufeff${shared.replaceAll('\n', '\r\n')}`,
    ...family('F01', [{ id: 'good', code: 'is "$OWN"' }], { preconditions: 'is cat\nOWN=$KIND' }),
    ...family('F02', [
      { id: 'marked', marker: 'known bug', code: 'is cat\nis dog  # bug' },
      { id: 'bad', code: 'is cat\nis bird\ntrue' },
    ]),
  });
  expect(byId(await repo.replay(), ({ status, failure }) => [status, failure?.command])).toEqual({
    'F01.good': ['pass', undefined],
    'F02.marked': ['xfail', 'is dog  # bug'],
    'F02.bad': ['fail', 'is bird'],
  });
  expect(new Set(repo.read('names').trim().split('\n')).size).toBe(2);

  repo.write({ 'shared.sh': 'true\nfalse\n' });
  expect((await repo.replay({ selectors: ['F01'] })).results).toMatchObject([
    { title: 'Preconditions', status: 'fail', failure: { file: 'shared.sh', line: 2, command: 'false' } },
    { status: 'skipped', reason: 'the preconditions failed' },
  ]);
});

test('the linter follows it, and names each of its mistakes once', async () => {
  const shared = [
    'featuremap api POST /seed',
    'featuremap api POST /sede',
    'FIRST=1$NOT_SET',
    'pet() {\n  set +e; featuremap api GET "/$1/$FIRST"\n  STATUS=$?; set -e\n}',
  ].join('\n');
  const { root } = folder({
    ...{ ...CONFIG, ...APP, 'shared.sh': shared },
    ...family('F01', [{ id: 'a', code: 'pet pets\necho "$FIRST $STATUS"' }], { header: 'Routes: `POST /seed`' }),
    ...family('F02', [{ id: 'a', code: 'pet toys' }], { header: 'Routes: `GET /pets/{id}`' }),
  });
  const workspace = await openWorkspace({ cwd: root, cache: false });
  const { findings } = await check(workspace);
  expect(
    findings.filter(({ rule }) => rule.startsWith('recipe/')).map(({ rule, file, line }) => `${rule} ${file}:${line}`),
  ).toEqual([
    'recipe/unknown-route feature-map/F02-family.md:23',
    'recipe/unknown-route shared.sh:2',
    'recipe/undefined-variable shared.sh:3',
  ]);
  const reached = (await loadCalls(workspace)).flatMap(({ family, routes }) =>
    routes.map(({ path }) => `${family.id} ${path}`),
  );
  expect(reached).toEqual(['F01 /seed', 'F01 /pets/{id}', 'F02 /seed']);
});

test('a shared script that is missing is named', async () => {
  const repo = project({ ...CONFIG, ...family('F01', [{ id: 'a', code: 'true' }]) });
  await expect(repo.replay()).rejects.toThrow('shared.sh does not exist');
});

test('an edit of the script, or of a file that it reads, affects every family', async () => {
  const repo = project({
    ...{ ...CONFIG, ...APP, 'shared.sh': 'featuremap api POST /seed --json-file seed.json', 'seed.json': '{}' },
    ...family('F01', [{ id: 'a', code: 'true' }], { header: 'Routes: `POST /seed`' }),
    ...family('F02', [{ id: 'a', code: 'true' }], { header: 'Routes: `GET /pets/{id}`' }),
  });
  for (const [file, text] of Object.entries({ 'shared.sh': 'PET=rex', 'seed.json': '{"pet": "rex"}' })) {
    repo.write({ [file]: text });
    const workspace = await openWorkspace({ cwd: repo.root, cache: false });
    const { families } = await findAffected(workspace, await requireMapBase(workspace, 'HEAD'));
    expect(families.map(({ id }) => id)).toEqual(['F01', 'F02']);
    repo.git('checkout', file);
  }
});
