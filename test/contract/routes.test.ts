import { expect, test } from 'vitest';
import { routesFromOpenApi } from '../../src/contract/routes.js';
import { memoryWorkspace } from '../support/repository.js';

async function routes(files: Record<string, string>) {
  const found = await routesFromOpenApi(await memoryWorkspace(files), Object.keys(files)[0]!);
  return found.map((r) => `${r.method} ${r.path} ${r.file}:${r.line}${r.deprecated ? ' deprecated' : ''}`);
}

test('JSON operations are placed at their lines', async () => {
  const paths = { '/a"': { parameters: [{ get: 1 }], get: { deprecated: true }, put: {} }, '/b/{*}': { get: {} } };
  const text = JSON.stringify({ openapi: '3.1.0', paths }, null, 2);
  const expected = ['GET /a" api.json:10 deprecated', 'PUT /a" api.json:13', 'GET /b/{path:path} api.json:16'];
  expect(await routes({ 'api.json': text })).toEqual(expected);
  expect(await routes({ 'api.json': `\ufeff${text.replaceAll('\n', '\r\n')}` })).toEqual(expected);
});

test('YAML operations lie below the base path, in whichever file holds them', async () => {
  const main = `openapi: 3.0.3
servers:
  - url: https://{host}/{version}/
    variables: { version: { default: v1 } }
paths:
  x-note: {}
  /pets: { $ref: 'paths/my%20pets.yaml#/~1pets' }
  /health:
    servers: [{ url: / }]
    get: {}
`;
  expect(await routes({ 'api/main.yaml': main, 'api/paths/my pets.yaml': '/pets:\n  post: {}\n' })).toEqual([
    'POST /v1/pets api/paths/my pets.yaml:2',
    'GET /health api/main.yaml:10',
  ]);
});

const referring = (reference: string) => JSON.stringify({ openapi: '3.1.0', paths: { '/a': { $ref: reference } } });

test.each([
  ['api.json', '{\n"openapi": "3.1.0",\n}', 'api.json:3 is not valid JSON'],
  ['api.yaml', 'openapi: 3.1.0\npaths: [', 'api.yaml:2 is not valid YAML'],
  ['api.yaml', '', 'api.yaml is not an OpenAPI 3 document'],
  ['api.yaml', 'swagger: "2.0"', 'api.yaml is a Swagger 2 document'],
  ['api.yaml', 'openapi: 3.1.0\npaths: []', '`paths` is not an object'],
  ['api.yaml', 'openapi: 3.1.0\npaths: { pets: {} }', 'the path pets does not start with a slash'],
  ['api.json', referring('https://schemas.invalid/a.json'), 'leads outside the repository'],
  ['api.json', referring('../a.json'), 'leads outside the repository'],
  ['api.json', referring('/a.json'), 'leads outside the repository'],
  ['api.json', referring('gone.json'), 'names gone.json, which is not there'],
  ['api.json', referring('#/constructor'), 'points at nothing'],
  ['api.json', referring('#/paths/~1a'), 'leads back to itself'],
])('%s with %j is refused', async (file, text, message) => {
  await expect(routes({ [file]: text })).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining(message),
  });
});
