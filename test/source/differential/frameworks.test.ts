import { createRequire } from 'node:module';
import fc from 'fast-check';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { routesOf } from '../../support/routes.js';
import { nestProgram } from './nest-programs.js';
import { EXPRESS, HONO, KOA, path, PRELUDE, registration, spelt } from './programs.js';

// Each generated app is loaded in the real framework, and the framework's router must equal our table.

const require = createRequire(import.meta.url);
const SEED = 20261225;

function load(source: string) {
  const module = { exports: undefined };
  new Function('require', 'module', 'exports', source)(require, module, {});
  return module.exports;
}

/** A child `/` under a prefix is listed without its slash, and names of parameters do not tell routes apart. */
const shapes = (routes: string[]) =>
  [
    ...new Set(
      routes.map((route) =>
        route
          .replace(/:\w+|\{\w+\}/g, '{}')
          .replace(/\/+/g, '/')
          .replace(/(?<! )\/$/, ''),
      ),
    ),
  ].sort();

function agrees(
  programs: fc.Arbitrary<string>,
  realRoutes: (source: string) => string[] | Promise<string[]>,
  numRuns = 100,
) {
  const property = fc.asyncProperty(programs, async (source) => {
    const real = await realRoutes(source);
    // To Hono every router is an app, and one that nothing mounts is reported.
    const ours = (await routesOf({ 'app.ts': source })).filter((line) => !line.includes('this app is not mounted'));
    expect(shapes(ours)).toEqual(shapes(real));
  });
  return fc.assert(property, { seed: SEED, numRuns });
}

/** Express keeps no text of a mount's path, so we note it on the layer. */
function notingMounts(run) {
  const { prototype } = require('express').Router;
  const { use } = prototype;
  prototype.use = function (...args) {
    const before = this.stack.length;
    use.apply(this, args);
    for (const layer of this.stack.slice(before)) layer.mountedAt = typeof args[0] === 'string' ? args[0] : '';
    return this;
  };
  try {
    return run();
  } finally {
    prototype.use = use;
  }
}

const expressRoutes = (router, prefix = '') =>
  router.stack.flatMap(({ route, handle, mountedAt }) => {
    if (route) return Object.keys(route.methods).map((method) => `${method.toUpperCase()} ${prefix}${route.path}`);
    return handle.stack ? expressRoutes(handle, prefix + mountedAt) : [];
  });

test('Express', () => agrees(EXPRESS, (source) => expressRoutes(notingMounts(() => load(source)).router)));

test('Hono', () => agrees(HONO, (source) => load(source).routes.map(({ method, path }) => `${method} ${path}`)));

test('Koa', () =>
  agrees(KOA, (source) =>
    load(source).middleware[0].router.stack.flatMap(({ methods, path }) =>
      methods.filter((method) => method !== 'HEAD').map((method) => `${method} ${path}`),
    ),
  ));

const { plugin } = fc.letrec<{ plugin: string; statement: string }>((tie) => ({
  plugin: fc
    .array(tie('statement'), { minLength: 1, maxLength: 4 })
    .map((body) => `async (app) => {\n${body.join('\n')}\n}`),
  statement: fc.oneof(
    { maxDepth: 3 },
    registration.map((register) => register('app')),
    fc
      .tuple(tie('plugin'), fc.boolean(), fc.option(fc.oneof(spelt(path), fc.constant("'bare'"))))
      .map(
        ([inner, shared, prefix]) =>
          `app.register(${shared ? `fp(${inner})` : inner}${prefix ? `, { prefix: ${prefix} }` : ''});`,
      ),
  ),
}));

test('Fastify', () =>
  agrees(
    plugin.map(
      (root) => `${PRELUDE}const fp = require('fastify-plugin');
        module.exports = require('fastify')({ exposeHeadRoutes: false }).register(${root});
        module.exports.register(async (app) => app.get('/root', handler));`,
    ),
    async (source) => {
      const routes = [];
      const app = load(
        source.replace('.register(', ".addHook('onRoute', (route) => module.exports.seen(route)).register("),
      );
      app.seen = ({ method, url }) => routes.push(`${method} ${url}`);
      // Fastify refuses a route that is declared twice.
      fc.pre(
        await app.ready().then(
          () => true,
          (error) => (error.code === 'FST_ERR_DUPLICATED_ROUTE' ? false : Promise.reject(error)),
        ),
      );
      return routes;
    },
  ));

test('NestJS', () =>
  agrees(
    nestProgram,
    async (source) => {
      const compilerOptions = {
        experimentalDecorators: true,
        module: ts.ModuleKind.CommonJS,
        target: ts.ScriptTarget.ES2022,
      };
      const app = await load(ts.transpile(source, compilerOptions));
      const routes = expressRoutes(app.getHttpAdapter().getInstance().router);
      await app.close();
      return routes;
    },
    40,
  ));
