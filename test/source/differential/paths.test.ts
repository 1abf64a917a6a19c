import express from 'express';
import Fastify from 'fastify';
import { Hono } from 'hono';
import { expect, test } from 'vitest';
import { RouteMatcher } from '../../../src/routes/match.js';
import { loadRoutes } from '../../../src/source/load-routes.js';
import { memoryWorkspace } from '../../support/repository.js';

// Our table must match exactly the requests that the real router answers.

const REQUESTS = `/user /users /a /a-b /a/b /a/b/c /a/x/c /a/x/y/c /files /files/x/y /jobs:cancel /jobsx
  /book /book/ /book/x`.split(/\s+/);

async function matchedBy(source: string) {
  const { routes } = await loadRoutes(await memoryWorkspace({ 'app.js': source }, { entry: 'app.js' }));
  const matcher = new RouteMatcher(routes.map(({ method, path }) => ({ method, path })));
  return REQUESTS.filter((path) => matcher.match('GET', path).length > 0);
}

async function answered(isServed: (path: string) => boolean | Promise<boolean>) {
  const answers = await Promise.all(REQUESTS.map(isServed));
  return REQUESTS.filter((_, index) => answers[index]);
}

test.each(['/user{s}', '/a{-:to}', '/a/:"user-id"', '/a{/:b}{/c}', '/files/*"all of it"', '/jobs\\:cancel'])(
  'Express 5: %s',
  async (path) => {
    const [layer] = express.Router({ strict: true }).get(path, () => {}).stack;
    expect(await matchedBy(`require('express')().get(${JSON.stringify(path)}, () => {});`)).toEqual(
      await answered((request) => layer.match(request)),
    );
  },
);

test.each([
  ['/', '/files/*'],
  ['/files', '/*'],
  ['/', '/a/:user-id'],
  ['/', '/a/*/c'],
  ['/', '/jobs:cancel'],
  ['/', '/a/:b?/:c?'],
  ['/book/', '/'],
  ['/book', '/'],
  ['/book/', '/x'],
])('Hono: %s and %s', async (prefix, path) => {
  const app = new Hono().route(
    prefix,
    new Hono().get(path, (context) => context.text('')),
  );
  const source = `const { Hono } = require('hono'); new Hono().route('${prefix}', new Hono().get('${path}', () => {}));`;
  expect(await matchedBy(source)).toEqual(await answered(async (request) => (await app.request(request)).ok));
});

test.each([
  ['/book/', '/', 'both'],
  ['/book', '/', 'slash'],
  ['/book', '/', 'no-slash'],
  ['/book/', '/x', 'both'],
  ['/', '/jobs::cancel', 'both'],
  ['/a', '/:id?', 'both'],
])('Fastify: %s and %s, with %s', async (prefix, path, prefixTrailingSlash) => {
  const app = Fastify().register(async (child) => child.get(path, { prefixTrailingSlash }, async () => ''), { prefix });
  const source = `require('fastify')().register(
    async (child) => child.get('${path}', { prefixTrailingSlash: '${prefixTrailingSlash}' }, () => {}), { prefix: '${prefix}' });`;
  expect(await matchedBy(source)).toEqual(await answered(async (url) => (await app.inject(url)).statusCode === 200));
});
