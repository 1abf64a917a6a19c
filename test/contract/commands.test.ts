import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { family, PETS, SHOP } from '../../rules/sample.js';
import { CLEAN_ENV, featuremap, folder, PROJECT_ROOT, repository, scratchFolder } from '../support/repository.js';
import { api, gives, integer, object, ref, string } from './support.js';

describe('contract diff', () => {
  const split = {
    'api/main.json': api({ 'GET /pets': gives({ $ref: '../shared/pet.yaml' }) }),
    'shared/pet.yaml': 'properties: { id: { type: string } }',
  };

  test('references are read from the same revision as their document', () => {
    const repo = repository(split);
    repo.write({ 'shared/pet.yaml': 'properties: { id: { type: integer } }' });
    expect(repo.featuremap('contract', 'diff', 'HEAD:api/main.json', 'api/main.json')).toMatchObject({
      status: 1,
      stdout:
        'breaking  GET /pets  shared/pet.yaml.id: type changed from string to integer\n\n1 contract change, 1 breaking\n',
    });
    const staged = repo.featuremap(
      'contract',
      'diff',
      '-C',
      'api',
      'HEAD:./main.json',
      'main.json',
      '--staged',
      '--format',
      'json',
    );
    expect([staged.status, staged.json()]).toEqual([0, { version: 1, ok: true, changes: [] }]);
  });

  test('a link does not lead a reference out of the repository', () => {
    const outside = folder({ 'pet.yaml': 'type: string' });
    const repo = repository({ 'api/main.json': split['api/main.json'] });
    symlinkSync(outside.root, join(repo.root, 'shared'));
    expect(repo.featuremap('contract', 'diff', 'api/main.json', 'api/main.json')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('names shared/pet.yaml, which is not there'),
    });
  });

  test.each([
    ['gone.json', 'there is no file gone.json'],
    ['HEAD:gone.json', 'there is no OpenAPI document HEAD:gone.json'],
    ['nowhere:api.json', 'unknown revision nowhere'],
    ['https://pets.invalid/api.json', 'is a URL'],
    ['api.json', 'neither document has any operation'],
  ])('%s is refused', (name, message) => {
    const { status, stderr } = repository({ 'api.json': api({}) }).featuremap('contract', 'diff', name, 'api.json');
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

describe('diff', () => {
  const version = (operations: Record<string, object>, id: object = string) => ({
    'api.json': api(operations, { Pet: object({ id }) }),
  });
  const pet = gives(ref('Pet'));
  const start = {
    'featuremap.yaml': 'entry: api.json\n',
    [PETS]: family({ routes: '`GET /pets/{id}`, `GET /old`' }),
    [SHOP]: family({ id: 'F02', routes: '`GET /shop`' }),
    ...version({ 'GET /pets/{id}': pet, 'GET /old': {}, 'GET /shop': pet }),
  };

  test('routes and contract changes stand under their owners', () => {
    const repo = repository(start);
    repo.write({
      [PETS]: family({ routes: '`GET /pets/{id}`' }),
      ...version({ 'GET /pets/{petId}': pet, 'GET /new': {}, 'GET /shop': { ...pet, deprecated: true } }, integer),
    });
    const { status, stdout } = repo.featuremap('diff', 'HEAD');
    expect([status, stdout.replace(/json:\d+/g, 'json')]).toEqual([
      0,
      `+ GET /new                unowned  api.json
- GET /old                F01      api.json
~ GET /shop (deprecated)  F02      api.json

F01, F02
  breaking  Pet.id: type changed from string to integer
            breaks GET /pets/{petId}, GET /shop

1 route added, 1 removed, 1 deprecated; 1 contract change, 1 breaking
`,
    ]);
    const gated = repo.featuremap('diff', 'HEAD', '--fail-on', 'breaking', '--format', 'json');
    expect([gated.status, gated.json()]).toMatchObject([
      1,
      {
        ok: false,
        added: [{ route: 'GET /new', owner: null }],
        removed: [{ route: 'GET /old', owner: 'F01' }],
        deprecated: [{ route: 'GET /shop', owner: 'F02' }],
      },
    ]);
  });

  test('a renamed parameter is the same route, and passes every gate', () => {
    const repo = repository(start);
    repo.write(version({ 'GET /pets/{petId}': pet, 'GET /old': {}, 'GET /shop': pet }));
    expect(repo.featuremap('diff', 'HEAD', '--fail-on', 'any')).toMatchObject({
      status: 0,
      stdout: '0 routes added, 0 removed, 0 deprecated\n',
    });
  });

  test('A...B starts at the merge base, in a bare repository with no map or config', () => {
    const repo = repository(version({ 'GET /a': {} }));
    repo.git('branch', 'topic');
    repo.commit(version({ 'GET /a': {}, 'GET /main': {} }));
    repo.git('switch', 'topic');
    repo.commit(version({ 'GET /a': {}, 'GET /topic': {} }));
    const bare = scratchFolder();
    repo.git('clone', '--bare', '.', bare);
    const diff = (...revisions: string[]) => {
      const result = featuremap([
        'diff',
        ...revisions,
        '-C',
        bare,
        '--entry',
        'api.json',
        '--fail-on',
        'removed,deprecated',
        '--format',
        'json',
      ]);
      const { added, removed } = result.json();
      return [result.status, ...[added, removed].map((list) => list.map(({ route }) => route))];
    };
    expect(diff('main...topic')).toEqual([0, ['GET /topic'], []]);
    expect(diff('main', 'topic')).toEqual([1, ['GET /topic'], ['GET /main']]);
  });

  test('what the base lacks is said', () => {
    const repo = repository({ 'README.md': '' });
    repo.write(start);
    expect(repo.featuremap('diff', 'HEAD', '--format', 'json').json().notes).toEqual([
      'the base has no server, so every route counts as added',
      'the contract was not compared: in the base, there is no OpenAPI document api.json',
    ]);
  });

  test.each([
    [['HEAD', '--fail-on', 'braking'], 'Choose from breaking'],
    [['HEAD...HEAD', 'main'], 'each name the newer side'],
    [['nowhere'], 'unknown revision nowhere'],
  ])('%j is refused', (args, message) => {
    expect(repository(start).featuremap('diff', ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

test('contract parity takes our side from the route table, and drafts a policy once', () => {
  const upstream = api({ 'GET /pets/': {}, 'GET /files/{name}': {}, 'POST /pets': {} });
  const port = folder({
    'upstream.json': upstream,
    'featuremap.yaml': "routes: [GET /pets, 'ALL /files/{p:path}', GET /metrics, WS /feed]",
  });
  const parity = (...args: string[]) => port.featuremap('contract', 'parity', 'upstream.json', ...args);
  expect(parity()).toMatchObject({
    status: 1,
    stdout: `Missing, and not in the policy
  POST /pets

Extra, and not in the policy
  GET /metrics

Notes
  GET /pets/  the port has /pets, which differs by a trailing slash

2 shared   a route table shows no gaps
1 missing  0 required, 0 later, 0 unwanted, 1 unlisted
1 extra    1 unlisted
As a replacement: 2 of 3 needed operations ready (66%)
`,
  });
  expect(parity('--draft', 'parity.yaml').status).toBe(0);
  expect(port.read('parity.yaml')).toContain(createHash('sha256').update(upstream).digest('hex'));
  expect(parity('--draft', 'parity.yaml')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('exists already'),
  });
  expect(parity('--policy', 'parity.yaml', '--complete').status).toBe(1);
  port.write({ 'upstream.json': upstream.replaceAll('\n', '\r\n') });
  expect(parity('--policy', 'parity.yaml').status).toBe(0);
});

test("the example's OpenAPI document is current; `npm run snapshot:openapi` writes it", () => {
  const env = { ...CLEAN_ENV, DATA_DIR: scratchFolder() };
  const generated = execFileSync(process.execPath, ['example/dist/main.js', '--openapi'], {
    cwd: PROJECT_ROOT,
    env,
    encoding: 'utf8',
  });
  expect(JSON.parse(readFileSync(join(PROJECT_ROOT, 'snapshots/openapi.json'), 'utf8'))).toEqual(JSON.parse(generated));
});
