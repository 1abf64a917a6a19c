import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse.js';
import { init } from '../../src/init/init.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { checkRepository } from '../support/lint.js';
import { folder, repository, scratchFolder } from '../support/repository.js';
import { PROSE } from './sample.js';

const SERVER = {
  'package.json': '{"dependencies": {"fastify": "5"}}',
  'src/main.js': `import Fastify from 'fastify';
import { petRoutes } from './petRoutes.js';
const app = Fastify();
app.get('/health', () => 'ok');
app.get('/version', () => '1');
app.register(petRoutes, { prefix: '/api/v1/pets' });
app.listen({ port: 0 });
`,
  'src/petRoutes.js': `export async function petRoutes(app) {
  app.get('/:id', () => ({}));
  app.post('/:id/adopt', () => ({}));
  app.get('/feed', { websocket: true }, () => {});
}
`,
};

const run = async ({ root }, options = {}) => init(await openWorkspace({ cwd: root, ...options }));
const grouping = ({ families }) => Object.fromEntries(families.map(({ file, routes }) => [file, routes]));
const kinds = ({ findings }) => findings.map(({ severity, rule }) => `${severity} ${rule}`);

test('a new user goes from init to a check that passes with warnings', () => {
  const repo = repository(SERVER);
  expect(grouping(repo.featuremap('init', '--format', 'json').json())).toEqual({
    'feature-map/F01-pets.md': ['WS /api/v1/pets/feed', 'GET /api/v1/pets/{id}', 'POST /api/v1/pets/{id}/adopt'],
    'feature-map/F02-server.md': ['GET /health', 'GET /version'],
  });
  expect(repo.read('feature-map/F01-pets.md')).toContain(
    '- **Call `GET /api/v1/pets/{id}` (`F01.get-by-id`), blocked: draft.**\n  ```sh\n  featuremap api GET /api/v1/pets/ID\n  ```\n',
  );
  const checked = repo.featuremap('check', '--format', 'json');
  expect([checked.status, kinds(checked.json())]).toEqual([0, Array(5).fill('warn route/undriven')]);
});

test('the config is valid, also with its comments switched on', async () => {
  const repo = folder(SERVER);
  await run(repo);
  const text = repo.read('featuremap.yaml');
  const server = { start: 'node src/main.js', ready: '/health' };
  expect(parseConfig('featuremap.yaml', text)).toEqual({
    version: 1,
    map: 'feature-map',
    entry: 'src/main.js',
    server,
    run: { record: true },
  });
  expect(parseConfig('featuremap.yaml', text.replace(/(?<=^ *)# (?= |env:|rules:)/gm, ''))).toMatchObject({
    rules: { 'route/undriven': 'warn' },
    server: { env: { DATA_DIR: '${FEATUREMAP_STATE}' } },
  });
});

test.each([
  ['main.py', 'flask', 'Flask("a")', 'flask --app main.py run --port $PORT'],
  ['main.py', 'fastapi', 'FastAPI()', 'uvicorn main:app --port $PORT'],
  ['back end/shop/main.py', 'fastapi', 'FastAPI()', "uvicorn --app-dir 'back end' shop.main:app --port $PORT"],
])('the config suggests how to start %s with %s, and invents no ready path', async (entry, module, app, start) => {
  const source = `import ${module}\napp = ${module}.${app}\n@app.get("/pets")\ndef pets(): pass\n`;
  const repo = folder({ [entry]: source, 'back end/shop/__init__.py': '' });
  await run(repo);
  const { server } = parseConfig('featuremap.yaml', repo.read('featuremap.yaml'));
  expect([server.start, server.ready]).toEqual([start, undefined]);
});

test('routes with no router are grouped by prefix, and odd ones are owned too', async () => {
  const routes = [
    'GET /v1/toys',
    'GET /v1/toys/',
    'ALL /v1/toys',
    'GET /商店/{id}',
    'GET /files/{p:path}',
    "PUT /files/it's$(x)*_a_",
    'HEAD /toys',
  ];
  const repo = repository({ 'featuremap.yaml': `routes: ${JSON.stringify(routes)}\n` });
  expect(grouping(await run(repo))).toEqual({
    'feature-map/F01-server.md': ["PUT /files/it's$(x)*_a_", 'GET /files/{p:path}', 'GET /商店/{id}'],
    'feature-map/F02-toys.md': ['GET /v1/toys', 'ALL /v1/toys', 'GET /v1/toys/'],
  });
  expect(kinds(await checkRepository(repo))).toEqual(Array(6).fill('warn route/undriven'));
});

test('a path with a space is owned as %20', async () => {
  const main = "import Fastify from 'fastify';\nconst app = Fastify();\napp.get('/a b', () => 1);\napp.listen();\n";
  const repo = repository({ 'src/main.js': main });
  await run(repo);
  expect(kinds(await checkRepository(repo))).toEqual(['warn route/undriven']);
});

test('a second run changes nothing', async () => {
  const repo = repository(SERVER);
  await run(repo);
  repo.commit({ 'feature-map/F02-server.md': null, 'featuremap.yaml': '# mine\n' });
  expect(await run(repo)).toMatchObject({ written: [], kept: ['feature-map', 'featuremap.yaml'] });
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a map that exists gets only a config', async () => {
  const repo = folder({ ...SERVER, '.claude/skills/verify/features/pets.md': PROSE });
  expect(await run(repo)).toMatchObject({ map: '.claude/skills/verify/features', written: ['featuremap.yaml'] });
});

test.each(['feature-map/README.md', 'feature-map'])(
  'an ignored %s in the way stops it before it writes',
  async (path) => {
    const repo = repository({ ...SERVER, '.gitignore': `/${path}\n`, [path]: 'mine' });
    await expect(run(repo)).rejects.toMatchObject({ message: `${path} is in the way, and init overwrites nothing` });
    expect([repo.read(path), repo.git('status', '--porcelain')]).toEqual(['mine', '']);
  },
);

test('it follows no link out of the repository', async () => {
  const [repo, outside] = [folder(SERVER), scratchFolder()];
  symlinkSync(outside, join(repo.root, 'feature-map'));
  await expect(run(repo)).rejects.toMatchObject({ exitCode: 2 });
  expect(existsSync(join(outside, 'README.md'))).toBe(false);
});

test('--dry-run writes nothing', async () => {
  const { root } = folder(SERVER);
  const { written } = await init(await openWorkspace({ cwd: root }), { dryRun: true });
  expect(written.map((file) => existsSync(join(root, file)))).toEqual([false, false, false, false]);
});
