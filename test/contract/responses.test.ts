// `run --validate` and `contract save`.
import { expect, test } from 'vitest';
import { loadDocument } from '../../src/contract/document.js';
import { ResponseChecker } from '../../src/contract/responses.js';
import { family, project } from '../replay/support.js';
import { tinyServer } from '../verbs/support.js';

const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema: object) => ({ content: { 'application/json': { schema } } });
const SCHEMAS = {
  Pet: { oneOf: [ref('Cat'), ref('Dog')], discriminator: { propertyName: 'kind' }, required: ['kind'] },
  Cat: { allOf: [ref('Pet'), { properties: { kind: { enum: ['cat'] }, friend: ref('Pet') } }] },
  Dog: { allOf: [ref('Pet'), { properties: { kind: { enum: ['cat', 'dog'] }, friend: ref('Pet') } }] },
};
const documentWith = (responses: object) => ({
  openapi: '3.0.3',
  servers: [{ url: '/v1' }],
  paths: { '/pets/{id}': { get: { responses } } },
  components: { schemas: SCHEMAS },
});

async function objection(responses: object, seen: object, served?: string) {
  const document = await loadDocument({ bytes: () => Buffer.from(JSON.stringify(documentWith(responses))) }, 'a.json');
  const response = {
    method: 'GET',
    path: '/v1/pets/1',
    status: 200,
    headers: { 'content-type': 'application/json; charset=utf-8' },
    text: '{}',
    ...seen,
  };
  const found = new ResponseChecker(document).check(response, served ? { method: 'GET', path: served } : undefined);
  return found && `${found.place} ${found.expected}`;
}

test.each([
  [{ items: { properties: { age: { type: 'integer' } } } }, [{ age: '3' }], 'body.0.age must be integer'],
  [{ required: ['id'] }, {}, 'body.id is required'],
  [{ required: ['pw'], properties: { pw: { writeOnly: true } } }, {}, undefined],
  [{ additionalProperties: false }, { extra: 1 }, 'body.extra is not allowed'],
  [{ type: 'string' }, null, 'body must be string'],
  [{ allOf: [ref('Cat')], nullable: true, type: 'object' }, null, undefined],
  [{ type: 'number', minimum: 0, exclusiveMinimum: true }, 0, 'body must be > 0'],
  [{ type: 'number', multipleOf: 0.01, format: 'money' }, 19.99, undefined],
  [{ format: 'uuid' }, 'abc', 'body must match format "uuid"'],
  [{ format: 'date-time' }, '2020-01-01T10:00:00.123456', undefined],
  [{ pattern: '^[\\w\\_-]+$' }, 'a_b', undefined],
  [{ pattern: '(?P<a>b)' }, 'b', 'body has a schema that can be checked'],
  [
    { properties: { nullable: { type: 'string' }, $ref: { type: 'string' } } },
    { nullable: 1 },
    'body.nullable must be string',
  ],
  [ref('Pet'), { kind: 'cat', friend: { kind: 'dog' } }, undefined],
  [ref('Cat'), { kind: 'cat', friend: { kind: 'cow' } }, 'body.friend.kind must be one of ["cat"]'],
])('the schema %j and the body %j', async (schema, body, expected) => {
  expect(await objection({ 200: json(schema) }, { text: JSON.stringify(body) })).toBe(expected);
});

const OBJECT = json({ type: 'object' });
const COUNTED = { headers: { 'X-Count': { required: true, schema: { type: 'integer' } } } };
test.each([
  [{ 200: OBJECT }, { status: 201 }, 'status 200'],
  [{ 200: OBJECT }, { status: 404, text: 'no' }, undefined],
  [{ 200: { description: 'Default Response' } }, { status: 201 }, undefined],
  [{ 200: {}, '4xx': OBJECT }, { status: 404, text: '[]' }, 'body must be object'],
  [{ 200: OBJECT }, { text: '{' }, 'body is JSON'],
  [{ 200: OBJECT }, { headers: { 'content-type': 'text/html' } }, 'header content-type application/json'],
  [{ 200: json({}) }, { headers: { 'content-type': 'text/html' } }, undefined],
  [{ 200: COUNTED }, {}, 'header X-Count is required'],
  [{ 200: COUNTED }, { headers: { 'x-count': '3' } }, undefined],
  [{ 200: COUNTED }, { headers: { 'x-count': 'many' } }, 'header X-Count must be integer'],
])('the responses %j and the answer %j', async (responses, seen, expected) => {
  expect(await objection(responses, seen)).toBe(expected);
});

test('an undocumented route is not held to its neighbour', async () => {
  expect(await objection({ 200: OBJECT }, { text: '[]' }, '/v1/pets/1')).toBeUndefined();
  expect(await objection({ 200: OBJECT }, { text: '[]' }, '/v1/pets/{petId}')).toBe('body must be object');
});

test('a replay is held to the served document, which one command saves', async () => {
  const document = documentWith({ 200: json({ properties: { age: { type: 'integer' } } }) });
  const answers = { '/spec': document, '/v1/pets/1': { age: 3 }, '/v1/pets/2': { age: 'three' } };
  const { replay, cli, read, lineOf } = project({
    'featuremap.yaml': JSON.stringify({ server: { start: 'node server.cjs', openapi: '/spec' } }),
    ...tinyServer(
      `response.setHeader('content-type', 'application/json').end(JSON.stringify(${JSON.stringify(answers)}[request.url]))`,
    ),
    ...family('F01', [
      { id: 'a', code: 'featuremap api GET /v1/pets/1' },
      { id: 'b', code: 'true\nfeaturemap api GET /v1/pets/2\ntrue' },
    ]),
  });
  expect((await replay()).ok).toBe(true);
  const { statuses, results } = await replay({ validate: true });
  expect(statuses).toEqual({ 'F01.a': 'pass', 'F01.b': 'fail' });
  expect(results[1]?.failure).toMatchObject({
    line: lineOf('F01', '/pets/2'),
    message: 'the 200 of GET /v1/pets/{id} contradicts the OpenAPI document',
    expected: 'body.age must be integer',
    actual: 'body.age "three"',
    replay: 'featuremap run F01.b --validate',
  });
  expect((await cli(['contract', 'save'])).stdout).toBe('wrote snapshots/openapi.json\n');
  expect(read('snapshots/openapi.json')).toBe(`${JSON.stringify(document, null, 2)}\n`);
});
