import { expect, test } from 'vitest';
import { findServers } from '../../src/source/find-servers.js';
import { loadRoutes } from '../../src/source/load-routes.js';
import { folder, memoryWorkspace, repository } from '../support/repository.js';
import { routesOf } from '../support/routes.js';

const APP = `import express from 'express';
import { pets } from './pets';
export const app = express();
app.use(express.json());
app.use('/admin', (req, res, next) => next());
app.use('/v1', pets);
`;
const PETS = `import { Router } from 'express';
export const pets = Router();
function read() {
}
pets.get('/pets/:id', read);
`;
const SERVER = { 'src/app.ts': APP, 'src/pets.ts': PETS };
const FLASK = 'from flask import Flask\napp = Flask(__name__)\n@app.get("/a")\ndef a(): ...\n';

test('a route carries its handler, scope, router and mounts', async () => {
  const { routes } = await loadRoutes(await memoryWorkspace(SERVER));
  expect(routes).toEqual([
    {
      eitherSlash: true,
      ...{ method: 'GET', path: '/v1/pets/{id}', file: 'src/pets.ts', line: 5 },
      ...{ builtin: false, conditional: false, deprecated: false, hidden: false },
      handler: { file: 'src/pets.ts', line: 3, endLine: 4, name: 'read' },
      registrations: [{ file: 'src/pets.ts', line: 5, endLine: 5 }],
      scope: [{ file: 'src/app.ts', line: 4, endLine: 4 }],
      router: { file: 'src/pets.ts', line: 2, name: 'pets' },
      mounts: [{ file: 'src/app.ts', line: 6, prefix: '/v1', link: { file: 'src/app.ts', line: 6, endLine: 6 } }],
    },
  ]);
});

test('--explain shows the mounts behind a path', () => {
  const { stdout, status } = folder(SERVER).featuremap('routes', '--explain', 'GET /v1/pets/7');
  expect(status).toBe(0);
  expect(stdout).toMatchInlineSnapshot(`
    "GET /v1/pets/{id}
      mounted at  /v1         src/app.ts:6
      registered  on pets     src/pets.ts:5
      behind      middleware  src/app.ts:4
      handled by  read        src/pets.ts:3
    "
  `);
});

test('the server is found past tests and examples, from the launcher that adds most', async () => {
  const files = {
    ...SERVER,
    'src/index.ts': "import { app } from './app';\napp.get('/health', () => {}).listen(1);",
    'src/app.test.ts': "import express from 'express';\nexpress().get('/test', () => {});",
    'examples/demo.py': FLASK,
  };
  expect(await routesOf(files, {})).toEqual(['GET /health', 'GET /v1/pets/{id}']);
});

test('a file that only exports the factory is not taken for the launcher', async () => {
  const files = {
    'src/index.ts': "export * from './build';",
    'src/build.ts': "import express from 'express';\nexport const build = () => express().get('/a', () => {});",
  };
  expect(await findServers(await memoryWorkspace(files))).toEqual([{ entry: 'src/build.ts', framework: 'express' }]);
});

test('a committed bundle is not taken for a server', async () => {
  const files = {
    'static/main-CA4.js': `const app = require('express')();${'app.x = 1;'.repeat(60_000)}`,
    'app.py': "from flask import Flask\napp = Flask(__name__)\n@app.get('/a')\ndef a(): ...\n",
  };
  expect(await findServers(await memoryWorkspace(files))).toEqual([{ entry: 'app.py', framework: 'flask' }]);
});

test('routes come from an OpenAPI file and from the config', async () => {
  const files = {
    'api.yaml': 'openapi: 3.1.0\npaths:\n  /pets:\n    get: { deprecated: true }\n',
    'featuremap.yaml': 'entry: api.yaml\nroutes:\n  - WS /feed/:id\n',
  };
  expect(await routesOf(files, {})).toEqual(['WS /feed/{id}', 'GET /pets deprecated']);
});

test('a commit of a bare repository is read as it was', () => {
  const repo = repository({ 'app.py': FLASK });
  repo.commit({ 'app.py': FLASK.replace('"/a"', '"/b"') });
  repo.git('clone', '--quiet', '--bare', '.', 'bare.git');
  const { routes } = repo.featuremap('routes', '-C', 'bare.git', '--rev', 'HEAD~', '--format', 'json').json();
  expect(routes).toMatchObject([
    { method: 'GET', path: '/a', file: 'app.py', line: 3, deprecated: false, conditional: false },
  ]);
});

test.each([
  [
    'no server',
    { 'a.ts': '' },
    [],
    'found no Fastify, Express, NestJS, Hono, Koa, Next.js, FastAPI, Flask, Django or Go server',
  ],
  [
    'two servers',
    { ...SERVER, 'py/app.py': FLASK },
    [],
    'found 2 servers:\n  py/app.py (flask)\n  src/app.ts (express)',
  ],
  ['a missing entry', SERVER, ['--entry', 'src/gone.ts'], 'the entry src/gone.ts is not in the repository'],
  ['an entry with no app', SERVER, ['--entry', 'src/pets.ts'], 'src/pets.ts starts no server that featuremap can read'],
  ['an entry that does not parse', { 'app.py': `${FLASK}def (:\n` }, [], 'app.py:5 does not parse: invalid syntax'],
  ['an unknown revision', SERVER, ['--rev', 'nowhere'], 'nowhere'],
])('%s is a usage error with a cure', (_, files, args, cause) => {
  const { status, stdout, stderr } = repository(files).featuremap('routes', ...args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(cause);
  expect(stderr).toMatch(/\n {2}help: .+\n$/);
});

test.each(['fastify', 'express'])('a server is found when %s is imported under another name', async (name) => {
  const source = `import make from '${name}';\nconst app = make();\napp.get('/a', () => {});\n`;
  expect(await routesOf({ 'main.js': source }, {})).toEqual(['GET /a']);
});

test("a Next.js project's folder is an entry too", async () => {
  const files = { 'web/package.json': '{}', 'web/src/app/api/pets/route.ts': 'export function GET() {}' };
  expect(await routesOf(files, { entry: 'web' })).toEqual(['GET /api/pets']);
});

test('master is taken for a slip where the branch is main', () => {
  const { stderr } = repository(SERVER).featuremap('routes', '--rev', 'master');
  expect(stderr).toBe('error unknown revision master\n  help: did you mean main?\n');
});
