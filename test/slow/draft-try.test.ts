import { expect, test } from 'vitest';
import { replay } from '../../src/replay/replay.js';
import { PETS, shop, statuses } from '../draft/shop.js';
import { checkRepository } from '../support/lint.js';

const action = { post: { responses: { 200: {} } } };

test('--try keeps what holds, and writes down no 5xx', { timeout: 300_000 }, async () => {
  const project = await shop({ '/pets/{id}/feed': action, '/pets/{id}/scare': action });
  const result = await project.draft({ try: true });
  expect(result.routes).toEqual({ total: 9, proven: 7 });
  expect(result.families[0].recipes.flatMap(({ likelyBug }) => likelyBug ?? [])).toEqual([
    'POST /pets/{id}/feed',
    'POST /pets/{id}/scare',
  ]);
  const pet = '"/pets/$PET_ID" --as keeper';
  const holds = (serial) => `--check name eq sample-name-${serial} --check state eq new`;
  expect(project.recipes()).toEqual([
    [
      'F01.post',
      `PET_ID=$(POST /pets --as keeper --json '{"name": "sample-name-1"}' --expect 201 ${holds(1)} --field id)`,
    ],
    ['F01.get-by-id', `GET ${pet} --expect 200 ${holds(1)}`],
    [
      'F01.get',
      "GET /pets --as keeper --expect 200 --check-some '$.items[*].name' eq sample-name-1 --check items len-eq 1",
    ],
    [
      'F01.patch-by-id',
      `PATCH ${pet} --json '{"name": "sample-name-2"}' --expect 200 ${holds(2)}`,
      `GET ${pet} --expect 200 ${holds(2)}`,
    ],
    [
      'F01.post-feed, blocked: draft',
      '# Not proven: it answered 500, which is likely a bug.',
      `POST ${pet.replace('" ', '/feed" ')} --expect 200`,
    ],
    [
      'F01.post-scare, blocked: draft',
      '# Not proven: the server ended when it was called, which is likely a bug.',
      'POST /pets/ID/scare',
    ],
    ['F01.delete-by-id', `DELETE ${pet} --expect 204`, `GET ${pet} --expect 404 --check error eq 'no such pet'`],
    ['F01.bad-body', "POST /pets --as keeper --json '{}' --expect 422 --check error eq 'name is required'"],
    [
      'F01.no-login',
      `POST /pets --auth none --json '{"name": "sample-name-5"}' --expect 401 --check error eq 'log in'`,
    ],
  ]);
  expect(project.recipes('feature-map/F02-server.md')).toContainEqual([
    'F02.get-health',
    'GET /health --expect 200 --check status eq up',
  ]);
  expect(project.read(PETS).match(/Drafted from today's behaviour/g)).toHaveLength(7);
  expect((await checkRepository(project)).findings.map(({ rule }) => rule)).toEqual(Array(2).fill('route/undriven'));
  expect((await replay(await project.open(), { selectors: ['F01.get'] })).ok).toBe(true);

  // Once the bug is mended, its draft is tried again, and the proven recipes stay as they are.
  const before = project.recipes();
  project.edit('server.mjs', "[500, { error: 'boom' }]", '[200, { fed: true }]');
  expect(statuses(await project.draft({ try: true }))).toEqual({
    'F01.post-feed': 'proven',
    'F01.post-scare': 'unproven',
  });
  expect(project.recipes().slice(0, 7)).toEqual(before.filter(([label]) => !label.includes('draft')));

  const { stdout, stderr } = project.featuremap('run', 'F01.post-scare');
  expect((stderr + stdout).match(/^blocked.*/gm)).toEqual([
    'blocked 1 draft in 1 family (`featuremap draft --try` tries them; finish by hand those that stay)',
  ]);
});

test('what was done by hand becomes recipes that replay', { timeout: 300_000 }, async () => {
  const project = await shop();
  project.featuremap('launch');
  try {
    const id = project
      .featuremap('api', 'POST', '/pets', '--as', 'keeper', '--json', '{"name": "Rex"}', '--field', 'id')
      .stdout.trim();
    project.featuremap('api', 'GET', `/pets/${id}`, '--as', 'keeper');
    expect(statuses(await project.draft({ from: true, try: true }))).toEqual({
      'F01.post': 'proven',
      'F01.get-by-id': 'proven',
    });
  } finally {
    project.featuremap('stop');
  }
  expect(project.recipes().slice(3)).toEqual([
    [
      'F01.post',
      `PET_ID=$(POST /pets --as keeper --json '{"name": "Rex"}' --expect 201 --check name eq Rex --field id)`,
    ],
    ['F01.get-by-id', 'GET "/pets/$PET_ID" --as keeper --expect 200 --check name eq Rex'],
  ]);
});

test('a login that fails stops it, and nothing is written', { timeout: 60_000 }, async () => {
  const project = await shop();
  project.edit('featuremap.yaml', 'open-sesame', 'wrong');
  const before = project.read(PETS);
  await expect(project.draft({ try: true })).rejects.toMatchObject({
    exitCode: 3,
    message: expect.stringContaining('keeper'),
  });
  expect(project.read(PETS)).toBe(before);
});

test(
  '--try sends an optional query when it must, and names the writes that need no login',
  { timeout: 300_000 },
  async () => {
    const open = { security: [], responses: { 200: {} } };
    const parameters = [{ name: 'word', in: 'query', schema: { type: 'string' } }];
    const project = await shop({ '/health/reset': { post: open }, '/health/find': { get: { ...open, parameters } } });
    const finds = "if (id === 'find') return [400, {}];\n  if (id?.startsWith('find?')) return [200, { found: true }];";
    project.edit('server.mjs', "if (top === 'health')", `${finds}\n  if (top === 'health')`);
    const { stdout } = project.featuremap('draft', '--try', 'F01');
    expect(stdout).toContain('Writes that succeeded with no login:\n  POST /health/reset\n\n');
    expect(project.recipes('feature-map/F01-health.md')).toContainEqual([
      'F01.get-find',
      'GET /health/find --query word=sample-word-2 --expect 200 --check found eq true',
    ]);
  },
);
