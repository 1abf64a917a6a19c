import { expect, test } from 'vitest';
import { routesOf, type RouteCase } from '../support/routes.js';

// What the languages can do, whatever the framework.

const server = (body: string) => `import express from 'express';\nconst app = express();\nconst h = () => {};\n${body}`;
const router = (path: string) =>
  `import { Router } from 'express';\nexport const router = Router().get('${path}', () => {});\nexport default router;`;
const one = (title: string, body: string, expected: string[]): RouteCase => [
  title,
  { 'app.ts': server(body) },
  expected,
];

test.each<RouteCase>([
  one(
    'constants, templates and an unknown path',
    "const R = '/shop';\napp.get(`${R}/pets`, h);\napp.all(R + '/echo', h);\napp.get(pickFromDatabase(), h);",
    [
      'ALL /shop/echo',
      'GET /shop/pets',
      '? app.ts:7 the path or method is not known: it comes from pickFromDatabase()',
    ],
  ),
  one(
    'look-alikes',
    `import axios from 'axios';
     const seen = new Map();
     seen.get('/hits');
     axios.get('/remote', { timeout: 1 });
     // app.get('/comment', h);
     const docs = [{ method: 'GET', path: '/table' }];
     app.use('/guarded', (req, res, next) => next());
     app.get('/real', (c) => c.get('user'));`,
    ['GET /real'],
  ),
  one(
    'enums, namespaces, assertions and type arguments',
    `enum Base { Api = '/api' }
     namespace Paths { export const pets = Base.Api + '/pets'; }
     const ALL = { toys: '/toys' } as const satisfies object;
     app.get<{ id: string }>(Paths.pets!, h);
     app.put(<string>ALL['toys'], h);`,
    ['GET /api/pets', 'PUT /toys'],
  ),
  one(
    'loops of every kind',
    `for (const name of ['a', 'b']) app.get('/' + name, h);
     for (let v = 1; v <= 2; v++) app.get(\`/v\${v}\`, h);
     for (const key in { c: 1 }) app.get('/' + key, h);
     Object.entries({ post: '/d' }).forEach(([verb, path]) => app[verb](path, h));
     [{ path: '/e', on: true }, { path: '/f', on: false }].filter((r) => r.on).map(({ path }) => app.get(path, h));
     function* paths() { yield '/g'; yield* ['/h']; }
     for (const path of paths()) app.get(path, h);`,
    ['GET /a', 'GET /b', 'GET /c', 'POST /d', 'GET /e', 'GET /g', 'GET /h', 'GET /v1', 'GET /v2'],
  ),
  one(
    "a setting's default is the path, and a test on a setting is a condition",
    `const base = process.env.BASE ?? '/shelf';
     app.get(base + '/a', h);
     if (process.env.DEBUG) app.get('/debug', h);
     if (false) app.get('/never', h);
     function more() { if (!process.env.MORE) return; app.get('/more', h); }
     more();
     switch (process.env.MODE) { case 'a': case 'b': app.get('/ab', h); break; default: app.get('/other', h); }
     if (Math.random()) app.get('/both', h); else app.get('/both', h);`,
    [
      'GET /ab conditional',
      'GET /both',
      'GET /debug conditional',
      'GET /more conditional',
      'GET /other conditional',
      'GET /shelf/a',
    ],
  ),
  one(
    "two branches that mount one router take the default's place",
    `const api = express.Router().get('/pets', h);
     if (process.env.LEGACY) app.use('/old', api); else app.use('/new', api);`,
    ['GET /new/pets conditional'],
  ),
  one(
    'an unknown prefix is never guessed',
    "app.get('/a', h);\napp.use(process.env.BASE, express.Router().get('/pets', h));",
    ['GET /a', '? app.ts:5 the prefix is not known: it comes from BASE'],
  ),
  one(
    'classes with inheritance, getters and fields',
    `abstract class Base {
       protected readonly inner = express.Router();
       constructor(private readonly base: string) {}
       get router() { return this.inner; }
       protected route(o) { this.inner[o.method](this.base + o.path, o.handler); }
     }
     class Pets extends Base {
       static PATH = '/pets';
       constructor() { super(Pets.PATH); this.route({ method: 'get', path: '/:id', handler: this.read.bind(this) }); }
       read() {}
     }
     app.use('/v1', new Pets().router);`,
    ['GET /v1/pets/{id}'],
  ),
  one(
    'home-made decorators',
    `const Get = (path) => (target, key) => Reflect.defineMetadata('routes', [...(Reflect.getMetadata('routes', target.constructor) ?? []), { path, key }], target.constructor);
     class Pets { @Get('/pets') list() {} @Get('/pets/:id') read() {} }
     for (const { path, key } of Reflect.getMetadata('routes', Pets)) app.get(path, new Pets()[key]);`,
    ['GET /pets', 'GET /pets/{id}'],
  ),
  one(
    'settings read through a validator, lodash and the command line',
    `import { z } from 'zod';
     import { uniq } from 'lodash';
     import each from 'lodash/each';
     const env = z.object({ BASE: z.string().default('/z') }).parse(process.env);
     app.get(env.BASE, h);
     const given = process.argv.find((arg) => arg.startsWith('--parts='));
     each(uniq((given ?? 'p,q').split(',')), (part) => app.get('/' + part, h));`,
    ['GET /p conditional', 'GET /q conditional', 'GET /z'],
  ),
  [
    'a start-up that a package runs from its options',
    {
      'index.ts':
        "import throng from 'throng';\nthrong({ count: 2, worker: () => import('./main').then(({ start }) => start()) });",
      'main.ts': "import express from 'express';\nexport function start() { express().get('/a', () => {}).listen(1); }",
    },
    ['GET /a'],
  ],
  [
    'a factory beside a timer that sets itself again',
    {
      'app.ts': `import express from 'express';
        export function build() { return express().get('/a', () => {}); }
        const tick = () => { setTimeout(tick, 1); setTimeout(tick, 2); };
        tick();`,
    },
    ['GET /a'],
  ],
  [
    'a factory that its own module never calls',
    {
      'app.ts':
        "import express from 'express';\nexport function build({ base = '/v2' } = {}) { return express().get(`${base}/a`, () => {}); }",
    },
    ['GET /v2/a'],
  ],
  [
    'CommonJS, globals, JSON and folders that are read',
    {
      'index.js': `const app = require('express')();
        global.BASE = require('./settings.json').base;
        require('./routes')(app);`,
      'settings.json': '{ "base": "/json" }',
      'routes/index.js': `const fs = require('fs'), path = require('path');
        module.exports = (app) => fs.readdirSync(__dirname).filter((f) => f !== 'index.js').forEach((f) =>
          app.use(BASE + '/' + path.basename(f, '.js'), require(path.join(__dirname, f)).router));`,
      'routes/pets.js': "exports.router = require('express').Router().get('/', () => {});",
    },
    ['GET /json/pets'],
  ],
  [
    'aliases, barrels, workspace packages and .js for .ts',
    {
      'apps/api/src/app.tsx': server(`import a from '@/a.js';
        import * as all from './barrel';
        import { router as c } from '@acme/routes';
        import d from '#d';
        app.use(a, all.b.router, c, d, (await import('./e.mjs')).default);
        const page = <p class="x">{a}</p>;`),
      'tsconfig.base.json': '{ /* shared */ "compilerOptions": { "paths": { "@/*": ["./apps/api/src/*"], }, } }',
      'apps/api/tsconfig.json': '{ "extends": "../../tsconfig.base.json" }',
      'apps/api/package.json':
        '{ "imports": { "#d": "./src/d.js" }, "dependencies": { "@acme/routes": "workspace:*", "express": "^5" } }',
      'apps/api/src/a.ts': router('/a'),
      'apps/api/src/barrel/index.ts': "export * from './more';",
      'apps/api/src/barrel/more.ts': "export * as b from '../b';",
      'apps/api/src/b.ts': router('/b'),
      'apps/api/src/d.ts': router('/d'),
      'apps/api/src/e.mts': router('/e'),
      'packages/routes/package.json': '{ "name": "@acme/routes", "exports": { ".": { "import": "./dist/index.js" } } }',
      'packages/routes/src/index.ts': router('/c'),
      'examples/express/package.json': '{ "name": "express", "version": "1.0.0" }',
      'examples/express/index.js': '',
    },
    ['GET /a', 'GET /b', 'GET /c', 'GET /d', 'GET /e'],
  ],
  [
    'an import that matches no file, and a file that does not parse',
    {
      'app.ts': server(
        "import gone from './gone';\nimport broken from './broken';\napp.use('/x', gone);\napp.use(broken);",
      ),
      'broken.ts': `${router('/a')}\nconst = ;`,
    },
    [
      'GET /a',
      '? app.ts:6 the middleware or router is not known: it comes from the import of ./gone, which matches no file',
      '? broken.ts:4 this file does not parse, so routes may be missing: Variable declaration expected.',
    ],
  ],
  one(
    'endless loops and recursion end',
    "function deep(n) { return deep(n + 1) + deep(n + 2); }\nwhile (true) {}\napp.get('/a', h);\nwhile (next()) app.get('/b', h);",
    ['GET /a', 'GET /b conditional', '? app.ts:7 this loop registers routes, and how often it runs is not known'],
  ),
  [
    'long work that is not routing does not use up the budget',
    {
      'app.ts': server("import { migrate } from './db';\nmigrate(0);\napp.get('/a', h);"),
      'db.ts': 'export function migrate(n) { for (let i = 0; i < 4000; i++) migrate(n + 1); }',
    },
    ['GET /a'],
  ],
])('%s', async (_, files, expected) => {
  expect(await routesOf(files)).toEqual(expected);
});

test('the config supplies a setting', async () => {
  const files = {
    'app.ts': server("app.get(process.env.BASE + '/a', h);\napp.get(lookUp('base') + '/b', h);"),
    'featuremap.yaml': `settings:\n  BASE: /env\n  lookUp('base'): /call\n`,
  };
  expect(await routesOf(files)).toEqual(['GET /call/b', 'GET /env/a']);
});
