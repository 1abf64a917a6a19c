import { expect, test } from 'vitest';
import { routesOf, type RouteCase } from '../support/routes.js';

// Less usual ways to build a server in JavaScript.

test.each<RouteCase>([
  [
    'a package that is asked to register routes is reported',
    { 'app.js': "const app = require('express')();\nrequire('wiring').registerRoutes(app);" },
    ['? app.js:2 the routes that wiring.registerRoutes makes are not known'],
  ],
  [
    'TypeScript compiled to CommonJS',
    {
      'index.js': `'use strict';
        var __importDefault =
          (this && this.__importDefault) ||
          function (mod) {
            return mod && mod.__esModule ? mod : { default: mod };
          };
        var __awaiter =
          (this && this.__awaiter) ||
          function (thisArg, _arguments, P, generator) {
            function adopt(value) {
              return value instanceof P
                ? value
                : new P(function (resolve) {
                    resolve(value);
                  });
            }
            return new (P || (P = Promise))(function (resolve, reject) {
              function fulfilled(value) {
                try {
                  step(generator.next(value));
                } catch (e) {
                  reject(e);
                }
              }
              function step(result) {
                result.done ? resolve(result.value) : adopt(result.value).then(fulfilled, reject);
              }
              step((generator = generator.apply(thisArg, _arguments || [])).next());
            });
          };
        Object.defineProperty(exports, '__esModule', { value: true });
        const express_1 = __importDefault(require('express'));
        const r_1 = __importDefault(require('./r'));
        const app = (0, express_1.default)();
        app.use('/api', r_1.default);
        (() =>
          __awaiter(void 0, void 0, void 0, function* () {
            yield db();
            app.get('/b', () => {});
          }))();`,
      'r.js': `Object.defineProperty(exports, '__esModule', { value: true });
        const express_1 = require('express');
        const router = (0, express_1.Router)();
        router.get('/a', () => {});
        exports.default = router;`,
    },
    ['GET /api/a', 'GET /b'],
  ],
  [
    'names destructured from a required package',
    {
      'index.js': `const { Hono } = require('hono');
        const { join } = require('path');
        new Hono().get(join('/', 'a'), h);`,
    },
    ['GET /a'],
  ],
  [
    'src as a root that only a bundler knows',
    {
      'src/index.js': `import express from 'express';
        import r from 'routes';
        import c from '@/c';
        express().use(r).use(c);`,
      'src/routes/index.js': `import { Router } from 'express';
        export default Router().get('/a', h);`,
      'src/c.js': 'export default () => {};',
      'package.json': '{"dependencies":{"express":"4"}}',
    },
    ['GET /a'],
  ],
  [
    "Deno's specifiers",
    {
      'index.ts': `import { Hono } from 'jsr:@hono/hono@4';
        Deno.serve(new Hono().get('/a', h).fetch);`,
    },
    ['GET /a'],
  ],
  [
    'a callback that adds routes through a helper',
    {
      'index.js': `const express = require('express');
        const app = express();
        app.get('/h', () => {});
        function setup() {
          app.use(require('./r'));
        }
        require('mongodb').connect('x', (err, db) => {
          setup();
        });`,
      'r.js': `module.exports = require('express')
          .Router()
          .get('/a', () => {});`,
    },
    ['GET /a', 'GET /h'],
  ],
  [
    'of two factories, the larger app is the server',
    {
      'index.ts': `import Fastify from 'fastify';
        export function buildApi() { return Fastify().get('/a', h).get('/b', h) }
        export function buildMetrics() { return Fastify().get('/metrics', h) }`,
    },
    ['GET /a', 'GET /b', '? index.ts:3 this app is not mounted in the main one, so its 1 route is not listed'],
  ],
  [
    'util.inherits',
    {
      'index.js': `const e = require('express');
        const util = require('util');
        function Base() {
          this.app = e();
        }
        Base.prototype.add = function (p) {
          this.app.get(p, h);
        };
        function S() {
          Base.call(this);
        }
        util.inherits(S, Base);
        new S().add('/a');`,
    },
    ['GET /a'],
  ],
  [
    'a bound method as a listener',
    {
      'index.js': `const e = require('express');
        const { EventEmitter } = require('events');
        class S extends EventEmitter {
          #app = e();
          constructor() {
            super();
            this.#routes();
            this.on('ready', this.more.bind(this));
          }
          #routes() {
            this.#app.get('/a', h);
          }
          more() {
            this.#app.get('/b', h);
          }
        }
        new S();`,
    },
    ['GET /a', 'GET /b'],
  ],
  [
    'folders and imports by URL',
    {
      'index.mjs': `import e from 'express';
        import { readdir } from 'node:fs/promises';
        const app = e();
        const dir = new URL('./routes/', import.meta.url);
        await Promise.all(
          (await readdir(dir)).map(async (f) => {
            const { default: r } = await import(new URL(f, dir));
            app.use('/' + f.slice(0, -3), r);
          }),
        );`,
      'routes/a.js': `import { Router } from 'express';
        export default Router().get('/x', h);`,
    },
    ['GET /a/x'],
  ],
  [
    'import.meta.glob',
    {
      'index.ts': `import { Hono } from 'hono';
        const app = new Hono();
        for (const m of Object.values(import.meta.glob('./routes/*.ts', { eager: true })))
          app.route('/', m.default);`,
      'routes/a.ts': `import { Hono } from 'hono';
        export default new Hono().get('/x', h);`,
    },
    ['GET /x'],
  ],
  [
    'a list of callbacks',
    {
      'index.js': `const async = require('async');
        const app = require('express')();
        async.series([
          function (cb) {
            db(cb);
          },
          function (cb) {
            app.get('/a', h);
            cb();
          },
        ]);`,
    },
    ['GET /a'],
  ],
  [
    'a callback that another module hands to a package',
    {
      'index.js': `const app = require('express')();
        const db = require('./db');
        app.get('/h', h);
        db.connect(() => {
          require('./routes')(app);
        });`,
      'db.js': `exports.connect = (cb) =>
          require('mongodb').connect('x', (err) => {
            cb(err);
          });`,
      'routes.js': "module.exports = (app) => app.get('/a', h);",
    },
    ['GET /a', 'GET /h'],
  ],
  [
    'url-join',
    {
      'index.js': `const join = require('url-join');
        class Pets {}
        require('express')().get(join('/api', Pets.name.toLowerCase(), 'a'), h);`,
    },
    ['GET /api/pets/a'],
  ],
  [
    'a barrel that exports the factory and its helpers reports only the helper that the factory does not call',
    {
      'index.js': "export * from './app.js';\nexport * from './parts.js';",
      'app.js': `import express from 'express';
        import { pets } from './parts.js';
        export function createApp() { const app = express(); pets(app); return app; }`,
      'parts.js': `export function pets(app) { app.get('/pets', () => {}); }
        export function toys(app) { app.get('/toys', () => {}); }`,
    },
    ['GET /pets', '? parts.js:2 the router is not known'],
  ],
  [
    'settings read from a JSON file',
    {
      'index.js': `const fs = require('fs');
        const c = JSON.parse(fs.readFileSync(__dirname + '/c.json', 'utf8'));
        require('express')().get(c.base + '/a', h);`,
      'c.json': '{"base":"/api"}',
    },
    ['GET /api/a'],
  ],
  [
    "convict's properties",
    {
      'index.js': `const c = require('convict')({ api: { base: { default: '/api', format: String } } });
        c.validate();
        require('express')().get(c.getProperties().api.base + '/a', h);`,
    },
    ['GET /api/a'],
  ],
  [
    'a nested schema',
    {
      'index.js': `const { z } = require('zod');
        const env = z.object({ server: z.object({ base: z.string().default('/api') }) }).parse({});
        require('express')().get(env.server.base + '/a', h);`,
    },
    ['GET /api/a'],
  ],
])('%s', async (_, files, expected) => {
  expect(await routesOf(files)).toEqual(expected);
});
