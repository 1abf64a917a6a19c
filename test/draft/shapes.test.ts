import { expect, test } from 'vitest';
import { sampleFields, sampleOf } from '../../src/draft/plan/samples.js';
import { loadShapes } from '../../src/draft/shapes.js';
import { loadRoutes } from '../../src/source/load-routes.js';
import { memoryWorkspace } from '../support/repository.js';

/** What would be sent to each route, by its path. */
async function requests(entry, files) {
  const workspace = await memoryWorkspace(files, { entry });
  const routes = (await loadRoutes(workspace)).routes.filter(({ builtin }) => !builtin);
  return Object.fromEntries(
    [...(await loadShapes(workspace, routes))].map(([{ path }, { body, isForm, query = {}, status }]) => {
      const asked = sampleFields(query, { serial: 1 });
      const sent = body && sampleOf(body, '', { serial: 1 });
      return [path, { [isForm ? 'form' : 'json']: sent, query: Object.keys(asked).length ? asked : undefined, status }];
    }),
  );
}

const name = 'sample-name-1';
const email = 'sample1@example.com';

test('Fastify: JSON Schema, TypeBox, zod and type arguments', async () => {
  const files = {
    'schemas.ts': `import { z } from 'zod';
const base = z.object({ name: z.string().min(1), nick: z.string().optional(), secret: z.string() });
export const pet = base.omit({ secret: true }).extend({ kind: z.enum(['cat', 'dog']), legs: z.number().int().min(4) });
export interface Toy { name: string; size: 'S' | 'M'; parts: number[]; colour?: string }`,
    'app.ts': `import Fastify from 'fastify';
import { Type } from '@sinclair/typebox';
import { pet, type Toy } from './schemas.js';
const app = Fastify();
app.addSchema({ $id: 'owner', type: 'object', required: ['to'], properties: { to: { type: 'string', format: 'email' } } });
const options = { schema: { body: { $ref: 'owner#' }, querystring: Type.Object({ page: Type.Integer({ minimum: 5 }) }) } };
app.post('/json', options, () => 1);
app.post('/zod', (request, reply) => reply.code(201).send(pet.parse(request.body)));
app.post<{ Body: Toy }>('/typed', () => 1);
app.listen({ port: 0 });`,
  };
  expect(await requests('app.ts', files)).toEqual({
    '/json': { json: { to: email }, query: { page: 5 } },
    '/zod': { json: { name, kind: 'cat', legs: 4 }, status: 201 },
    '/typed': { json: { name, size: 'S', parts: [2] } },
  });
});

test('Express: Joi behind require, and the fields that a handler reads', async () => {
  const files = {
    'rules.js': `const Joi = require('joi');
const add = { body: Joi.object().keys({ email: Joi.string().required().email(), nick: Joi.string() }) };
module.exports = { add };`,
    'app.js': `const app = require('express')();
const rules = require('./rules');
app.post('/joi', validate(rules.add), (req, res) => res.end());
app.post('/plain', (req, res) => { const { body } = req; const { name, colour = 'red' } = body; res.status(201).json(req.body.age); });
app.listen(0);`,
  };
  expect(await requests('app.js', files)).toEqual({
    '/joi': { json: { email } },
    '/plain': { json: { name, age: 2 }, status: 201 },
  });
});

test('a field that is a list by its name, and a body with a fallback', async () => {
  const app = `const app = require('express')();
app.post('/tags', (req, res) => res.json([req.body.tags, req.body.userIds]));
app.post('/alias', (req, res) => { const access = req.body || {}; res.json(access.name); });
app.post('/parts', (req, res) => { const { name } = req.body ?? {}; res.json(name); });
app.listen(0);`;
  expect(await requests('app.js', { 'app.js': app })).toEqual({
    '/tags': { json: { tags: ['sample-tags-1'], userIds: ['sample-user-ids-1'] } },
    '/alias': { json: { name } },
    '/parts': { json: { name } },
  });
});

test('NestJS: DTO classes', async () => {
  const main = `import { Body, Controller, HttpCode, HttpStatus, Module, Post, Query } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
enum Kind { Cat = 'cat' }
class Owner { @IsEmail() to: string; }
class AddPet { @MinLength(15) name?: string; @IsEnum(Kind) kind: Kind; owner: Owner; @IsOptional() @IsInt() legs: number; }
class Rename extends PickType(AddPet, ['kind']) {}
@Controller()
class Pets {
  @Post('add') add(@Body() pet: AddPet) {}
  @Post('rename') @HttpCode(HttpStatus.NO_CONTENT) rename(@Body() pet: Rename, @Query() by: Owner) {}
}
@Module({ controllers: [Pets] })
class App {}
const app = await NestFactory.create(App);
await app.listen(0);`;
  expect(await requests('main.ts', { 'main.ts': main })).toEqual({
    '/add': { json: { name: `${name}00`, kind: 'cat', owner: { to: email } }, status: 201 },
    '/rename': { json: { kind: 'cat' }, query: { to: email }, status: 204 },
  });
});

test('FastAPI: pydantic models, forms and dependencies', async () => {
  const files = {
    'models.py': `class Kind(str, Enum):
    cat = "cat"
class Base(BaseModel):
    name: str = Field(..., max_length=40)
    nick: str | None = None
class Pet(Base):
    kind: Kind
    size: Literal["S", "M"]
    legs: Annotated[int, Field(ge=4)] = Field(alias="legCount")
    owners: list[EmailStr]
    parent: Optional["Pet"] = None`,
    'main.py': `from fastapi import FastAPI
import models
app = FastAPI()
def paging(page: int, size: int = 10): pass
@app.post("/pets/{id}", status_code=status.HTTP_201_CREATED)
def add(id: int, pet: models.Pet, request: Request, paged=None, page: dict = Depends(paging)): pass
@app.post("/embedded")
def embedded(name: str = Body(embed=True)): pass
@app.post("/form")
def form(name: Annotated[str, Form()]): pass`,
  };
  expect(await requests('main.py', files)).toEqual({
    '/pets/{id}': {
      json: { name, kind: 'cat', size: 'S', legCount: 4, owners: [email] },
      query: { page: 1 },
      status: 201,
    },
    '/embedded': { json: { name } },
    '/form': { form: { name } },
  });
});

test('Flask: the fields that a handler reads', async () => {
  const main = `from flask import Flask, request
app = Flask("a")
@app.post("/pets")
def add():
    data = request.get_json() or {}
    if "email" not in data: abort(400)
    return {"name": data["name"], "nick": data.get("nick", "")}, 201`;
  expect(await requests('main.py', { 'main.py': main })).toEqual({ '/pets': { json: { name, email }, status: 201 } });
});
