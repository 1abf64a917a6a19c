import { describe, expect, test } from 'vitest';
import { express, fastapi, selected } from './small-servers.js';

const PYTHON_PET = `class Pet:\n    def go(self): return 'old'\n`;
const PET = `class Pet { go() { return 'old'; } }\n`;

describe("a Python class's body", () => {
  test.each([
    ['a constant', `A = 'old'\n    B = A + '!'`, 'K.B'],
    ['a property', `def get(self): return 'old'\n    B = property(get)`, 'K().B'],
    ['another name for a method', `def one(self): return 'old'\n    two = one`, 'K().two()'],
    ['a default', `A = 'old'\n    def two(self, n=A): return n`, 'K().two()'],
    ['a table', `def one(self): return 'old'\n    ALL = {1: one}`, 'K.ALL[1](0)'],
  ])('names an earlier member in %s', async (_, body, answer) => {
    expect(await fastapi(`class K:\n    ${body}\n    C = 1`, answer, 'K.C')).toBe('F01');
  });
});

describe("an enum's constant", () => {
  test.each([
    ['is made of others', `enum E { A = 'old'.length, B = A | 2, C = 8 }`],
    ['counts on from one that is worked out', `enum E { A = 'old'.length, B, C = 8 }`],
  ])('%s', async (_, top) => {
    expect(await express(top, 'E.B', 'E.C')).toBe('F01');
  });

  test('has the methods that Python calls unasked', async () => {
    const top = `from enum import Enum\nclass E(Enum):\n    A = 1\n    def __str__(self): return 'old'`;
    expect(await fastapi(top, 'str(E.A)')).toBe('F01');
  });
});

describe('a name that no statement of its function declares', () => {
  test.each([
    ['the target of :=', `if (pet := Pet()): return pet.go()`],
    ['what a pattern captures', `match [Pet()]:\n        case [pet]: return pet.go()`],
  ])('may be %s', async (_, body) => {
    expect(await fastapi(`${PYTHON_PET}def run():\n    ${body}`, 'run()')).toBe('F01');
  });

  test('may be a var of an inner block', async () => {
    const top = `${PET}function run() { try { var pet = new Pet(); } catch {} return pet.go(); }`;
    expect(await express(top, 'run()', 'new Pet().go()')).toBe('F01 F02');
  });

  test("may be a global, and the language's own have no methods of ours", async () => {
    const top = `class Pet { parse() { return 'old'; } }\nglobalThis.pet = new Pet();`;
    expect(await express(top, 'pet.parse()', 'new Pet().parse()', 'JSON.parse(1)')).toBe('F01 F02');
  });
});

describe('an object may stand for one of another class', () => {
  const other = (member: string) => `class Box:\n    def go(self): return 0\n    ${member}\n`;

  test.each([
    [
      'once it is entered',
      `${other('def __enter__(self): return Pet()')}def run():\n    with Box() as it: return it.go()`,
    ],
    ['through __new__', `${other('def __new__(cls): return Pet()')}def run(): return Box().go()`],
    ['as a proxy', `from werkzeug.local import LocalProxy\nit = LocalProxy(lambda: Pet())\ndef run(): return it.go()`],
    [
      'as a future',
      `from asyncio import Task\ndef start() -> Task[Pet]: return Task(Pet())\nasync def run(): return (await start()).go()`,
    ],
  ])('%s', async (_, top) => {
    expect(await fastapi(PYTHON_PET + top, 'run()')).toBe('F01');
  });

  test('a decorator may put it in the place of a function', async () => {
    const top = `${PYTHON_PET}def as_pet(function): return Pet()\n@as_pet\ndef rex(): pass`;
    expect(await fastapi(top, 'rex.go()')).toBe('F01');
  });
});

describe("a model in a package's registry", () => {
  const pet = `import db from 'mongoose';\nconst PetModel = db.model('pet', new db.Schema({ name: { default: 'old' } }));`;
  const owner = `const Owner = db.model('owner', new db.Schema({ pet: { ref: 'pet' } }));`;

  test.each([
    ["db.model('pet').find()", pet],
    ['db.models.pet.find()', pet],
    ["Owner.find().populate('pet')", pet + owner],
  ])('is used by %s', async (answer, top) => {
    expect(await express(top, answer, 'PetModel.find()', "db.model('toy').find()")).toBe('F01 F02');
  });
});

test('Django finds a model by its name', async () => {
  const top = `from django.apps import apps\nfrom django.db import models\nclass Pet(models.Model):\n    name = 'old'`;
  expect(await fastapi(top, "apps.get_model('shop', 'Pet').objects.create()", 'Pet()')).toBe('F01 F02');
});

describe('a route that hands a request to its own server runs other routes', () => {
  test.each([
    ['Fastify', `import make from 'fastify';\nconst app = make();`, `req.server.inject('/b')`],
    ['Hono', `import { Hono } from 'hono';\nconst app = new Hono();`, `app.request('/b')`],
    ['Express', `import express from 'express';\nconst app = express();`, `req.app.handle(req, res)`],
  ])('in %s', async (_, head, answer) => {
    const text = `${head}
app.get('/a', (req, res) => ${answer});
app.get('/b', () => 'old');
app.get('/c', (req) => req.client.request(req.job.handle()));
export default app;`;
    expect(await selected('main.ts', text)).toBe('F01 F02');
  });

  test('in FastAPI', async () => {
    expect(await fastapi('from fastapi.testclient import TestClient', "TestClient(app).get('/b')", "'old'")).toBe(
      'F01 F02',
    );
  });

  test('and start-up does not, by passing requests on', async () => {
    const top = `import { createServer } from 'node:http';\ncreateServer((req, res) => app.handle(req, res)).listen(2);`;
    expect(await express(top, "'old'")).toBe('F01');
  });
});
