import { describe, expect, test } from 'vitest';
import { MAP } from './small-servers.js';
import { edited, selectedBy, type Edits, type Sources } from './support.js';

type Row = [name: string, edits: Edits, expected: string];

function rows(files: Sources, table: Row[]) {
  test.each(table)('%s', async (_, edits, expected) => {
    expect((await selectedBy({ ...files, ...MAP }, edits)).replaceAll('?', '')).toBe(expected);
  });
}

describe('NestJS', () => {
  const nest = (names: string, text: string) => `import { ${names} } from '@nestjs/common';\n${text}\n`;
  const files = {
    'featuremap.yaml': 'entry: src/main.ts\n',
    'src/main.ts': `import { NestFactory } from '@nestjs/core';
import { App } from './app';
const app = await NestFactory.create(App);
await app.listen(3000);
`,
    'src/app.ts': nest(
      'Module',
      `import { A, B, C } from './controllers';
import { Clock, Greeter, Mailer, Shouter } from './services';
import { Pets } from './pets';
@Module({
  controllers: [A, B, C],
  providers: [Pets, Clock, Mailer, Shouter, { provide: Greeter, useExisting: Shouter }],
})
export class App {}`,
    ),
    'src/pets.ts': nest(
      'Injectable',
      `import { Clock } from './services';
@Injectable()
export class Pets {
  static MOST = 10;
  constructor(private clock: Clock) {}
  create() { return ['rex', Pets.MOST, this.clock.now()]; }
}`,
    ),
    'src/services.ts': nest(
      'Injectable',
      `import { Process, Processor } from '@nestjs/bull';
import { Cron } from '@nestjs/schedule';
export abstract class Greeter { abstract send(): string; }
@Injectable()
export class Shouter { send() { return 'HELLO'; } }
@Injectable()
export class Clock {
  @Cron('* * * * *')
  tick() { return 'tick'; }
  now() { return this.tick(); }
}
@Processor('mail')
export class Mailer {
  @Process()
  deliver() { return 'sent'; }
}`,
    ),
    'src/page.ts': `import { Max } from 'class-validator';
export const SIZE = 5;
export class Page { @Max(50) size: number; }
`,
    'src/controllers.ts': nest(
      'Controller, Get, Query',
      `import { InjectQueue } from '@nestjs/bull';
import { Queue } from 'bull';
import { Repository } from 'typeorm';
import { Page, SIZE } from './page';
import { Pets } from './pets';
import { Greeter, Shouter } from './services';
@Controller('a')
export class A {
  constructor(private pets: Pets, private shouter: Shouter, @InjectQueue('other') private queue: Queue) {}
  @Get()
  create() { return [this.pets.create(), this.shouter.send(), SIZE, this.queue.add('first')]; }
}
@Controller('b')
export class B {
  constructor(private greeter: Greeter, private repo: Repository<object>) {}
  @Get()
  read(@Query() page: Page) { return [this.greeter.send(), this.repo.create()]; }
}
@Controller('c')
export class C {
  constructor(@InjectQueue('mail') private queue: Queue) {}
  @Get()
  post() { return this.queue.add('job'); }
}`,
    ),
  };
  const moved = edited(files, {
    'src/app.ts': ['./pets', './zoo/pets'],
    'src/controllers.ts': ['./pets', './zoo/pets'],
  });
  rows(files, [
    ["a provider's method", { 'src/pets.ts': ['rex', 'max'] }, 'F01'],
    ['a static field', { 'src/pets.ts': ['10', '20'] }, 'F01'],
    ['a new injected argument', { 'src/pets.ts': ['(private', '(private other: Clock, private'] }, 'F01'],
    ['a class that a token stands for', { 'src/services.ts': ['HELLO', 'HI'] }, 'F01 F02'],
    ["a validator of a parameter's type", { 'src/page.ts': ['50', '60'] }, 'F02'],
    [
      'an injected class that is imported as a type',
      { 'src/pets.ts': ['import { Clock', 'import type { Clock'] },
      'all',
    ],
    ["a queue's processor", { 'src/services.ts': ['sent', 'lost'] }, 'F03'],
    ['a timer that a route also calls', { 'src/services.ts': ["'tick'", "'tock'"] }, 'all'],
    ["a handler with the name of a package's method", { 'src/controllers.ts': ['first', 'second'] }, 'F01'],
    ['a class that is listed once more', { 'src/app.ts': ['  providers', '  exports: [Pets],\n  providers'] }, 'F01'],
    ['a class that is no longer listed', { 'src/app.ts': ['Pets, Clock', 'Pets'] }, 'all'],
    [
      'a file that moves',
      {
        'src/app.ts': moved['src/app.ts'],
        'src/controllers.ts': moved['src/controllers.ts'],
        'src/pets.ts': null,
        'src/zoo/pets.ts': files['src/pets.ts'].replace('./services', '../services'),
      },
      'F01',
    ],
  ]);
});

describe('Express', () => {
  const files = {
    'featuremap.yaml': 'entry: main.js\n',
    'main.js': `const express = require('express');
require('./env');
const { mode } = require('./mode');
const users = require('./users');
const { bus, marker, uploads, Code, saved, save, defaults } = require('./parts');
const { Model } = require('orm');
const app = express();
uploads.on('done', () => 'uploaded');
for (const name of defaults()) save(name);
console.log(Object.values(Code));
app.get('/a', users.update.bind(users));
app.get('/b', async (req, res) => res.json([(await Model.find()).update(), bus.emit('mark'), mode, saved]));
app.get('/c', (req, res) => res.json([uploads.handle(req), marker.label, Code.gone, defaults().map(save)]));
app.listen(3000);
`,
    'env.js': `process.env.MODE = 'live';\n`,
    'mode.js': `exports.mode = process.env.MODE;\n`,
    'users.js': `class Users {\n  update(req, res) { res.json('updated'); }\n}\nmodule.exports = new Users();\n`,
    'parts.js': `const { EventEmitter } = require('events');
const { Server } = require('@tus/server');
const bus = new EventEmitter();
class Marker {
  constructor() { this.label = 'm'; bus.on('mark', this.mark); }
  mark() { return 'marked'; }
}
const marker = new Marker();
const uploads = new Server();
const Code = { gone: 1 };
const saved = [];
const defaults = () => ['a'];
const save = (name) => saved.push(name + 'saved');
module.exports = { bus, marker, uploads, Code, saved, save, defaults };
`,
  };
  const [env, mode] = ["require('./env');\n", "const { mode } = require('./mode');\n"];
  rows(files, [
    ["a singleton's method with the name of a model's", { 'users.js': ['updated', 'changed'] }, 'F01'],
    ['a method that a constructor subscribes', { 'parts.js': ['marked', 'noted'] }, 'F02 F03'],
    ["a callback for a package's object", { 'main.js': ['uploaded', 'stored'] }, 'F03'],
    ['what a loop runs at start-up', { 'parts.js': ["'saved'", "'kept'"] }, 'all'],
    ['a new constant that only a log lists', { 'parts.js': ['gone: 1', 'gone: 1, late: 2'] }, ''],
    ['the order of imports', { 'main.js': [env + mode, mode + env] }, 'F02'],
  ]);
});

describe('FastAPI', () => {
  const files = {
    'featuremap.yaml': 'entry: main.py\n',
    'main.py': `from fastapi import FastAPI
from parts import Calc, Post, Tag, send, tally, walk, session
app = FastAPI()
calc = Calc()

@app.get("/a")
def a():
    return tally(), session.query(Tag), calc.number()

@app.get("/b")
def b(kind: str):
    return send("tally"), session.get(Post).tags, walk(calc, kind)

@app.get("/c")
def c():
    return 1
`,
    'parts.py': `from sqlalchemy import Column
from sqlalchemy.orm import DeclarativeBase, Session, relationship
session = Session()
TASKS = {}

def task(function):
    TASKS[function.__name__] = function
    return function

def send(name):
    return TASKS[name]()

@task
def tally():
    return "tallied"

class Base(DeclarativeBase):
    pass

class Tag(Base):
    label = Column()

class Post(Base):
    tags = relationship("Tag")

class Calc:
    def number(self):
        return "one"

def walk(visitor, kind):
    return getattr(visitor, kind)()
`,
  };
  rows(files, [
    ['a function that a decorator puts in a table', { 'parts.py': ['tallied', 'counted'] }, 'F01 F02'],
    ['taking that decorator away', { 'parts.py': ['@task\n', ''] }, 'F01 F02'],
    ['a model that a string names', { 'parts.py': ['label', 'title'] }, 'F01 F02'],
    ['a method by a computed name', { 'parts.py': ['"one"', '"two"'] }, 'F01 F02'],
  ]);
});

describe('Fastify', () => {
  const files = {
    'featuremap.yaml': 'entry: main.ts\n',
    'main.ts': `import Fastify from 'fastify';
import type { Store } from './types';
const body = { type: 'object' };
class Disk implements Store { load() { return 'disk'; } keep() {} }
class Crane { load() { return 'crane'; } }
const app = Fastify();
app.decorate('parts', [new Disk(), new Crane()]);
const read = (store: Store) => store.load();
app.get('/a', { schema: { body } }, () => new Crane().load());
app.get('/b', (request) => read(request.server.parts[0]));
app.get('/c', () => 1);
await app.listen();
`,
    'types.ts': 'export interface Store { load(): string; keep(): void }\n',
  };
  rows(files, [
    ['a class that fits an interface', { 'main.ts': ["'disk'", "'tape'"] }, 'F02'],
    ['a class that does not', { 'main.ts': ["'crane'", "'hoist'"] }, 'F01'],
    ['a schema that no longer compiles', { 'main.ts': ["'object'", "'thing'"] }, 'all'],
  ]);
});

describe("NestJS's Passport strategies", () => {
  const strategy = (name: string) => `export class ${name} extends PassportStrategy(Strategy, '${name}') {
  constructor() { super({ secret: '${name} secret' }); }
  validate() { return '${name} user'; }
}`;
  const files = {
    'featuremap.yaml': 'entry: main.ts\n',
    'strategies.ts': `import { Injectable } from '@nestjs/common';
import { PassportStrategy } from '@nestjs/passport';
import { Strategy } from 'passport-jwt';
${['Jwt', 'Key', 'Made', 'Unasked'].map((name) => `@Injectable()\n${strategy(name)}`).join('\n')}
`,
    'main.ts': `import { Controller, Get, Module, UseGuards } from '@nestjs/common';
import { APP_GUARD, NestFactory } from '@nestjs/core';
import { Query, Resolver } from '@nestjs/graphql';
import { AuthGuard } from '@nestjs/passport';
import { Jwt, Key, Made, Unasked } from './strategies';
class KeyGuard extends AuthGuard('Key') {}
@Controller('a')
class A {
  @Get()
  @UseGuards(AuthGuard('Jwt'))
  read() { return 1; }
}
@Controller('b')
@UseGuards(KeyGuard)
class B {
  @Get()
  read() { return 2; }
}
@Controller('c')
class C {
  @Get()
  @UseGuards(AuthGuard('Made'))
  read() { return 3; }
}
@Resolver()
class Pets {
  @Query()
  pets() { return []; }
}
@Module({
  controllers: [A, B, C],
  providers: [Pets, Jwt, Key, Unasked, { provide: Made, useFactory: () => new Made() }],
})
class App {}
const app = await NestFactory.create(App);
await app.listen(3000);
`,
  };
  const edit = (text: string): Edits => ({ 'strategies.ts': [text, 'other'] });
  const variant = (from: string, to: string) => edited(files, { 'main.ts': [from, to] });
  rows(files, [
    ["one that a method's guard names", edit('Jwt user'), 'F01'],
    ["one that a guard's base names", edit('Key user'), 'F02'],
    ['one that a factory makes', edit('Made user'), 'F03'],
    ['one that no guard names', edit('Unasked user'), 'all'],
    ['a constructor', edit('Jwt secret'), 'all'],
  ]);
  rows(variant("AuthGuard('Jwt')", 'AuthGuard()'), [['a guard without a name', edit('Key user'), 'F01 F02']]);
  rows(variant('[Pets,', '[{ provide: APP_GUARD, useClass: KeyGuard }, Pets,'), [
    ['a guard that is provided for all', edit('Key user'), 'all'],
  ]);
  rows(variant('await app.listen', 'app.useGlobalGuards(new KeyGuard());\nawait app.listen'), [
    ['a guard that is set for all', edit('Key user'), 'all'],
  ]);
  rows(variant('@Resolver()', "@Resolver()\n@UseGuards(AuthGuard('Jwt'))"), [
    ['a guard of what is no route', edit('Jwt user'), 'all'],
  ]);
});

describe('a pydantic base that reads its fields by name', () => {
  const server = (loop: string) => ({
    'featuremap.yaml': 'entry: main.py\n',
    'main.py': `from fastapi import FastAPI
from pydantic import BaseModel
app = FastAPI()
class Base(BaseModel):
    def values(self, other=None):
        found = []
        ${loop}
            found.append(getattr(self, name))
        return found
class Pet(Base):
    age: int = 1
    def speak(self):
        return "woof"
@app.get("/a")
def a():
    return Pet().values()
@app.get("/b")
def b():
    return Pet().speak()
@app.get("/c")
def c():
    return 3
`,
  });
  const method: Edits = { 'main.py': ['woof', 'miaow'] };
  rows(server('for name in self.model_fields:'), [
    ['reaches no method', method, 'F02'],
    ['reaches the fields', { 'main.py': ['= 1', '= 2'] }, 'F01 F02'],
  ]);
  rows(server('for name in other.model_fields:'), [["by another's fields, reaches methods", method, 'F02 F01']]);
  rows(server('for name in self.model_fields:\n            name = other'), [
    ['by a name that is assigned again, reaches methods', method, 'F02 F01'],
  ]);
});
