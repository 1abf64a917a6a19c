import { describe, expect, test } from 'vitest';
import { affectedBy, edited, family, selectedBy, SHOP, type Edits } from './support.js';

const PETS = 'F01 F04?';

describe('a Fastify server', () => {
  test.each<[string, Edits, string]>([
    ['one handler of a shared router file', { 'src/routes.ts': ['params.name', 'params.id'] }, 'F02'],
    ['a named handler', { 'src/routes.ts': ['shelf.all()', 'shelf.all().length'] }, 'F02'],
    ["a schema in the plugin's body", { 'src/routes.ts': ["'object'", "'array'"] }, PETS],
    ['one of two names behind a barrel', { 'src/lib/slug.ts': ['Lower', 'Upper'] }, 'F02'],
    [
      'a barrel that points a name elsewhere',
      { 'src/lib/index.ts': ["{ slug } from './slug.js'", "{ withTax as slug } from './tax.js'"] },
      'F02',
    ],
    ['deleting a file that a handler imports', { 'src/lib/slug.ts': null }, 'all'],
    ['deleting a file behind `export *`', { 'src/lib/tax.ts': null }, 'all'],
    ['a method that another calls on `this`', { 'src/lib/shelf.ts': ['toSorted', 'toReversed'] }, 'F02'],
    ['a method on an object of unknown type', { 'src/lib/shelf.ts': ['return 0', 'return 1'] }, 'F03?'],
    ['a field', { 'src/lib/shelf.ts': ['ball', 'bone'] }, 'F02'],
    ['a hook', { 'src/admin/guard.ts': ['!request', 'request'] }, 'F03'],
    ['removing a hook', { 'src/admin/routes.ts': ["  app.addHook('onRequest', guard);\n", ''] }, 'F03'],
    [
      'removing a route',
      { 'src/admin/routes.ts': ["  app.post('/purge', (request) => request.shelf.purge());\n", ''] },
      'F03',
    ],
    ["a route's path", { 'src/routes.ts': ["'/pets'", "'/animals'"] }, PETS],
    [
      'adding a route that no family has yet',
      { 'src/routes.ts': ["  app.get('/toys', l", "  app.get('/new', () => 1);\n  app.get('/toys', l"] },
      '',
    ],
    ['a setting that one handler reads', { 'src/config.ts': ['Shop', 'Store'] }, 'F04'],
    ['a setting that start-up reads', { 'src/config.ts': ['3000', '3001'] }, 'all'],
    ['start-up code', { 'src/main.ts': ['Fastify()', 'Fastify({ logger: true })'] }, 'all'],
    ['the route that every launch waits for', { 'src/main.ts': ["'ok'", "'up'"] }, 'all'],
    ['a side effect of a module', { 'src/lib/slug.ts': ['export', "process.env.TZ = 'UTC';\nexport"] }, 'all'],
    [
      'a side effect kept in an unused variable',
      { 'src/lib/slug.ts': ['export', 'const timer = setInterval(gc, 5);\nexport'] },
      'all',
    ],
    [
      'importing a package for its effects',
      { 'src/lib/slug.ts': ['export', "import 'dotenv/config';\nexport"] },
      'all',
    ],
    ['source that does not parse', { 'src/lib/slug.ts': ['=>', '=> ('] }, 'all'],
    [
      'comments, formatting and types',
      {
        'src/lib/tax.ts': `// Tax.\ninterface X {}\nconst RATE =\n  0.2\nexport function withTax(price: number): number { return (price * (1 + RATE)) }`,
      },
      '',
    ],
    ['a comment above all routes', { 'src/routes.ts': ['import', '// Routes.\n\nimport'] }, ''],
    [
      'importing the same thing without the barrel',
      {
        'src/routes.ts': [
          "{ slug, withTax } from './lib/index.js'",
          "{ withTax } from './lib/index.js';\nimport { slug } from './lib/slug.js'",
        ],
      },
      '',
    ],
    ['a function that nothing uses', { 'src/lib/tax.ts': ['const', 'export const spare = () => 1;\nconst'] }, ''],
    ['a data file that a handler names', { 'src/admin/motd.txt': 'Bye\n' }, 'F03'],
    ['a client', { 'client/cli.js': ['shop', 'store'] }, 'F05'],
    ["a client's comment", { 'client/cli.js': ['console', '// Greets.\nconsole'] }, ''],
    ['a fixture that a recipe names', { 'test/pet.json': '{}' }, 'F04'],
    ['the script that starts the server', { 'scripts/start.sh': 'exit 1\n' }, 'all'],
    ['an environment file', { '.env.local': 'PORT=1' }, 'all'],
    ['an example of one', { '.env.example': 'PORT=1' }, ''],
    ['the README', { 'README.md': '# Store\n' }, ''],
    [
      'docs and tests in a listed folder',
      { 'src/pets/README.md': 'Pets', 'src/pets/pets.test.ts': 'run();', 'client/NOTES.md': 'x' },
      '',
    ],
    ['a file of types', { 'src/types.ts': 'export interface Pet { name: string }' }, ''],
    [
      'files outside the server',
      { 'web/package.json': '{}', 'web/app.ts': 'run();', '.github/workflows/ci.yml': 'on: push' },
      '',
    ],
    ['the formatting of a manifest', { 'package.json': '{\n  "type": "module",\n  "name": "shop"\n}' }, ''],
    ["the server's part of the config", { 'featuremap.yaml': ['bash', 'sh'] }, 'all'],
    ['the rest of the config', { 'featuremap.yaml': ['server:', 'rules:\n  route/undriven: off\nserver:'] }, ''],
    ['a recipe', { 'feature-map/F02-family.md': ['  true', '  false'] }, 'F02'],
    ["a family's prose", { 'feature-map/F02-family.md': ['Try it.', 'Try it\n  twice.'] }, ''],
    ['a new family', family('F06', []), 'F06'],
  ])('%s', async (_, edits, expected) => {
    expect(await selectedBy(SHOP, edits)).toBe(expected);
  });

  test("a tool's settings count where server.start names the tool, and are otherwise named as outside", async () => {
    const edits = { 'drizzle.config.ts': 'export default {};', 'docs/guide.md': 'Read me' };
    const migrating = edited(SHOP, { 'featuremap.yaml': ['bash', 'npx drizzle-kit push && bash'] });
    expect(await selectedBy(migrating, edits)).toBe('all');
    expect(await affectedBy(SHOP, edits)).toMatchObject({ families: [], outside: ['drizzle.config.ts'] });
  });

  test('reasons are chains from the change to the route, direct first', async () => {
    const reason = { chain: ['tax.ts RATE', 'withTax', 'POST /pets'], file: 'src/lib/tax.ts', line: 1 };
    expect(await affectedBy(SHOP, { 'src/lib/tax.ts': ['0.2', '0.25'] })).toEqual({
      families: [
        { id: 'F01', title: 'Family F01', kind: 'direct', reasons: [{ kind: 'direct', ...reason }] },
        {
          id: 'F04',
          title: 'Family F04',
          kind: 'indirect',
          reasons: [{ kind: 'indirect', ...reason, note: 'its recipes call the route' }],
        },
      ],
      uncertain: [],
      unaccounted: [],
      outside: [],
      uncovered: [],
      cleared: [],
      unplaced: [],
      open: [],
      certain: true,
      total: 5,
      changedFiles: 1,
    });
  });

  test("a source file that moves from one family's folder to another's affects both", async () => {
    const before = edited(SHOP, {
      'src/lib/tax.ts': null,
      'src/pets/tax.ts': SHOP['src/lib/tax.ts']!,
      'src/lib/index.ts': ['./tax', '../pets/tax'],
    });
    const move: Edits = {
      'src/pets/tax.ts': null,
      'src/toys/tax.ts': SHOP['src/lib/tax.ts']!,
      'src/lib/index.ts': ['pets', 'toys'],
    };
    expect(await selectedBy(before, move)).toBe('F01 F02 F04?');
  });

  test('swapping two routes selects their families', async () => {
    const [a, b] = ["app.get('/report', () => config.title);\n", "app.get('/toys/all', () => 1);\n"];
    const before = { ...edited(SHOP, { 'src/main.ts': [a, a + b] }), ...family('F06', ['GET /toys/all']) };
    expect(await selectedBy(before, { 'src/main.ts': [a + b, b + a] })).toBe('F04 F06');
  });

  test('a family with a client is uncertain, until the config lists its routes', async () => {
    const files = { ...SHOP, ...family('F05', [], { shell: 'node client/cli.js "$FEATUREMAP_URL"' }) };
    const edits: Edits = { 'src/lib/slug.ts': ['Lower', 'Upper'] };
    const { uncertain } = await affectedBy(files, edits);
    expect(uncertain.map(({ id, causes }) => [id, causes.map(({ config }) => config)])).toEqual([
      ['F05', ['recipes.clients."cli.js"']],
    ]);
    expect((await affectedBy(files, { 'README.md': 'x' })).uncertain).toEqual([]);

    const settled = edited(files, {
      'featuremap.yaml': ['server:', 'recipes:\n  clients:\n    client/cli.js: ["GET /toys/{name}"]\nserver:'],
    });
    expect(await selectedBy(settled, edits)).toBe('F02 F05?');
    expect((await affectedBy(settled, { 'src/lib/tax.ts': ['0.2', '0.3'] })).uncertain).toEqual([]);
  });
});

describe('a CommonJS Express server', () => {
  const files = {
    'featuremap.yaml': 'entry: server.js\n',
    'server.js': `const express = require('express');
const pets = require('./pets');
const { toyName } = require('./names');
const audit = require('./audit');
const app = express();
app.get('/pets', pets.list);
app.get('/lazy', async (req, res) => res.json((await import('./lazy.mjs')).value));
app.use(audit);
app
  .get('/toys', (req, res) => res.json(toyName()))
  .get('/limits', (req, res) => res.json(require('./limits.json').most));
app.listen(3000);
`,
    'pets.js': `const names = require('./names');\nexports.list = (req, res) => res.json(names.petName());\n`,
    'names.js': `function petName() { return 'rex'; }\nmodule.exports = {\n  petName,\n  toyName() { return 'ball'; },\n};\n`,
    'audit.js': `module.exports = function (req, res, next) { next(); };\n`,
    'lazy.mjs': `export const value = 1;\n`,
    'limits.json': `{"most": 3}`,
    ...family('F01', ['GET /pets']),
    ...family('F02', ['GET /toys']),
    ...family('F03', ['GET /limits']),
    ...family('F04', ['GET /lazy']),
  };
  test.each<[string, Edits, string]>([
    ['an exported handler', { 'pets.js': ['json', 'send'] }, 'F01'],
    ['a function behind module.exports', { 'names.js': ['rex', 'max'] }, 'F01'],
    ['a method of module.exports, used in a chain', { 'names.js': ['ball', 'bone'] }, 'F02'],
    ['middleware, which covers the later routes', { 'audit.js': ['next();', 'next(1);'] }, 'F02 F03'],
    ['a JSON module', { 'limits.json': ['3', '4'] }, 'F03'],
    ['a module that a handler imports', { 'lazy.mjs': ['1', '2'] }, 'F04'],
  ])('%s', async (_, edits, expected) => {
    expect(await selectedBy(files, edits)).toBe(expected);
  });
});

test('where routes are declared by hand, Source: decides', async () => {
  const files = {
    'featuremap.yaml': 'routes:\n  - GET /pets\n  - GET /toys\n',
    'go.mod': 'module shop',
    'pets/pets.go': 'package pets',
    'main.go': 'package main',
    ...family('F01', ['GET /pets'], { source: ['pets/'] }),
    ...family('F02', ['GET /toys']),
  };
  expect(await selectedBy(files, { 'pets/pets.go': 'package pets\nvar most = 2' })).toBe('F01');
  expect(await selectedBy(files, { 'pets/pets_test.go': 'package pets' })).toBe('');
  expect(await selectedBy(files, { 'featuremap.yaml': ['  - GET /toys\n', ''] })).toBe('F02');
  expect(await selectedBy(files, { 'main.go': 'package other' })).toBe('all');
  expect(await selectedBy(files, { 'go.mod': 'module store' })).toBe('all');
});

