import { expect, test } from 'vitest';
import { api, changesOf, gives, integer, json, object, ref, string, takes } from './support.js';

const brief = async (before: string, after: string, file?: string) =>
  (await changesOf(before, after, file)).map(
    ({ breaking, kind, message }) => `${breaking ? '!' : ' '} ${kind} ${message}`,
  );
const answering = (schema: unknown, schemas = {}) => api({ 'GET /a': gives(schema) }, schemas);
const cat = object({ kind: { const: 'cat' } });
const dog = object({ kind: { const: 'dog' } });

test('a change to a named schema is reported once, with the operations that it reaches and breaks', async () => {
  const version = (name: object) =>
    api(
      {
        'POST /cats': takes(ref('Cat')),
        'GET /dogs': gives({ type: 'array', items: ref('Dog') }),
        'GET /other': gives(string),
      },
      { Base: object({ name }), Cat: { allOf: [ref('Base'), cat] }, Dog: { allOf: [ref('Base'), dog] } },
    );
  expect(await changesOf(version(string), version({ type: ['string', 'null'] }))).toEqual([
    {
      route: 'GET /dogs',
      routes: ['POST /cats', 'GET /dogs'],
      breaks: ['GET /dogs'],
      kind: 'nullable-added',
      breaking: true,
      place: 'Base.name',
      message: 'Base.name: can now be null',
    },
  ]);
});

test('every operation that enters a cycle reaches a change in it', async () => {
  const version = (id: object) =>
    api(
      { 'GET /a': gives(ref('A')), 'GET /b': gives(ref('B')) },
      { A: object({ b: ref('B'), id }), B: object({ a: ref('A') }) },
    );
  expect(await changesOf(version(string), version(integer))).toMatchObject([
    { message: 'A.id: type changed from string to integer', routes: ['GET /a', 'GET /b'] },
  ]);
});

test.each([
  [{ ...string, enum: ['a', 'b'] }, '! enum-value-added Status: now also allows "b"'],
  [integer, '! type-changed Status: type changed from string to integer'],
  [string, '! enum-removed Status: no longer limited to "a"'],
])('a named scalar is the place of its change, however it is wrapped: %j', async (changed, expected) => {
  const uses = object({
    a: ref('Status'),
    b: { anyOf: [ref('Status'), { type: 'null' }] },
    c: { allOf: [ref('Status')], description: 'C' },
  });
  expect(
    await brief(answering(uses, { Status: { ...string, enum: ['a'] } }), answering(uses, { Status: changed })),
  ).toEqual([expected]);
});

test.each([
  [
    object({ a: { type: 'array', items: object({ b: string }) } }),
    object({ a: { type: 'array', items: object({}) } }),
    ['! property-removed response 200 body.a[].b: removed'],
  ],
  [
    { ...integer, minimum: 1, maximum: 5 },
    { ...integer, minimum: 2 },
    [
      '! bound-loosened response 200 body: maximum 5 removed',
      '  bound-tightened response 200 body: minimum changed from 1 to 2',
    ],
  ],
  [
    { ...string, format: 'date' },
    { ...string, format: 'date-time' },
    ['! constraint-changed response 200 body: format changed from "date" to "date-time"'],
  ],
  [
    { oneOf: [cat, string] },
    { oneOf: [dog, string, cat] },
    ['! variant-added response 200 body: can now also be an object with kind="dog"'],
  ],
  [cat, {}, ['! type-changed response 200 body: type changed from object to any']],
  [{ ...string, not: { const: 'a' } }, string, ['! constraint-removed response 200 body: not {"const":"a"} removed']],
  [{ not: { type: 'null' } }, string, ['  type-changed response 200 body: type changed from any to string']],
  [
    object({ a: string }),
    object({ a: { ...string, writeOnly: true } }),
    ['! property-removed response 200 body.a: removed'],
  ],
  [
    object({ a: string }),
    object({ a: { ...string, deprecated: true } }),
    ['  property-deprecated response 200 body.a: deprecated'],
  ],
  [
    object({ $ref: string, constructor: string }),
    object({ $ref: string }),
    ['! property-removed response 200 body.constructor: removed'],
  ],
])('%j to %j', async (before, after, expected) => {
  expect(await brief(answering(before), answering(after))).toEqual(expected);
});

test('a success that moves under a range or the default is still compared', async () => {
  const version = (status: string, schema: object) => api({ 'GET /a': { responses: { [status]: json(schema) } } });
  for (const status of ['2XX', 'default']) {
    expect((await brief(version('200', string), version(status, string))).filter((line) => line[0] === '!')).toEqual(
      [],
    );
    expect(await brief(version('200', string), version(status, integer))).toContain(
      '! type-changed response 200 body: type changed from string to integer',
    );
  }
});

test("a parameter's null means only that it is optional", async () => {
  const version = (schema: object) => api({ 'GET /a': { parameters: [{ name: 'q', in: 'query', schema }] } });
  expect(await brief(version({ anyOf: [string, { type: 'null' }] }), version(string))).toEqual([]);
});

test('keywords beside a reference count in 3.1 only', async () => {
  const version = (openapi: string, beside = {}) =>
    api({ 'PUT /a': takes({ ...ref('Name'), ...beside }) }, { Name: string }, { openapi });
  expect(await brief(version('3.0.3'), version('3.0.3', { maxLength: 3 }))).toEqual([]);
  expect(await brief(version('3.1.0'), version('3.1.0', { maxLength: 3 }))).toEqual([
    '! bound-tightened request body: maxLength 3 added',
  ]);
});

test('YAML aliases may form a cycle', async () => {
  const version = (type: string) => `openapi: 3.1.0
paths:
  /a:
    get:
      responses:
        200:
          content:
            application/json:
              schema: &node { properties: { next: *node, id: { type: [${type}, null] } } }
`;
  expect(await brief(version('string'), version('integer'), 'api.yaml')).toEqual([
    '! type-changed response 200 body.id: type changed from string to integer',
  ]);
});

const chain = (length: number, link: (next: object) => object, end: object) =>
  answering(
    ref('S0'),
    Object.fromEntries(
      Array.from({ length: length + 1 }, (_, i) => [`S${i}`, i === length ? end : link(ref(`S${i + 1}`))]),
    ),
  );

test.each([
  ['a long chain of properties', 5000, (next: object) => object({ next })],
  ['properties that double at each level', 60, (next: object) => object({ left: next, right: next })],
  ['allOf that doubles at each level', 60, (next: object) => ({ allOf: [next, next] })],
])('%s gives one change', async (_, length, link) => {
  expect(await brief(chain(length, link, string), chain(length, link, integer))).toEqual([
    `! type-changed S${length}: type changed from string to integer`,
  ]);
});

test.each([
  [300, (next: object) => ({ allOf: [next] }), 'nests more than 200'],
  [
    40,
    (next: object) => ({ allOf: [next, { anyOf: [{ required: ['a'] }, { required: ['b'] }] }] }),
    'more than 4096 alternatives',
  ],
  [40, (next: object) => ({ anyOf: [next, next] }), 'more than 4096 alternatives'],
])('a schema past a limit is refused (%#)', async (length, link, message) => {
  await expect(brief(chain(length, link, cat), chain(length, link, dog))).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining(message),
  });
});
