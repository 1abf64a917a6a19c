import { describe, expect, test } from 'vitest';
import { family, PETS, project, recipe, server } from '../../rules/sample.js';
import { checkFiles } from '../support/lint.js';
import { api, gives, integer, json, object, ref, string, takes } from './support.js';

async function findings(files: Record<string, string>, rules: string[]) {
  const result = await checkFiles(project(files));
  return result.findings
    .filter(({ rule }) => rules.includes(rule))
    .map(({ severity, message, help }) => `${severity} ${message} (${help})`);
}

describe('drift', () => {
  const drift = (statements: string[], document: string) =>
    findings(
      { ...server(...statements), 'featuremap.yaml': 'entry: src/pets.js\nopenapi: api.json\n', 'api.json': document },
      ['contract/undocumented-route', 'contract/unserved-operation'],
    );

  test('a trailing slash is found from both sides', async () => {
    expect(await drift(["app.get('/pets/', () => 1);"], api({ 'GET /pets': {} }))).toEqual([
      'error GET /pets is in the document, but is not served (the server has GET /pets/, which differs by a trailing slash)',
      'error GET /pets/ is served, but is not in api.json (the document has GET /pets, which differs by a trailing slash)',
    ]);
  });

  test.each(['/pets', '/pets/'])('a child / below a prefix may be documented as %s', async (path) => {
    const statement = "app.register(async (pets) => { pets.get('/', () => 1); }, { prefix: '/pets' });";
    expect(await drift([statement], api({ [`GET ${path}`]: {} }))).toEqual([]);
  });

  test.each(['/v1/pets', '/pets'])("the servers' base path may be the server's or a gateway's: %s", async (path) => {
    const document = api({ 'GET /pets': {} }, {}, { servers: [{ url: 'https://pets.example/v1' }] });
    expect(await drift([`app.get('${path}', () => 1);`], document)).toEqual([]);
  });

  test('hidden routes, wildcards and routes for all methods raise nothing', async () => {
    const statements = [
      "app.get('/debug', { schema: { hide: true } }, () => 1);",
      "app.get('/files/*', () => 1);",
      "app.all('/echo', () => 1);",
    ];
    expect(await drift(statements, api({ 'GET /files/{*}': {}, 'POST /echo': {} }))).toEqual([]);
  });

  test('an unserved operation is a warning while a registration is unresolved', async () => {
    expect(await drift(['app.get(fromDatabase(), () => 1);'], api({ 'GET /pets': {} }))).toEqual([
      'warn GET /pets is in the document, but is not served (generate the document again, or remove the operation)',
    ]);
  });
});

describe('contract/recipe', () => {
  const query = (name: string, rest = {}) => ({ name, in: 'query', schema: string, ...rest });
  const document = api(
    {
      'GET /pets': {
        parameters: [
          query('limit'),
          query('page', { schema: { properties: { size: string } } }),
          query('filter', { style: 'deepObject', schema: { type: 'object' } }),
        ],
        ...gives(object({ items: { type: 'array', items: ref('Pet') } })),
      },
      'POST /pets': {
        ...takes(ref('Pet')),
        responses: { 201: json(ref('Pet')), 409: json(object({ detail: string })) },
      },
      'GET /search': { parameters: [query('q', { required: true })] },
      'POST /plain': { responses: { 200: { description: 'Default Response' } } },
    },
    {
      Pet: object(
        {
          id: { ...string, readOnly: true },
          name: string,
          age: { ...integer, minimum: 0 },
          size: { enum: ['small', 'large'] },
          owner: { anyOf: [object({ email: string }), object({ phone: string }), { type: 'null' }] },
          meta: { type: 'object' },
          labels: { ...object({ team: string }), additionalProperties: true },
          'dotted.key': string,
        },
        ['id', 'name'],
      ),
    },
  );
  const calling = (...calls: string[]) =>
    findings(
      {
        'featuremap.yaml': 'entry: api.json\n',
        'api.json': document,
        [PETS]: family({
          driving: recipe('List (`F01.list`).', 'N=$(date +%s)', ...calls.map((call) => `featuremap api ${call}`)),
        }),
      },
      ['contract/recipe'],
    );
  const MEND = 'mend the recipe, or the document';

  test.each([
    ["GET '/pets?limt=1'", 'GET /pets has no query parameter limt (did you mean limit?)'],
    ['GET /search', `GET /search requires the query parameter q (${MEND})`],
    [
      `POST /pets --json '{"nmae": "Rex"}'`,
      'the body for POST /pets has the property nmae, which the document does not list (did you mean name?)',
    ],
    [`POST /pets --json '{}'`, `the body for POST /pets lacks the required property name (${MEND})`],
    [`POST /pets --json '[]'`, `the body for POST /pets has the type array, and the document has object (${MEND})`],
    [
      `POST /pets --json "{\\"name\\": 7, \\"age\\": $N}"`,
      `the body for POST /pets gives name the type number, and the document has string (${MEND})`,
    ],
    [
      `POST /pets --json '{"name": "", "age": -1}'`,
      `the body for POST /pets sets age to -1, and the document has integer, minimum 0 (${MEND})`,
    ],
    [
      `POST /pets --json '{"name": "", "size": "smal"}'`,
      'the body for POST /pets sets size to "smal", and the document allows "small", "large" (did you mean "small"?)',
    ],
    ['POST /pets --expect 200', `the recipe expects 200 from POST /pets, and the document has 201 (${MEND})`],
    [
      'GET /pets --check items.0.owner.emial ne x',
      'the answer of GET /pets has no field items.0.owner.emial, so `ne` always passes (did you mean items.0.owner.email?)',
    ],
    ['GET /pets --field count', 'the answer of GET /pets has no field count (the document has items)'],
    [
      'POST /pets --expect 409 --check detial exists',
      'the answer of POST /pets has no field detial (did you mean detail?)',
    ],
  ])('%s', async (call, finding) => {
    expect(await calling(call)).toEqual([`warn ${finding}`]);
  });

  test('it keeps quiet where the document says too little, or the request is wrong on purpose', async () => {
    expect(
      await calling(
        "GET /pets --query 'filter[a]=1' --check items.-1.owner.phone exists --check . exists",
        'GET /pets --check items.0.meta.any.thing eq 1 --check items.0.labels.other eq 1 --check items.0.dotted.key eq 1',
        'GET /pets --check items.0.password missing --check "items.$N.x" exists',
        'GET /pets --query "$N=1"',
        "GET '/pets?size=2&filter%5Ba%5D=1'",
        'GET "/search?$N"',
        'GET /search --expect 422 --check detail exists',
        'GET /pets --expect 401 --check error exists',
        'GET /pets --expect 200,404 --check error exists',
        `POST /pets --json '{"colour": 1}' --expect 4xx`,
        `POST /pets --json '{"name": "Rex", "owner": null, "meta": {"a": 1}, "labels": {"b": 2}}' --expect 2xx --field id`,
        'POST /pets --json "$N"',
        `POST /plain --query a=1 --json '{"a": 1}' --expect 201 --check a eq 1`,
      ),
    ).toEqual([]);
  });
});
