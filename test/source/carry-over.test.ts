import { expect, test } from 'vitest';
import { Cache } from '../../src/repo/cache.js';
import { carryOver } from '../../src/source/carry-over.js';
import { extractFrom } from '../../src/source/extract.js';
import { memoryWorkspace } from '../support/repository.js';
import { python } from '../support/routes.js';

const FASTAPI = {
  'main.py': python`
    from fastapi import FastAPI
    from pets import router
    from names import prefix
    import later
    app = FastAPI()
    app.include_router(router, prefix=prefix())`,
  'pets.py': python`
    from fastapi import APIRouter
    router = APIRouter()
    @router.get("/pets")
    def pets():
        return "body"
    @router.post("/pets")
    def add():
        return 2`,
  'names.py': 'def prefix():\n    return "/v1"\n',
  'later.py': 'def helper():\n    return 1\n',
};
const EXPRESS = {
  'app.js': `const app = require('express')();
    app.use(require('./config.json').prefix, require('./pets'));
    app.listen(3000);`,
  'pets.js': `const router = (module.exports = require('express').Router());
    router.get('/pets', (request, response) => {
      response.send("body");
    });
    router.use(guard);
    router.post('/pets', () => {});
    router.put(unknown, () => {});`,
  'config.json': '{ "prefix": "/v1" }',
};
const FASTIFY = {
  'app.ts': `import Fastify from 'fastify';
    Fastify().register(async (pets) => {
      pets.get('/pets', async () => {
        return "body";
      });
      pets.post('/pets', async () => 2);
    }).listen();`,
};
const NEST = {
  'main.ts': `import { NestFactory } from '@nestjs/core';
    import { Controller, Get, Module, Post } from '@nestjs/common';
    @Controller('pets')
    class Pets {
      @Get() list() {
        return "body";
      }
      @Post() add() {}
    }
    @Module({ controllers: [Pets] })
    class App {}
    (await NestFactory.create(App)).listen(3000);`,
};

/** The extraction after an edit, as it is carried over and as start-up gives it. */
async function afterEdit(files: Record<string, string>, path: string, old: string, replacement: string) {
  const [entry] = Object.keys(files);
  const edited = { ...files, [path]: files[path].replace(old, replacement) };
  expect(edited).not.toEqual(files);
  const cache = new Cache();
  const before = { ...(await memoryWorkspace(files)), cache };
  const earlier = await extractFrom(before, entry);
  const edits = [{ path, earlierHash: before.tree.hash(path) }];
  return {
    carried: await carryOver({ ...(await memoryWorkspace(edited)), cache }, earlier, edits),
    fresh: await extractFrom(await memoryWorkspace(edited), entry),
  };
}

test.each([
  ['a FastAPI handler', FASTAPI, 'pets.py', 'return "body"', 'a = 1\n    return lambda: a'],
  ['a comment above routes', FASTAPI, 'pets.py', '@router.get', '# Pets\n\n@router.get'],
  ['a function that start-up does not call', FASTAPI, 'later.py', 'return 1', 'return 2'],
  ['an Express handler', EXPRESS, 'pets.js', '"body"', '\n[1].map((n) => n)\n'],
  ['a handler in a Fastify plugin', FASTIFY, 'app.ts', '"body"', '[\n1,\n]'],
  ['a NestJS method', NEST, 'main.ts', '"body"', '[\n1,\n]'],
])('an edit to %s carries the table over', async (_, files, path, old, replacement) => {
  const { carried, fresh } = await afterEdit(files, path, old, replacement);
  expect(fresh.extraction.routes.filter((route) => !route.builtin)).toHaveLength(2);
  expect(carried?.extraction).toEqual(fresh.extraction);
  expect(opened(carried)).toEqual(opened(fresh));
});

const opened = ({ uses }) => uses.map(([file, use]) => [file, use.isRouting, use.opened?.toSorted()]);

test.each([
  ['a path', FASTAPI, 'pets.py', '"/pets"', '"/cats"'],
  ['a function that start-up calls', FASTAPI, 'names.py', '/v1', '/v2'],
  [
    'a module that now looks like routing',
    FASTAPI,
    'later.py',
    'def',
    'from pets import router\n@router.get("/x")\ndef',
  ],
  ['a plugin', FASTIFY, 'app.ts', 'pets.post', 'pets.put'],
  ['a JSON module', EXPRESS, 'config.json', '/v1', '/v2'],
  ['two lines, which are joined', EXPRESS, 'pets.js', 'guard);\n', 'guard);'],
  ['the first line, which moves', EXPRESS, 'pets.js', 'const', '\nconst'],
  ['a handler, which no longer parses', FASTAPI, 'pets.py', '"body"', '('],
])('after an edit to %s, start-up runs again', async (_, files, path, old, replacement) => {
  expect((await afterEdit(files, path, old, replacement)).carried).toBeUndefined();
});
