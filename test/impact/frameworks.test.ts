import { expect, test } from 'vitest';
import { family, selectedBy, type Edits, type Sources } from './support.js';

const MAP = { ...family('F01', ['GET /pets']), ...family('F02', ['GET /toys']), ...family('F03', ['GET /open']) };

// In each server, ONE is in a helper of /pets, TWO in the handler of /toys, and GUARD in front of both.
const SERVERS: Record<string, Sources> = {
  NestJS: {
    'featuremap.yaml': 'entry: src/main.ts\n',
    'src/main.ts': `import { Controller, Get, Injectable, Module, UseGuards } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
@Injectable()
class Pets {
  list() { return 'ONE'; }
}
@Injectable()
class Guard {
  canActivate() { return 'GUARD'; }
}
@Controller()
@UseGuards(Guard)
class Shop {
  constructor(private readonly store: Pets) {}
  @Get('pets')
  pets() { return this.store.list(); }
  @Get('toys')
  toys() { return 'TWO'; }
}
@Controller('open')
class Open {
  @Get()
  read() { return 1; }
}
@Module({ controllers: [Shop, Open], providers: [Pets] })
class App {}
const app = await NestFactory.create(App);
await app.listen(3000);
`,
  },
  Hono: {
    'featuremap.yaml': 'entry: src/main.ts\n',
    'src/main.ts': `import { Hono } from 'hono';
const list = () => 'ONE';
const app = new Hono()
  .get('/open', (c) => c.text(''))
  .use(async (c, next) => next('GUARD'))
  .get('/pets', (c) => c.text(list()))
  .get('/toys', (c) => c.text('TWO'));
export default app;
`,
  },
  'Express with a table of routes': {
    'featuremap.yaml': 'entry: main.js\n',
    'main.js': `import express from 'express';
const list = () => 'ONE';
const table = [
  { path: '/pets', handler: (req, res) => res.send(list()) },
  { path: '/toys', handler: (req, res) => res.send('TWO') },
];
const app = express();
app.get('/open', (req, res) => res.end());
app.use((req, res, next) => next('GUARD'));
for (const { path, handler } of table) app.get(path, handler);
app.listen(3000);
`,
  },
  Flask: {
    'featuremap.yaml': 'entry: app.py\n',
    'app.py': `from flask import Blueprint, Flask
shop = Blueprint("shop", __name__)

def listing():
    return "ONE"

@shop.before_request
def guard():
    return "GUARD"

@shop.get("/pets")
def pets():
    return listing()

@shop.route("/toys")
def toys():
    return "TWO"

def create_app():
    app = Flask(__name__)
    app.register_blueprint(shop)

    @app.get("/open")
    def read():
        return ""

    return app
`,
  },
  'Next.js': {
    'featuremap.yaml': 'entry: app\n',
    'package.json': '{"dependencies": {"next": "15.0.0"}}',
    'app/pets/route.ts': `import { list, guard } from '../../lib';\nexport const GET = guard(async () => list());\n`,
    'app/toys/route.ts': `import { guard } from '../../lib';\nexport const GET = guard(async () => 'TWO');\n`,
    'app/open/route.ts': `export function GET() { return 1; }\n`,
    'lib.ts': `export const list = () => 'ONE';\nexport const guard = (handler) => (request) => handler(request, 'GUARD');\n`,
  },
};

test.each(Object.entries(SERVERS))('%s', async (_, server) => {
  const selected = (word: string) => {
    const path = Object.keys(server).find((file) => server[file]?.includes(word)) ?? '';
    const edits: Edits = { [path]: [word, 'OTHER'] };
    return selectedBy({ ...server, ...MAP }, edits);
  };
  expect([await selected('ONE'), await selected('TWO'), await selected('GUARD')]).toEqual(['F01', 'F02', 'F01 F02']);
});
