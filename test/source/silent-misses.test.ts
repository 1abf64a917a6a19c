import { expect, test } from 'vitest';
import { python, routesOf, type RouteCase } from '../support/routes.js';

const APP = "const express = require('express');\nconst app = express();\nconst h = () => {};\napp.get('/a', h);\n";
const express = (rest: string, files = {}) => ({ 'app.js': APP + rest, ...files });
const fastapi = (rest: string, files = {}) => ({
  'main.py': `from fastapi import *\nimport os\napp = FastAPI()\ndef h(): pass\napp.get("/a")(h)\n${rest}\n`,
  ...files,
});
const UNREACHED = 'start-up was not seen to reach this registration, so its routes are not listed';

test.each<RouteCase>([
  [
    'a file that is imported for a constant fills a registry',
    express("const { N } = require('./b');\nfor (const path of require('./all')) app.get(path, h);", {
      'all.js': 'module.exports = [];',
      'b.js': "require('./all').push('/b');\nexports.N = 1;",
    }),
    ['GET /a', 'GET /b'],
  ],
  [
    'a file gets at the app through a global',
    express("global.server = app;\nconst { N } = require('./b');", {
      'b.js': "const PATH = '/b';\nserver.get(PATH, () => {});\nexports.N = 1;",
    }),
    ['GET /a', 'GET /b'],
  ],
  [
    'a file that only a comment imports',
    express("module.exports = app;\n// require('./b');", { 'b.js': "require('./app').get('/b', () => {});" }),
    ['GET /a'],
  ],
  [
    'a function that nothing was seen to call',
    express("exports.late = () => app.get('/b', h);"),
    ['GET /a', `? app.js:5 ${UNREACHED}`],
  ],
  ['a loop with no items', express('for (const path of []) app.get(path, h);'), ['GET /a', `? app.js:5 ${UNREACHED}`]],
  [
    'a client in a handler',
    express("const got = require('got');\napp.get('/b', () => { got.post('/c', h); });"),
    ['GET /a', 'GET /b'],
  ],
  [
    'a bound method that a package is given',
    express("require('wiring')(app.get.bind(app));"),
    ['GET /a', '? app.js:5 the routes that wiring makes are not known'],
  ],
  [
    'GraphQL handlers, which are mounted as middleware',
    express(
      `app.use('/one', require('graphql-http/lib/use/express').createHandler({}));
      app.use('/two', express.json(), require('@apollo/server/express4').expressMiddleware({}));
      app.use('/three', express.Router().use(require('express-graphql').graphqlHTTP({})));
      app.use('/files', require('graphql-upload').graphqlUploadExpress());`,
      {
        'package.json': JSON.stringify({ dependencies: { 'graphql-upload': '13' } }),
      },
    ),
    ['GET /a', 'POST /one', 'POST /three', 'POST /two'],
  ],
  ['a package that only serves the app', express("require('http').createServer(app);"), ['GET /a']],
  [
    'a mount of an import that no manifest explains',
    express("app.use(require('shared/api'));", { 'package.json': '{ "dependencies": { "express": "5" } }' }),
    ['GET /a', '? app.js:5 the router comes from an installed package: shared/api'],
  ],
  [
    'a router that only a middleware calls',
    express(
      "const inner = express.Router().get('/b', h);\napp.use((request, response, next) => inner(request, response, next));",
    ),
    ['GET /a', '? app.js:6 a router goes into code that is not known, so its 1 route is not listed'],
  ],
  [
    'a router that only a middleware loads',
    express("app.use((request, response, next) => require('./b')(request, response, next));", {
      'b.js': "module.exports = require('express').Router().get('/b', () => {});",
    }),
    ['GET /a', '? app.js:5 start-up was not seen to reach this import, which adds the routes of b.js'],
  ],
  [
    "a branch that rules out a setting's default",
    fastapi('base = os.getenv("B", "")\nif base != "":\n    app.get(base)(h)'),
    ['GET /a', '? main.py:8 the path or method is not known: it comes from B'],
  ],
  [
    'calls with no arguments',
    fastapi('from pathlib import Path\nos.path.join(*[])\nPath()\nos.path.dirname()'),
    ['GET /a'],
  ],
  [
    "FastAPI: Starlette's methods on a router with a prefix",
    fastapi(
      python`
        class Asgi:
            async def __call__(self, scope, receive, send): pass
        inner = FastAPI()
        inner.get("/gone")(h)
        router = APIRouter(prefix="/p")
        router.add_route("/x", h)
        router.add_route("/y", Asgi())
        router.mount("/m", inner)
        app.include_router(router, prefix="/i")`,
      { 'requirements.txt': 'fastapi==0.136.3' },
    ),
    ['GET /a', 'GET /i/x', 'ALL /i/y'],
  ],
  [
    'Flask: converters and rules that only build URLs',
    {
      'app.py': python`
        from flask import Flask
        from werkzeug.routing import PathConverter
        class Rest(PathConverter): pass
        app = Flask(__name__)
        app.url_map.converters["rest"] = Rest
        app.add_url_rule("/a/<rest:name>/<int:n>", "a", lambda: "")
        app.add_url_rule("/b", "b", build_only=True)`,
    },
    ['GET /a/{name:path}/{n}'],
  ],
  [
    'Express: rare methods, and a route that has only `all`',
    express(
      "app.purge('/b', h).query('/b', h);\napp.route('/c').all((a, b, next) => {});\napp.route('/d').all((a, b, next) => {}).get(h);",
    ),
    ['GET /a', 'QUERY /b', 'PURGE /b', 'ALL /c', 'GET /d'],
  ],
  [
    "Express 4's patterns",
    express("app.get(['/users/?', '/colou?r', '/api(/v1)?'], h);\napp.get('/ab+c', h);"),
    [
      'GET /a',
      'GET /api',
      'GET /api/v1',
      'GET /color',
      'GET /colour',
      'GET /users',
      '? app.js:6 the path or method is not known: it comes from a regular expression',
    ],
  ],
  ...Object.entries({ 14: 'GET /b/a/x', 15: 'GET /b/x' }).map(([major, first]): RouteCase => [
    `a second prefix in @koa/router ${major}`,
    {
      'app.js': `const router = new (require('@koa/router'))({ prefix: '/a' }).get('/x', h).prefix('/b').get('/y', h);
        new (require('koa'))().use(router.routes());`,
      'package.json': `{ "dependencies": { "@koa/router": "^${major}.0.0" } }`,
    },
    [first, 'GET /b/y'],
  ]),
  [
    "Fastify: autoload's options, and a plugin that skips its scope",
    {
      'app.js': `const app = require('fastify')();
        app.register(require('@fastify/autoload'), { dir: __dirname + '/r', appendAutoPrefix: true, ignorePattern: /^a\\/old/ });
        const open = async (same) => same.get('/open', h);
        open[Symbol.for('skip-override')] = true;
        app.register(open, { prefix: '/ignored' });`,
      'r/a/new.js': "module.exports = async (app) => app.get('/x', h); module.exports.autoPrefix = '/own';",
      'r/a/old.js': "module.exports = async (app) => app.get('/old', h);",
    },
    ['GET /a/own/x', 'GET /open'],
  ],
  [
    'NestJS: a wildcard exclusion, an inherited version, and a provider that takes the adapter',
    {
      'main.ts': `import { NestFactory } from '@nestjs/core';
        import { Controller, Get, Module } from '@nestjs/common';
        import { Raw } from './barrel';
        @Controller({ version: '2' }) class Base {}
        @Controller('health') class Health extends Base { @Get() read() {} }
        @Module({ controllers: [Health], providers: [Raw] }) class App {}
        (await NestFactory.create(App)).setGlobalPrefix('api', { exclude: ['health/(.*)'] }).enableVersioning();`,
      'barrel.ts': "export * from './raw';",
      'raw.ts': `import { HttpAdapterHost } from '@nestjs/core';
        export class Raw {
          constructor(private host: HttpAdapterHost) {}
          onModuleInit() { this.host.httpAdapter.getInstance().get('/raw', () => {}); }
        }`,
    },
    ['GET /health', 'GET /raw'],
  ],
])('%s', async (_, files, expected) => {
  expect(await routesOf(files)).toEqual(expected);
});

test('Next.js: page extensions, metadata files and folders below pages', async () => {
  const [route, page] = ['export function GET() {}', 'export default function () {}'];
  const files = {
    'next.config.js': "module.exports = { pageExtensions: ['mjs', 'js'] };",
    ...{ 'app/a/route.mjs': route, 'app/b/route.ts': route, 'app/sitemap.js': page, 'app/robots.js': page },
    ...{ 'pages/api.js': page, 'pages/api/(v1)/@me.js': page },
  };
  expect(await routesOf(files, { entry: 'app' })).toEqual([
    'GET /a',
    'ALL /api',
    'ALL /api/(v1)/@me',
    'GET /robots.txt',
    'GET /sitemap.xml',
  ]);
});

const router = (path: string) => `import { Router } from 'express';\nexport default Router().get('${path}', () => {});`;
const json = JSON.stringify;
const aliases = (target: string) => ({ compilerOptions: { paths: { 'own/*': [target] } } });

test.each<[string, string, string, Record<string, string>]>([
  [
    'configDir',
    'own/r',
    'api/src/r.ts',
    { 'api/tsconfig.json': json({ extends: '../base' }), 'base.json': json(aliases('${configDir}/src/*')) },
  ],
  [
    "a workspace package's config",
    'own/r',
    'lib/r.ts',
    {
      'api/tsconfig.json': json({ extends: '@x/config' }),
      'config/package.json': json({ name: '@x/config' }),
      'config/tsconfig.json': json(aliases('../lib/*')),
    },
  ],
  [
    'references beside options',
    'own/r',
    'lib/r.ts',
    {
      'tsconfig.json': json({ compilerOptions: {}, references: [{ path: './tsconfig.app.json' }] }),
      'tsconfig.app.json': json(aliases('./lib/*')),
    },
  ],
  [
    "a folder with a built-in's name",
    'domain',
    'domain/index.ts',
    { 'tsconfig.json': json({ compilerOptions: { baseUrl: '.' } }) },
  ],
  [
    'an open range',
    'r',
    'r/index.ts',
    {
      'api/package.json': json({ dependencies: { r: '>=1.0.0' } }),
      'r/package.json': json({ name: 'r', version: '2.0.0' }),
    },
  ],
  [
    'a link under another name',
    'other',
    'r/index.ts',
    { 'api/package.json': json({ dependencies: { other: 'file:../r' } }) },
  ],
  [
    'lib beside src',
    '#lib/r',
    'lib/r.js',
    { 'package.json': json({ imports: { '#lib/*': './lib/*.js' } }), 'src/r.js': router('/wrong') },
  ],
  [
    'conditions',
    '#r',
    'r.js',
    { 'package.json': json({ imports: { '#r': { test: './t.js', default: './r.js' } } }), 't.js': router('/wrong') },
  ],
  ['a folder beside a file of its name', '.', 'api/index.js', { 'api.js': router('/wrong') }],
])('an import through %s', async (_, specifier, file, others) => {
  const entry = `import express from 'express';\nimport inner from '${specifier}';\nexpress().use(inner);`;
  expect(await routesOf({ 'api/app.ts': entry, [file]: router('/right'), ...others })).toEqual(['GET /right']);
});
