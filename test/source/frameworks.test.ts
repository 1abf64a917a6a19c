import { expect, test } from 'vitest';
import { routesOf, type RouteCase } from '../support/routes.js';

// What the differential tests do not generate.

const plugin = (path: string, more = '') => `export default async (app) => { app.get('${path}', () => {}); };\n${more}`;
const nest = (main: string, rest: string) => ({
  'main.ts': `import { NestFactory, RouterModule } from '@nestjs/core';
    import { All, Controller, Get, Module, Sse, VersioningType } from '@nestjs/common';
    import { ConfigModule, ConfigService, registerAs } from '@nestjs/config';
    ${rest}
    async function start() { const app = await NestFactory.create(Root); ${main}; await app.listen(1); }
    start();`,
});

test.each<RouteCase>([
  [
    'Fastify: fastify-plugin ignores its prefix, and a prefix needs no slash',
    {
      'app.ts': `import Fastify from 'fastify';
        import fp from 'fastify-plugin';
        const app = Fastify();
        app.register(fp(async (f) => f.get('/a', () => {})), { prefix: '/v1' });
        app.register(async (f) => {
          f.route({ method: ['PUT', 'PATCH'], url: '/b/:id?', schema: { deprecated: true }, handler() {} });
          f.get('/feed', { websocket: true }, () => {});
          f.get('/files/*', { schema: { hide: true } }, () => {});
        }, { prefix: 'v2' });`,
    },
    [
      'GET /a',
      'PUT /v2/b deprecated',
      'PATCH /v2/b deprecated',
      'PUT /v2/b/{id} deprecated',
      'PATCH /v2/b/{id} deprecated',
      'WS /v2/feed',
      'GET /v2/files/{path:path} hidden',
    ],
  ],
  [
    'Fastify: autoloaded folders under fastify-cli',
    {
      'src/app.ts': `import autoload from '@fastify/autoload';
        import { join } from 'node:path';
        export default async function (app, options) {
          app.register(autoload, { dir: join(import.meta.dirname, 'routes'), routeParams: true, autoHooks: true });
        }`,
      'package.json': '{ "dependencies": { "fastify": "5" } }',
      'src/routes/home.ts': plugin('/'),
      'src/routes/pets/index.ts': plugin('/'),
      'src/routes/pets/hidden.ts': plugin('/sibling'),
      'src/routes/pets/autohooks.ts': "export default async (app) => app.addHook('onRequest', () => {});",
      'src/routes/pets/_id/tags.ts': plugin('/tags'),
      'src/routes/other/own.ts': plugin('/x', "export const autoPrefix = '/custom';"),
    },
    ['GET /', 'GET /custom/x', 'GET /pets', 'GET /pets/{id}/tags'],
  ],
  [
    'Express: chains, lists of paths, wildcards and sockets',
    {
      'app.js': `const app = require('express')();
        require('express-ws')(app);
        const h = (req, res) => {};
        app.route('/x').all((req, res, next) => next()).get(h).put(h);
        app.get(['/a', '/b/:id(\\\\d+)'], h);
        app.get('/old/*', h).get('/new/*rest', h).get('/opt{/:id}', h);
        app.ws('/feed', h);
        app.get('port');
        app.get(/^\\/r$/, h);`,
    },
    [
      'GET /a',
      'GET /b/{id}',
      'WS /feed',
      'GET /new/{rest:path}',
      'GET /old/{path:path}',
      'GET /opt',
      'GET /opt/{id}',
      'GET /x',
      'PUT /x',
      '? app.js:9 the path or method is not known: it comes from a regular expression',
    ],
  ],
  [
    'Hono: the last path, patterns, OpenAPI routes and sockets',
    {
      'app.ts': `import { OpenAPIHono } from '@hono/zod-openapi';
        import { upgradeWebSocket } from 'hono/bun';
        import { read } from './routes';
        const h = () => {};
        const app = new OpenAPIHono();
        app.get('/a', h).post(h).on(['PUT', 'DELETE'], '/b/:file{.+}', h).openapi(read, h);
        app.get('/feed', upgradeWebSocket(h));`,
      'routes.ts':
        "import { createRoute } from '@hono/zod-openapi';\nexport const read = createRoute({ method: 'get', path: '/pets/{id}', deprecated: true });",
    },
    ['GET /a', 'POST /a', 'PUT /b/{file:path}', 'DELETE /b/{file:path}', 'WS /feed', 'GET /pets/{id} deprecated'],
  ],
  [
    'Koa: named routes, mounted apps and paths without a slash',
    {
      'app.ts': `import Koa from 'koa';
        import mount from 'koa-mount';
        import Router from 'koa-router';
        const pets = new Router().post('pets.list', () => {}).del('name', '/pets/:id', () => {});
        const api = new Koa().use(new Router().use('/', pets.routes()).routes());
        new Koa().use(mount('/api', api)).listen(1);`,
    },
    ['POST /api/pets.list', 'DELETE /api/pets/{id}'],
  ],
  [
    'NestJS: a prefix from the config, inheritance and exclusions',
    nest(
      "app.setGlobalPrefix(app.get(ConfigService).getOrThrow('app.prefix'), { exclude: ['pets/health'] }); app.enableVersioning({ type: VersioningType.URI, defaultVersion: '1' })",
      `class Base { @Get('health') health() {} }
       @Controller('pets') class Pets extends Base { @Sse('feed') feed() {} @All() all() {} }
       @Controller('unused') class Unused { @Get() get() {} }
       const settings = registerAs('app', () => ({ prefix: process.env.PREFIX || 'api' }));
       @Module({ imports: [ConfigModule.forRoot({ load: [settings] })], controllers: [Pets] }) class Root {}`,
    ),
    ['ALL /api/v1/pets', 'GET /api/v1/pets/feed', 'GET /v1/pets/health'],
  ],
  [
    'NestJS: of two applications of one module, the one that listens',
    nest(
      "app.setGlobalPrefix('api')",
      `@Controller('pets') class Pets { @Get() list() {} }
       @Module({ controllers: [Pets] }) class Root {}
       await NestFactory.create(Root);`,
    ),
    ['GET /api/pets'],
  ],
])('%s', async (_, files, expected) => {
  expect(await routesOf(files)).toEqual(expected);
});

test('Next.js: route files, groups, catch-alls and pages', async () => {
  const files = {
    'package.json': '{ "dependencies": { "next": "16" } }',
    'src/app/(shop)/pets/[id]/route.ts':
      "import { wrap } from 'auth';\nexport const GET = wrap(() => {});\nexport { GET as PUT };\nexport const dynamic = 'auto';",
    'src/app/files/[[...rest]]/route.ts': "export { POST } from '../../../shared';",
    'src/app/_private/route.ts': 'export function GET() {}',
    'src/app/page.tsx': 'export default () => <p />;',
    'src/shared.ts': 'export async function POST() {}',
    'src/pages/api/old/index.ts': 'export default function handler() {}',
  };
  expect(await routesOf(files, {})).toEqual([
    'ALL /api/old',
    'POST /files',
    'POST /files/{rest:path}',
    'GET /pets/{id}',
    'PUT /pets/{id}',
  ]);
});
