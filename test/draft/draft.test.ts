import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Captured } from '../../src/draft/call.js';
import { assertable } from '../../src/draft/checks.js';
import { shellWord } from '../../src/draft/command.js';
import { corrected } from '../../src/draft/plan/complaints.js';
import { sampleOf } from '../../src/draft/plan/samples.js';
import { checkRepository } from '../support/lint.js';
import { PETS, shop, statuses } from './shop.js';

const DRAFT = ', blocked: draft';

test('a resource is chained as a person would, and the map still passes', async () => {
  const project = await shop();
  await project.draft();
  const pet = '"/pets/$PET_ID" --as keeper';
  expect(project.recipes()).toEqual([
    [
      `F01.post${DRAFT}`,
      `PET_ID=$(POST /pets --as keeper --json '{"name": "sample-name-1"}' --expect 201 --check name eq sample-name-1 --field id)`,
    ],
    [`F01.get-by-id${DRAFT}`, `GET ${pet} --expect 200 --check name eq sample-name-1`],
    [`F01.get${DRAFT}`, 'GET /pets --as keeper --expect 200'],
    [
      `F01.patch-by-id${DRAFT}`,
      `PATCH ${pet} --json '{"name": "sample-name-2"}' --expect 200 --check name eq sample-name-2`,
      `GET ${pet} --expect 200 --check name eq sample-name-2`,
    ],
    [`F01.delete-by-id${DRAFT}`, `DELETE ${pet} --expect 204`, `GET ${pet} --expect 404`],
    [`F01.bad-body${DRAFT}`, "POST /pets --as keeper --json '{}' --expect 400,422"],
    [`F01.no-login${DRAFT}`, `POST /pets --auth none --json '{"name": "sample-name-4"}' --expect 401,403`],
  ]);
  const { findings } = await checkRepository(project);
  expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(Array(7).fill('warn route/undriven'));
  expect((await project.draft()).files).toEqual([]);
});

test('what someone wrote stays, in a file as it was saved, and --dry-run writes nothing', async () => {
  const project = await shop();
  await project.draft();
  project.edit(PETS, 'GET /pets --as keeper', 'GET /pets --as keeper --query mine=1');
  project.edit(PETS, /Call `DELETE[^]*?\*\*/, 'Remove one (`F01.delete-by-id`), blocked: draft.** It is gone after.');
  project.edit('openapi.json', '"204"', '"202"');
  const saved = `\ufeff${project.read(PETS).replaceAll('\n', '\r\n')}`;
  project.write({ [PETS]: saved });

  const result = await project.draft({ families: ['F01'], dryRun: true });
  const [{ after }] = result.files;
  expect([statuses(result)['F01.get'], project.read(PETS)]).toEqual(['edited', saved]);
  expect(after).toContain('GET /pets --as keeper --query mine=1');
  expect(after).toMatch(
    /Remove one \(`F01.delete-by-id`\), blocked: draft.\*\*\r\n {2}It is gone after.[^]*?--expect 202/,
  );
  expect([after[0], /[^\r]\n/.test(after)]).toEqual(['\ufeff', false]);
});

test('a HAR file becomes recipes, with ids, tokens and passwords as variables', async () => {
  const project = await shop();
  const entry = (method, url, status, sent?, answered?) => ({
    request: {
      method,
      url,
      headers: url.includes('/pets') ? [{ name: 'Authorization', value: 'Bearer abc.def.ghi' }] : [],
      postData: sent && { mimeType: 'application/json', text: JSON.stringify(sent) },
    },
    response: { status, content: { text: JSON.stringify(answered) } },
  });
  const entries = [
    entry('POST', 'http://shop.test/login', 200, { password: 'hunter2!' }, { token: 'abc.def.ghi' }),
    entry('GET', 'http://shop.test/logo.png', 200),
    entry('GET', 'http://other.test/pets', 200),
    entry('POST', 'http://shop.test/pets', 201, { name: "Rex's $(id)" }, { id: 7, name: "Rex's $(id)" }),
    ...Array(2).fill(entry('GET', 'http://shop.test/pets/7?full=1', 200, undefined, { id: 7, state: 'new' })),
    entry('GET', 'http://shop.test/pets/8', 404),
    entry('DELETE', 'http://shop.test/pets/7', 500),
  ];
  project.write({ 'visit.har': `\ufeff${JSON.stringify({ log: { entries } })}` });
  const result = await project.draft({ from: join(project.root, 'visit.har'), families: ['F01'] });

  const bearer = '--auth none --header "Authorization: Bearer $TOKEN"';
  expect(project.recipes().slice(2)).toEqual([
    [
      `F01.post${DRAFT}`,
      'TOKEN=$(POST /login --json "{\\"password\\": \\"${PASSWORD:-Sample-password-1}\\"}" --expect 200 --field token)',
      `PET_ID=$(POST /pets ${bearer} --json "{\\"name\\": \\"Rex's \\$(id)\\"}" --expect 201 --check name eq "Rex's \\$(id)" --field id)`,
    ],
    [`F01.get-by-id${DRAFT}`, `GET "/pets/$PET_ID" ${bearer} --query full=1 --expect 200`],
    [`F01.get-by-id-404${DRAFT}`, `GET /pets/8 ${bearer} --expect 404`],
    [
      `F01.delete-by-id${DRAFT}`,
      '# Not proven: it answered 500, which is likely a bug.',
      `DELETE "/pets/$PET_ID" ${bearer} --expect 2xx`,
    ],
  ]);
  expect([result.skipped, result.families[0].recipes.at(-1).likelyBug]).toEqual([2, 'DELETE /pets/{id}']);
  expect((await checkRepository(project)).findings.filter(({ severity }) => severity === 'error')).toEqual([]);

  project.write({ 'notes.txt': 'hello' });
  await expect(project.draft({ from: join(project.root, 'notes.txt') })).rejects.toThrow('is neither a HAR file');
});

test('--try refuses a server that it would not launch itself', async () => {
  const project = await shop();
  project.edit('featuremap.yaml', /server:.*/, '');
  await expect(project.draft({ try: true })).rejects.toThrow('only to a server that it has launched itself');
});

test('any text reaches the command as it is, on one line', () => {
  const unit = fc.constantFrom(...'a \'"\\$`!\n\r\t\x1b#é{}');
  const texts = fc.sample(fc.string({ unit, maxLength: 8 }), { seed: 1, numRuns: 150 });
  const variable = new Captured(undefined, 'id');
  const words = texts.flatMap((text) => [[text], [text, variable, text]]).map((word) => shellWord(word, () => 'ID'));
  const printed = execFileSync('bash', ['-c', `ID=7; printf '%s\\0' ${words.join(' ')}`], { encoding: 'utf8' });
  expect(printed.split('\0').slice(0, -1)).toEqual(texts.flatMap((text) => [text, `${text}7${text}`]));
  expect(words.join()).not.toMatch(/\p{Cc}/u);
});

test('ids, times, secrets and what depends on the machine are never asserted', () => {
  const body = {
    ...{ id: 1, ownerId: 2, created_at: 'today', stamp: '2030-01-02', big: 1893553445, apiKey: 'k', version: '1.2' },
    ...{ where: '/tmp/x', link: 'http://127.0.0.1:4000/a', note: 'pet 3f2a9c1d-0000 added' },
    ...{ name: 'Rex', age: 3, owner: { id: 4, admin: false }, tags: [] },
  };
  expect(assertable(body).map(({ keys }) => keys.join('.'))).toEqual(['name', 'age', 'owner.admin', 'tags']);
});

test.each([
  [
    'zod',
    { detail: [{ path: ['pet', 'age'], message: 'Invalid input: expected number, received undefined' }] },
    { pet: { age: 2 } },
  ],
  ['pydantic', { detail: [{ loc: ['body', 'name'], msg: 'Field required' }] }, { name: 'sample-name-1' }],
  ['Ajv', { message: "body must have required property 'name'" }, { name: 'sample-name-1' }],
  [
    'Joi',
    { message: '"to" must be a valid email, "kind" must be one of [cat, dog]' },
    { to: 'sample1@example.com', kind: 'cat' },
  ],
  ['class-validator', { message: ['legs must be an integer number'], path: '/pets' }, { legs: 2 }],
  ['Django REST framework', { title: ['This field is required.'] }, { title: 'sample-title-1' }],
])('a refusal by %s corrects the body', (_, refusal, body) => {
  expect(sampleOf(corrected({}, refusal, true).body, '', { serial: 1 })).toEqual(body);
});

test.each([
  ['code', { pattern: '^[A-Z]{2}-\\d{3}$' }, /^[A-Z]{2}-\d{3}$/],
  ['name', { min: 20, max: 20 }, /^.{20}$/],
  ['name', { max: 3 }, /^.{1,3}$/],
  ['callback', { format: 'uri', example: 'https://real.example.org' }, /^https:\/\/example\.invalid\//],
  ['command', { example: 'rm -r build' }, /^echo /],
])('a made-up %s fits %o', (name, shape, pattern) => {
  expect(sampleOf(shape, name, { serial: 1 })).toMatch(pattern);
});
