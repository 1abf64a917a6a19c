import { describe, expect, test } from 'vitest';
import { express, fastapi, MAP, selected } from './small-servers.js';
import { selectedBy } from './support.js';

test('a timer may call by name the objects that a request lets loose', async () => {
  const top = `const open = [];
class Session { close() { return 'old'; } }
setInterval(() => { for (const one of open) one.close(); }, 10);`;
  expect(await express(top, 'open.push(new Session())', '0', 'new Session().close()')).toBe('F01 F03');
});

describe('a factory of the class', () => {
  const python = `class Base:
    @classmethod
    def create(cls):
        return cls()
class Pdf(Base):
    def __init__(self):
        self.kind = print('old')`;
  const script = `class Base { static create() { return new this(); } }
class Pdf extends Base { constructor() { super(); console.log('old'); } }`;

  test('runs the constructor of the subclass that it is called on', async () => {
    expect(await fastapi(python, 'Pdf.create()', '0', 'Pdf()')).toBe('F01 F03');
    expect(await express(script, 'Pdf.create()', '0', 'new Pdf()')).toBe('F01 F03');
  });

  test('runs its own constructor', async () => {
    expect(await fastapi(python.replace('class Pdf(Base):\n', ''), 'Base.create()', '0', 'Base()')).toBe('F01 F03');
    const own = "class Base { constructor() { console.log('old'); } static create() { return new this(); } }";
    expect(await express(own, 'Base.create()', '0', 'new Base()')).toBe('F01 F03');
  });
});

describe('CommonJS', () => {
  const server = (calls: string) => ({
    ...MAP,
    'featuremap.yaml': 'entry: main.js\n',
    'main.js': `const app = require('express')();
const text = require('./text');
app.get('/a', (req, res) => res.json(text.outer()));
app.get('/b', (req, res) => res.json(0));
app.get('/c', (req, res) => res.json(text.inner()));
app.listen(1);`,
    'text.js': `exports.inner = () => 'old';\nexports.unused = () => 'dead';\n${calls}\n`,
  });

  test.each([
    'exports.outer = () => exports.inner();',
    'exports.outer = () => module.exports.inner();',
    'module.exports.outer = () => this.inner();',
    'exports.outer = function () { return this.inner(); };',
    'const self = module.exports;\nself.outer = 0;\nexports.outer = () => self.inner();',
  ])('a file calls its own export: %s', async (calls) => {
    expect(await selectedBy(server(calls), { 'text.js': ['old', 'new'] })).toBe('F01 F03');
  });

  test('an export that nothing uses does not run because its file is required', async () => {
    expect(await selectedBy(server('exports.outer = () => 0;'), { 'text.js': ['dead', 'gone'] })).toBe('');
  });
});

describe('an object with a spread', () => {
  const top = (own: string) => `const shared = { size: () => 'old' };
const tools = { ${own}, ...shared };
tools.start();`;

  test('is used one property at a time', async () => {
    expect(await express(top("start() {}, stop: () => 'x'"), 'tools.size()', 'tools.stop()')).toBe('F01');
  });

  test('may have a key from either side', async () => {
    expect(await express(top('start() {}, size: () => 1'), 'tools.size()')).toBe('F01');
  });
});

describe('start-up runs nothing by', () => {
  test('asking what kind of function it decorates', async () => {
    const top = `import inspect
from typing import Callable
def traced(name) -> Callable:
    def decorator(task) -> Callable:
        if inspect.iscoroutinefunction(task):
            raise TypeError()
        def wrapper():
            return task()
        return wrapper
    return decorator
@traced('work')
def work():
    return 'old'`;
    expect(await fastapi(top, 'work()')).toBe('F01');
  });

  const pet = "from pydantic import BaseModel\nclass Pet(BaseModel):\n    name: str = 'old'\n";
  test.each([
    ['rebuilding a model', 'Pet.model_rebuild()'],
    [
      'declaring methods for the type checker',
      'from typing import TYPE_CHECKING\nclass Mixin:\n    if TYPE_CHECKING:\n        def feed(self, pet: Pet): ...',
    ],
    [
      'changing the keywords that a function was given',
      "def field(**options):\n    options.pop('alias', None)\n    return Pet(**options)\nDEFAULT = field()",
    ],
    ['declaring a type variable', "from typing import TypeVar\nT = TypeVar('T', bound=Pet)"],
  ])('%s', async (_, code) => {
    expect(await fastapi(pet + code, '[Pet(), DEFAULT]')).toBe('F01');
  });
});

describe('no method of ours is matched by name', () => {
  const jobs = "class Jobs { update() { return 'old'; } }\napp.locals.jobs = new Jobs();\n";
  const prisma = "import { PrismaClient } from '@prisma/client';\n";
  const byName = 'req.app.locals.jobs.update()';

  test.each([
    ['a client', 'const db = new PrismaClient();'],
    ['a subclass of the client', 'class Db extends PrismaClient {}\nconst db = new Db();'],
  ])("on Prisma's models, through %s", async (_, db) => {
    expect(await express(prisma + jobs + db, byName, 'db.pet.update()', 'db.$transaction(run).update()')).toBe(
      'F01 F03',
    );
  });

  test('on the app', async () => {
    expect(await express(`${jobs.replace('update', 'disable')}app.disable('etag');`, 'req.jobs.disable()')).toBe('F01');
  });
});

test("a file that the server imports is no build script, although it has one's name", async () => {
  const files = { 'forms/__init__.py': '', 'forms/setup.py': "def form():\n    return 'old'\n" };
  const main = "from fastapi import FastAPI\nfrom forms.setup import form\napp = FastAPI()\napp.get('/a')(form)\n";
  const server = { ...MAP, ...files, 'featuremap.yaml': 'entry: main.py\n', 'main.py': main };
  expect(await selectedBy(server, { 'forms/setup.py': ['old', 'new'] })).toBe('F01');
});

test.each([
  ['auth.login', 'F01'],
  ['auth.form', 'F01 F02'],
])('a string such as %s names a module only if that has the member', async (text, expected) => {
  const main = `from fastapi import FastAPI
from auth import form
app = FastAPI()
app.get('/a')(form)
@app.get('/b')
def b(): return '${text}'
`;
  const server = {
    ...MAP,
    'featuremap.yaml': 'entry: main.py\n',
    'main.py': main,
    'auth.py': "def form(): return 'old'\n",
  };
  expect(await selectedBy(server, { 'auth.py': ['old', 'new'] })).toBe(expected);
});

test("Python's bytecode is no change, although git does not ignore it", async () => {
  const main = "from fastapi import FastAPI\napp = FastAPI()\napp.get('/a')(print)\n";
  const server = { ...MAP, 'featuremap.yaml': 'entry: main.py\n', 'main.py': main };
  expect(await selectedBy(server, { '__pycache__/main.cpython-312.pyc': 'compiled' })).toBe('');
});

test("a service's listeners belong to the methods that use its bus, and not to all that name its class", async () => {
  const main = `import { NestFactory } from '@nestjs/core';
import { Controller, Get, Injectable, Logger, Module } from '@nestjs/common';
import { EventEmitter2, OnEvent } from '@nestjs/event-emitter';
@Injectable()
class Mail { @OnEvent('paid') send() { return 'old'; } }
@Injectable()
class Pets {
  private logger = new Logger(Pets.name);
  constructor(private bus: EventEmitter2) {}
  buy() { this.bus.emit('paid'); }
  list() { this.logger.log('listed'); }
}
@Controller()
class Shop {
  constructor(private pets: Pets) {}
  @Get('a') a() { return this.pets.buy(); }
  @Get('b') b() { return this.pets.list(); }
  @Get('c') c() { return describe(this.pets); }
}
@Module({ controllers: [Shop], providers: [Mail, Pets] })
class App {}
const app = await NestFactory.create(App);
await app.listen(1);`;
  expect(await selected('main.ts', main)).toBe('F01');
});

describe('an object literal', () => {
  test('is read whole by a test for one of its keys', async () => {
    expect(await express('const keys = { old: 1, other: 2 };', "'old' in keys", '0', 'keys.old')).toBe('F01 F03');
  });

  const own = "b() { return 'old'; }";
  test.each([
    ['a spread', `const base = { a() { return this.b(); }, b() {} };\nconst tools = { ...base, ${own} };`],
    ['a name', `function a() { return this.b(); }\nconst tools = { a, ${own} };`],
  ])('is the `this` of a function that it gets through %s', async (_, top) => {
    expect(await express(top, 'tools.a()', '0', 'tools.b()')).toBe('F01 F03');
  });

  test("is the `this` of a file's exports", async () => {
    const tools = "function a() { return this.b(); }\nfunction b() { return 'old'; }\nmodule.exports = { a, b };\n";
    const main = `const app = require('express')();
const tools = require('./tools');
app.get('/a', (req, res) => res.json(tools.a()));
app.get('/c', (req, res) => res.json(tools.b()));
app.listen(1);`;
    const server = { ...MAP, 'featuremap.yaml': 'entry: main.js\n', 'main.js': main, 'tools.js': tools };
    expect(await selectedBy(server, { 'tools.js': ['old', 'new'] })).toBe('F01 F03');
  });
});

test.each(['Size.SMALL.label()', 'describe(Size.SMALL)'])("an enum's constant has its methods: %s", async (call) => {
  const top = `from enum import Enum
class Size(Enum):
    SMALL = 1
    def label(self): return 'old'
def describe(size): return size.label()`;
  expect(await fastapi(top, call, '0', 'Size(1).label()')).toBe('F01 F03');
});

test("a schema's field reads the property of that name", async () => {
  const top = `from pydantic import BaseModel
class Pet:
    @property
    def title(self): return 'old'
class Out(BaseModel):
    title: str`;
  expect(await fastapi(top, 'Out.model_validate(Pet(), from_attributes=True)', '0', 'Pet().title')).toBe('F01 F03');
});

describe('a template calls a method of what it is given', () => {
  test('in Jinja', async () => {
    const main = `from flask import Flask, render_template
app = Flask(__name__)
class Pet:
    def title(self): return 'old'
@app.get('/a')
def a(): return render_template('pet.html', pet=Pet())
@app.get('/b')
def b(): return render_template('empty.html')
@app.get('/c')
def c(): return Pet().title()
`;
    const templates = { 'templates/pet.html': '<h1>{{ pet.title() }}</h1>', 'templates/empty.html': '' };
    expect(await selected('main.py', main, templates)).toBe('F01 F03');
  });

  test('in EJS', async () => {
    const main = `import express from 'express';
const app = express();
class Pet { title() { return 'old'; } }
app.get('/a', (req, res) => res.render('pet', { pet: new Pet() }));
app.get('/b', (req, res) => res.json(new Pet()));
app.get('/c', (req, res) => res.json(new Pet().title()));
app.listen(1);`;
    expect(await selected('main.ts', main, { 'views/pet.ejs': '<h1><%= pet.title() %></h1>' })).toBe('F01 F03');
  });
});

describe('code that renders a template', () => {
  const server = (other: string) => `from flask import Flask, render_template
app = Flask(__name__)
class Pet:
    def title(self): return 'old'
@app.get('/a')
def a(): return render_template('pet.html', pet=Pet())
@app.get('/b')
def b(): return render_template(${other}, pet=Pet())
@app.get('/c')
def c(): return Pet().title()
`;
  const templates = {
    'templates/pet.html': "{% include 'parts/head.html' %}",
    'templates/parts/head.html': '<h1>{{ pet.title() }}</h1>',
    'templates/plain.html': '{{ pet.name }}',
  };

  test('runs what it and its includes call, and not what other templates do', async () => {
    expect(await selected('main.py', server("'plain.html'"), templates)).toBe('F01 F03');
  });

  test('by a computed name may run what any template calls', async () => {
    expect(await selected('main.py', server('PAGE'), templates)).toBe('all');
  });
});

test("a callback's own `this` is not that of the function around it", async () => {
  const top = `function setUp() { process.on('exit', function () { this.flush(); }); }
const tools = { setUp, b() { return 'old'; } };
tools.setUp();`;
  expect(await express(top, 'tools.b()')).toBe('F01');
});

test("a schema's field that a subclass declares anew belongs to the code that makes the subclass", async () => {
  const top = `from pydantic import BaseModel
class Pet(BaseModel):
    name: str = 'old'
class Page(BaseModel):
    items: list
class PetPage(Page):
    items: list[Pet]
def count(page: Page):
    return len(page.items)`;
  expect(await fastapi(top, 'count(PetPage(items=[{}]))', 'count(Page(items=[]))')).toBe('F01');
});

test('code of ours is no timer for having the name of one', async () => {
  const top = `const jobs = new Map();
function scheduleJob(name, job) { jobs.set(name, job); }
scheduleJob('report', () => 'old');`;
  expect(await express(top, "jobs.get('report')()")).toBe('F01');
  expect(await express(top.replace('jobs.set(name, job)', 'setInterval(job, 9)'), '0')).toBe('all');
});

test("a constant that a schema's subclass overrides is read through the base", async () => {
  const top = `from pydantic import BaseModel
class Base(BaseModel):
    kind: ClassVar[str] = 'base'
    @classmethod
    def label(cls): return cls.kind
class Pdf(Base):
    kind: ClassVar[str] = 'old'
    @classmethod
    def label(cls): return super().label()`;
  expect(await fastapi(top, 'Pdf.label()', '0', 'Pdf()')).toBe('F01 F03');
});
