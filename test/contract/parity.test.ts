import { expect, test } from 'vitest';
import { differencesFromDocument } from '../../src/contract/parity/differences.js';
import { draftPolicy } from '../../src/contract/parity/draft.js';
import { judgeParity } from '../../src/contract/parity/judge.js';
import { parsePolicy } from '../../src/contract/parity/policy.js';
import { api, contractOf, gives, integer, object, ref, string } from './support.js';

const query = (name: string, required = false) => ({ name, in: 'query', required, schema: string });
const upload = (properties: object) => ({ content: { 'multipart/form-data': { schema: object(properties) } } });

const UPSTREAM = api(
  {
    'GET /pets/': { parameters: [query('limit'), query('kind', true)], ...gives(ref('Pet')) },
    'GET /pets/{id}': gives(ref('Pet')),
    'PUT /pets/{id}/photo': { requestBody: upload({ file: string, caption: string }), responses: { 204: {}, 413: {} } },
    'GET /health': {},
    'GET /admin/users': {},
    'POST /admin/users': {},
    'GET /reports/{id}': {},
  },
  { Pet: object({ id: string }) },
);
const PORT = api(
  {
    'GET /pets': { parameters: [query('kind'), query('colour')], ...gives(ref('Pet')) },
    'GET /pets/{petId}': gives(ref('Pet')),
    'PUT /pets/{petId}/photo': { requestBody: { required: true, ...upload({ file: string }) }, responses: { 204: {} } },
    'GET /health': {},
    'GET /metrics': {},
  },
  { Pet: object({ id: integer }) },
);
const POLICY = `missing:
  required: [{ route: GET /admin/users, reason: The console lists them. }]
  later: [{ route: 'get /reports/:report', reason: Few use it. }]
  unwanted: [{ route: '* /admin/*', reason: Another service's job. }]
extra: [{ route: GET /metrics, reason: For operators. }]
deviations:
  - { route: ['GET /pets', 'GET /pets/{x}'], gap: Pet.id, reason: Agreed. }
  - { route: GET /pets, gap: 'query parameter *', reason: Agreed. }
  - { route: PUT *, reason: Uploads differ. }
`;

const upstream = await contractOf(UPSTREAM);
const differences = differencesFromDocument(upstream, await contractOf(PORT));
const judge = (policy: string) => judgeParity(differences, parsePolicy('parity.yaml', policy), upstream.sha256);

test('operations are shared, missing or extra, and shared ones have gaps', () => {
  expect({
    ...differences,
    gaps: differences.gaps.map(({ routes, message }) => `${routes.join(', ')} ${message}`),
  }).toEqual({
    ours: 'document',
    shared: ['GET /health', 'GET /pets/', 'GET /pets/{id}', 'PUT /pets/{id}/photo'],
    missing: ['GET /admin/users', 'POST /admin/users', 'GET /reports/{id}'],
    extra: ['GET /metrics'],
    notes: [{ route: 'GET /pets/', message: 'the port has /pets, which differs by a trailing slash' }],
    gaps: [
      'GET /pets/ query parameter limit: missing',
      'GET /pets/ query parameter kind: optional here, required upstream',
      'GET /pets/, GET /pets/{id} Pet.id: type changed from string to integer',
      'PUT /pets/{id}/photo request body: required here, optional upstream',
      'PUT /pets/{id}/photo request body.caption: missing',
      'PUT /pets/{id}/photo response 413: missing',
    ],
  });
  expect(judge('')).toMatchObject({ ok: false, summary: { needed: 7, ready: 1, identical: 1 } });
});

test("a policy sorts the differences, and an operation's own entry wins over a pattern", () => {
  expect(judge(POLICY)).toMatchObject({
    ok: true,
    dispositions: {
      required: ['GET /admin/users'],
      later: ['GET /reports/{id}'],
      unwanted: ['POST /admin/users'],
      unlisted: [],
    },
    stale: [],
    summary: { needed: 5, ready: 4, identical: 1 },
  });
});

test('a difference that the policy does not list fails', () => {
  expect(judge(POLICY.replace(/^extra.*/m, ''))).toMatchObject({ ok: false, unlistedExtra: ['GET /metrics'] });
  expect(judge(POLICY.replace(/^ {2}later.*/m, ''))).toMatchObject({
    ok: false,
    dispositions: { unlisted: ['GET /reports/{id}'] },
  });
  const partly = judge(POLICY.replace(", 'GET /pets/{x}'", ''));
  expect([partly.ok, partly.gaps.filter(({ allowed }) => !allowed).map(({ route }) => route)]).toEqual([
    false,
    ['GET /pets/{id}'],
  ]);
});

test('an entry that no longer applies fails', () => {
  const policy = `${POLICY.replace('route: GET /metrics', 'route: [GET /metrics, GET /health]')}  - { route: '*', gap: response 422, reason: Old. }\n`;
  expect(judge(policy)).toMatchObject({
    ok: false,
    stale: [
      { section: 'extra', route: 'GET /health' },
      { section: 'deviations', route: '*', gap: 'response 422' },
    ],
  });
});

test('a draft passes, until the upstream or the port changes', async () => {
  const draft = parsePolicy('parity.yaml', draftPolicy(differences, upstream.sha256));
  expect(judgeParity(differences, draft, upstream.sha256).ok).toBe(true);
  expect(judgeParity(differences, draft, '0'.repeat(64))).toMatchObject({
    ok: false,
    pin: { expected: upstream.sha256 },
  });
  const worse = differencesFromDocument(upstream, await contractOf(PORT.replace('"file"', '"data"')));
  const unlisted = judgeParity(worse, draft, upstream.sha256).gaps.filter(({ allowed }) => !allowed);
  expect(unlisted.map(({ message }) => message)).toEqual(['request body.file: missing']);
});

test.each([
  ['extra:\n  - route: GET /a', 'parity.yaml:2: extra.0.reason: every entry needs a reason'],
  ['extra: [{ route: /a, reason: Why. }]', 'expected METHOD /path'],
  ['extras: []', 'parity.yaml:1: unknown key extras'],
  ['extra: [{ route: GET /a, reason: Why., why: 1 }]', 'unknown key extra.0.why'],
  ['upstream: { sha256: abc }', 'expected 64 hexadecimal digits'],
  ['version: 2', 'reads version 1 only'],
])('the policy %j is refused', (text, message) => {
  expect(() => parsePolicy('parity.yaml', text)).toThrow(message);
});
