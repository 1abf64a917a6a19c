import { expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse.js';
import { init } from '../../src/init/init.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { folder } from '../support/repository.js';

const source = (rest) =>
  `import Fastify from 'fastify';\nconst app = Fastify();\napp.get('/pets', () => []);\n${rest}\n`;
const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });

async function initialised(files) {
  const disk = folder(files);
  const { notes } = await init(await openWorkspace({ cwd: disk.root }));
  return { ...parseConfig('featuremap.yaml', disk.read('featuremap.yaml')), notes };
}

test('a built server in a folder, with a port, a key and a data folder of its own', async () => {
  const reads = "[process.env.DATA_DIR, process.env.API_KEY, 'x-api-key', process.env.SMTP_PORT];";
  const { server, openapi, notes } = await initialised({
    'api/package.json': manifest({ build: 'tsc', start: 'tsx watch src/main.ts', 'start:prod': 'node dist/main.js' }),
    'api/src/main.ts': source(`${reads}\napp.listen({ port: process.env.SHOP_PORT });`),
    'api/openapi.yaml': 'openapi: 3.1.0\npaths: { /pets: { get: {} } }\n',
    'docs/swagger.json': '{',
  });
  expect([openapi, notes]).toEqual(['api/openapi.yaml', []]);
  expect(server).toEqual({
    build: 'cd api && npm run build',
    start: 'cd api && node dist/main.js',
    auth: { header: 'x-api-key' },
    env: { SHOP_PORT: '${PORT}', DATA_DIR: '${FEATUREMAP_STATE}', API_KEY: '${FEATUREMAP_KEY}' },
  });
});

test('the example environment leads to no database or host of the developer, and no secret is copied', async () => {
  const { server, notes } = await initialised({
    'package.json': manifest({ dev: 'nodemon src/main.ts' }, { devDependencies: { tsx: '4' } }),
    'src/main.ts': source('app.listen({ port: process.env.PORT });'),
    '.env.example': [
      '\ufeffPORT=3000',
      'DATABASE_URL="postgres://shop:pw@localhost:5432/shop?ssl=false" # local',
      'export QUEUE=redis://redis:6379/1',
      'TITLE=a: #b ${X}',
      "GREETING='hi: ${X}'",
      'EMPTY=',
    ].join('\r\n'),
    '.env': 'STRIPE_KEY=sk_live\nPGPORT=5432\n',
  });
  expect(server).toEqual({
    start: 'npx --no-install tsx src/main.ts',
    env: {
      DATABASE_URL: 'postgres://shop@127.0.0.1:${FEATUREMAP_PORT_DB}/${FEATUREMAP_NAME}?ssl=false',
      QUEUE: 'redis://unset.invalid:6379/1',
      TITLE: 'a:',
      GREETING: 'hi: $${X}',
      PGPORT: '${FEATUREMAP_PORT_DB}',
    },
  });
  expect(notes).toEqual(['featuremap.yaml: the server seems to use PostgreSQL; say under `services` how to start one']);
});

test.each([
  ['main.js', 'the server seems to ignore $PORT'],
  ['main.ts', 'set `server.start`'],
])('what it cannot work out of %s is said', async (entry, note) => {
  const { notes } = await initialised({ [entry]: source('app.listen({ port: 3000 });') });
  expect(notes).toEqual([expect.stringContaining(note)]);
});

test('a Python project starts in its folder and its virtual environment', async () => {
  const { server } = await initialised({
    'back/pyproject.toml': '',
    'back/.venv/bin/uvicorn': '',
    'back/main.py':
      'from fastapi import FastAPI\ndef create_app():\n    app = FastAPI()\n    app.get("/pets")(lambda: 1)\n    return app\n',
  });
  expect(server.start).toBe(
    'PATH="$PWD"/back/.venv/bin:"$PATH" && cd back && uvicorn --factory main:create_app --port $PORT',
  );
});

test("a port that the server shares with its front end has the bundler's prefix", async () => {
  const { server } = await initialised({
    'main.js': source('[process.env.PORT, process.env.BILLING_API_PORT];\napp.listen(process.env.VITE_API_PORT);'),
  });
  expect(server).toEqual({ start: 'node main.js', env: { VITE_API_PORT: '${PORT}' } });
});

const BY_NAME = `featuremap api POST /login --json '{"username": "admin", "password": "secret"}'`;
const BY_EMAIL = `featuremap api POST /login --json '{"email": "admin@example.com", "password": "secret"}'`;

test.each([
  ['@fastify/session', 'find(body.username)', { cookies: true, login: `${BY_NAME}\n` }],
  ['@fastify/session', 'token(body.username)', { login: `${BY_NAME} --field token\n` }],
  ['@fastify/cors', 'find(body.email)', { login: `${BY_EMAIL} --field token\n` }],
])('the suggested login fits a server with %s that calls %s', async (dependency, handler, admin) => {
  const disk = folder({
    'package.json': manifest({}, { dependencies: { [dependency]: '1' } }),
    'main.js': source(`app.post('/login', ({ body }) => ${handler});\napp.listen({ port: process.env.PORT });`),
  });
  await init(await openWorkspace({ cwd: disk.root }));
  const uncommented = disk
    .read('featuremap.yaml')
    .replace(/^# identities:\n(#.*\n)+/m, (block) => block.replace(/^# /gm, ''));
  expect(parseConfig('featuremap.yaml', uncommented).identities).toEqual({ admin });
});
