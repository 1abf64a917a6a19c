// Whether `/pets/` reaches `/pets`. The JavaScript programs also run, and the real framework gives the answer.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { expect, onTestFinished, test } from 'vitest';
import { RouteMatcher } from '../../src/routes/match.js';
import { loadRoutes } from '../../src/source/load-routes.js';
import { memoryWorkspace } from '../support/repository.js';

const CALLS = ['/pets', '/pets/', '/toys', '/toys/'];

async function reached(entry: string, source: string) {
  const matcher = new RouteMatcher((await loadRoutes(await memoryWorkspace({ [entry]: source }, { entry }))).routes);
  return CALLS.filter((path) => matcher.match('GET', path).length > 0);
}

async function answered(source: string) {
  const module = { exports: undefined };
  new Function('require', 'module', source)(createRequire(import.meta.url), module);
  const app = module.exports;
  let status = async (url) =>
    (await (app.inject ? app.inject(url) : app.request(url)))[app.inject ? 'statusCode' : 'status'];
  if (!app.inject && !app.fetch) {
    const server = app.listen(0, '127.0.0.1');
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, 'listening');
    status = async (path) => (await fetch(`http://127.0.0.1:${server.address().port}${path}`)).status;
  }
  const statuses = await Promise.all(CALLS.map(status));
  return CALLS.filter((_, index) => statuses[index] === 200);
}

const EXPRESS = `const express = require('express'), app = express(), h = (q, s) => s.end();`;
const fastify = (options = '') => `const app = require('fastify')(${options}), h = async () => 1;`;
const koa = (options = '') =>
  `const Koa = require('koa'), Router = require('@koa/router'), app = new Koa(), r = new Router(${options}), h = (c) => (c.body = 1);
  r.get('/pets', h); r.get('/toys/', h); app.use(r.routes());`;
const hono = (options = '') =>
  `const { Hono } = require('hono'), app = new Hono(${options}); app.get('/pets', (c) => c.text(''));`;
const BOTH = `app.get('/pets', h); app.get('/toys/', h);`;

test.each([
  EXPRESS + BOTH,
  `${EXPRESS} app.enable('strict routing'); ${BOTH}`,
  `${EXPRESS} const r = express.Router({ strict: true }); r.get('/pets', h); app.use(r); app.use('/toys', express.Router({ strict: true }).get('/', h));`,
  fastify() + BOTH,
  fastify('{ routerOptions: { ignoreTrailingSlash: true } }') + BOTH,
  `${fastify()} app.register(async (a) => void a.get('/', h), { prefix: '/pets' });
  app.register(async (a) => void a.get('/', { prefixTrailingSlash: 'no-slash' }, h), { prefix: '/toys' });`,
  koa(),
  koa('{ strict: true }'),
  hono(),
  hono('{ strict: false }'),
])('%s', async (program) => {
  const source = `${program}\nmodule.exports = app;`;
  expect(await reached('app.js', source)).toEqual(await answered(source));
});

test.each([
  ['', '', ['/pets']],
  ['', ', strict_slashes=False', ['/pets', '/pets/']],
  ['app.url_map.strict_slashes = False', '', ['/pets', '/pets/']],
  ['app.url_map.strict_slashes = False', ', strict_slashes=True', ['/pets']],
])('Flask with "%s" and "%s"', async (setting, option, expected) => {
  const source = `from flask import Flask\napp = Flask(__name__)\n${setting}\n@app.get("/pets"${option})\ndef pets(): return ""\n`;
  expect(await reached('app.py', source)).toEqual(expected);
});
