import { describe, expect, test } from 'vitest';
import { MAP } from './small-servers.js';
import { formatRoute } from '../../src/routes/route.js';
import { loadRoutes } from '../../src/source/load-routes.js';
import { memoryWorkspace } from '../support/repository.js';
import { selectedBy } from './support.js';

const express = (body: string) => ({
  'featuremap.yaml': 'entry: main.js\n',
  'main.js': `const express = require('express');\nconst app = express();\n${body}\napp.listen(1);\n`,
});
const answer = (path: string, router = 'app') => `${router}.get('${path}', (req, res) => res.end());\n`;

describe('a route that is tried first', () => {
  const [a, b, c] = ['/a', '/b', '/c'].map((path) => answer(path));
  const slug = "app.get('/:slug', (req, res, next) => (req.params.slug === 'old' ? res.end() : next()));\n";
  const stamp = "app.all('*', (req, res, next) => { res.set('x', 'old'); next(); });\n";

  test.each([
    ['is added', a + b + c, [c, slug + c], 'F03'],
    ['is removed', a + b + slug + c, [slug, ''], 'F03'],
    ['is edited', a + slug + b + c, ['old', 'b'], 'F02 F03'],
    ['passes every request on', a + stamp + b + c, ['old', 'new'], 'F02 F03'],
    ['comes last', a + b + c + slug, ['old', 'b'], ''],
  ])('%s', async (_, body, edit, expected) => {
    expect(await selectedBy({ ...express(body), ...MAP }, { 'main.js': edit as [string, string] })).toBe(expected);
  });

  test.each([
    ['fastapi', 'FastAPI()', '{slug}', 'F03'],
    ['flask', 'Flask(__name__)', '<slug>', ''],
  ])('in %s, by its way of matching', async (framework, app, parameter, expected) => {
    const view = (path: string, name: string) => `@app.get('/${path}')\ndef ${name}(slug=None): return ''\n`;
    const main = `from ${framework} import ${app.split('(')[0]}\napp = ${app}\n${view('a', 'a')}${view('b', 'b')}${view('c', 'c')}`;
    const edit: [string, string] = [view('c', 'c'), view(parameter, 'page') + view('c', 'c')];
    const files = { 'featuremap.yaml': 'entry: main.py\n', 'main.py': main, ...MAP };
    expect(await selectedBy(files, { 'main.py': edit })).toBe(expected);
  });

  test('must fit every request of the later one', async () => {
    const paths = [
      '/p/:id',
      '/p/new',
      '/p',
      '/p/:id/q',
      '/f/*',
      '/f/:name/raw',
      '/r/:name.csv',
      '/r/all.csv',
      '/r/:id',
    ];
    const body = `app.post('/p/:id', () => {});\n${paths.map((path) => answer(path)).join('')}`;
    const { routes } = await loadRoutes(await memoryWorkspace(express(body)));
    expect(routes.filter(({ behind }) => behind).map((route) => [formatRoute(route), route.behind])).toEqual([
      ['GET /f/{name}/raw', ['GET /f/{path:path}']],
      ['GET /p/new', ['GET /p/{id}']],
      ['GET /r/all.csv', ['GET /r/{name}.csv']],
    ]);
  });
});

describe("a mounted router's middleware", () => {
  const routers = (middleware: string, mounts: string) =>
    express(`const [first, second] = [express.Router(), express.Router()];
first.use(${middleware});
${answer('/a', 'first')}${answer('/b', 'second')}${answer('/c')}${mounts}`);
  const stamp = "(req, res, next) => { res.set('x', 'old'); next(); }";

  test.each([
    ['sees the routes that are mounted after it', stamp, 'app.use(first);\napp.use(second);', 'F01 F02'],
    ['does not see those before it', stamp, 'app.use(second);\napp.use(first);', 'F01'],
    ['stays below its path', `'/a', ${stamp}`, 'app.use(first);\napp.use(second);', 'F01'],
    ['handles no errors of later routes', stamp.replace('(', '(error, '), 'app.use(first);\napp.use(second);', 'F01'],
  ])('%s', async (_, middleware, mounts, expected) => {
    expect(await selectedBy({ ...routers(middleware, mounts), ...MAP }, { 'main.js': ['old', 'new'] })).toBe(expected);
  });

  test('is copied into the app by Hono', async () => {
    const main = `import { Hono } from 'hono';
const first = new Hono();
first.use(async (c, next) => { c.header('x', 'old'); await next(); });
first.get('/a', (c) => c.text(''));
const app = new Hono();
app.get('/c', (c) => c.text(''));
app.route('/', first);
app.get('/b', (c) => c.text(''));
export default app;`;
    const files = { 'featuremap.yaml': 'entry: main.js\n', 'main.js': main, ...MAP };
    expect(await selectedBy(files, { 'main.js': ['old', 'new'] })).toBe('F01 F02');
  });
});

describe('a mount', () => {
  const node = express(`app.use('/', require('./pets'));\n${answer('/c')}`);
  const routerFile = (path: string) =>
    `const router = require('express').Router({ strict: false });\n${answer(path, 'router')}module.exports = router;\n`;
  const files = { ...node, ...MAP, 'pets.js': routerFile('/a') };
  const adding = (mount: string) => ({
    'toys.js': routerFile('/b'),
    'main.js': ['app.listen', `${mount}\napp.listen`] as [string, string],
  });

  test('that is new selects the routes below it', async () => {
    expect(await selectedBy(files, adding("app.use(require('./toys'));"))).toBe('F02');
  });

  test('that works out its arguments is start-up code', async () => {
    expect(await selectedBy(files, adding("app.use(String('/'), require('./toys'));"))).toBe('all');
  });

  test("has its router's options belong to those routes", async () => {
    expect(await selectedBy(files, { 'pets.js': ['false', 'true'] })).toBe('F01');
  });

  test.each([
    ['tags=[name]', 'F01'],
    ['lifespan=name', 'all'],
  ])('of a FastAPI router with %s', async (options, expected) => {
    const main = `from fastapi import APIRouter, FastAPI
def name(app): return 'old'
pets = APIRouter(${options})
@pets.get('/a')
def a(): return 1
app = FastAPI()
app.include_router(pets)
@app.get('/b')
def b(): return 1
`;
    const server = { 'featuremap.yaml': 'entry: main.py\n', 'main.py': main, ...MAP };
    expect(await selectedBy(server, { 'main.py': ['old', 'new'] })).toBe(expected);
  });
});
