import { execFileSync } from 'node:child_process';
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { owning, recordable, starting } from '../footprints/support.js';
import { scratchFolder } from '../support/repository.js';

const BIN = 'node_modules/.bin';

const TYPED = {
  ...owning('F01', '/a'),
  ...owning('F02', '/b'),
  'package.json': '{"scripts": {"start": "node dist/app.js"}}',
  '.npmrc': 'update-notifier=false\n',
  'src/app.ts': `import express from 'express';
import { Store, curried } from './lib';
const store = new Store('é😀');
const app = express();
const later = curried(1);
app.get('/health', (req, res) => { res.json({}); });
app.get('/a', async (req, res) => { res.json(await store.first()); });
app.get('/b', async (req, res) => {
  res.json(store.size + later(2));
});
app.listen(Number(process.env.PORT), '127.0.0.1');
`,
  'src/lib.ts': `interface Item {
  name: string;
}
const noted = (..._: unknown[]): any => undefined;\r
export const curried = (a: number) => (b: number) => a + b;
export class Store {
  private items: Item[] = [];
  constructor(name: string) {
    this.items.push({ name });
  }
  @noted
  async first(): Promise<string[]> {
    return this.items
      .filter((item) => item.name !== '')
      .map((item) => item.name);
  }
  get size(): number {
    return this.items.length;
  }
  @noted
  never(): void {
    this.items = [];
  }
}
`,
  'tsconfig.json': JSON.stringify({
    compilerOptions: { outDir: 'dist', rootDir: 'src', experimentalDecorators: true, noCheck: true, types: [] },
    include: ['src'],
  }),
};
const COMMON = ['Store.constructor', 'curried', 'noted'];
const TYPED_RAN = {
  F01: [...COMMON, 'Store.first', 'Store.first/filter()', 'Store.first/map()'].sort(),
  F02: [...COMMON, 'Store.size', 'curried/anonymous'].sort(),
};
const ESBUILD = `${BIN}/esbuild src/app.ts --bundle --platform=node --packages=external --outfile=dist/app.js`;
const TSC = `${BIN}/tsc --module commonjs --target es2015`;

test.each([
  ['tsx', `${BIN}/tsx src/app.ts`, undefined],
  ['tsc, below npm start', 'npm start', `${TSC} --sourceMap`],
  ['a minified bundle', 'node dist/app.js', `${ESBUILD} --minify --sourcemap=inline`],
])('functions are traced to their source through %s', async (_, start, build) => {
  const server = recordable({ ...TYPED, ...starting(start, { server: { build } }) });
  await server.record();
  expect(await server.ran('src/lib.ts')).toEqual(TYPED_RAN);
  expect(await server.after(['src/lib.ts', 'a + b', 'a - b'])).toMatch(/^F02 \|/);
  expect(await server.after(['src/lib.ts', 'name: string;', 'name: string;\n  age?: number;'])).toBe('|');
});

test.each([
  ['has no source map', ESBUILD, /^dist\/app\.js ran, which git ignores, and no source map/, /--sourcemap/],
  [
    'is older than its source',
    `${ESBUILD} --sourcemap`,
    /^dist\/app\.js was built from another version of src\/lib\.ts/,
    /build it again/,
  ],
  [
    'is older, by its date',
    `${ESBUILD} --sourcemap --sources-content=false`,
    /another version of src\/lib\.ts/,
    /build it again/,
  ],
])('a build that %s leaves no footprint, and the run says why', async (_, build, reason, help) => {
  const server = recordable({ ...TYPED, ...starting('node dist/app.js') });
  execFileSync('bash', ['-c', build], { cwd: server.root, stdio: 'pipe' });
  server.write({ 'src/lib.ts': `\n${server.read('src/lib.ts')}// Later.` });
  const notes: string[] = [];
  const onEvent = (event) => event.kind === 'note' && notes.push(event.text);
  const { ok, recording } = await server.replay({ selectors: ['F01'], record: true, onEvent });
  expect([ok, recording]).toEqual([
    true,
    {
      recorded: [],
      missing: [{ family: 'F01', reason: expect.stringMatching(reason), help: expect.stringMatching(help) }],
    },
  ]);
  expect(notes).toEqual([expect.stringMatching(/^No footprint for F01: .+\n {2}help: .+$/)]);
});

test('a source with the same date as its build may be the later one', async () => {
  const server = recordable({ ...TYPED, ...starting('node dist/app.js') });
  execFileSync('bash', ['-c', `${ESBUILD} --sourcemap --sources-content=false`], { cwd: server.root, stdio: 'pipe' });
  const date = (file: string, seconds: number) => utimesSync(join(server.root, file), seconds, seconds);
  date('src/app.ts', 1000);
  for (const file of ['src/lib.ts', 'dist/app.js']) date(file, 2000);
  const { recording } = await server.replay({ selectors: ['F01'], record: true });
  expect(recording?.missing).toEqual([
    {
      family: 'F01',
      reason: 'dist/app.js was built from another version of src/lib.ts',
      help: 'build it again, as `server.build` does',
    },
  ]);
});

const STEPS = [
  'inWorker',
  'inChild',
  'inSyncChild',
  'inRecipe',
  'beforeKill',
  'beforeThrow',
  'beforeAbort',
  'beforeSuicide',
];
const PLAIN = {
  'lib.mjs': STEPS.map((name) => `export function ${name}() {\n  return '${name}';\n}\n`).join(''),
  'worker.mjs': `import { parentPort } from 'node:worker_threads';
import { inWorker } from './lib.mjs';
parentPort.postMessage(inWorker());
for (;;);`,
  'child.mjs': `import * as lib from './lib.mjs';
const answer = lib[process.argv[2]]();
if (process.send) process.send(answer), setInterval(() => {}, 1000);`,
  'app.mjs': `import express from 'express';
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import * as lib from './lib.mjs';
const app = express();
app.get('/health', (req, res) => res.json({}));
app.get('/a', async (req, res) => {
  const worker = new Worker('./worker.mjs', { env: {} });
  await once(worker, 'message');
  await worker.terminate();
  const child = fork('./child.mjs', ['inChild'], { env: {} });
  await once(child, 'message');
  child.kill('SIGKILL');
  execFileSync(process.execPath, ['child.mjs', 'inSyncChild'], { env: {} });
  res.json({});
});
app.get('/b', (req, res) => {
  const { step } = req.query;
  lib[step]();
  if (step === 'beforeThrow') setImmediate(() => null.crash);
  else if (step === 'beforeAbort') process.abort();
  else if (step === 'beforeSuicide') process.kill(process.pid, 'SIGKILL');
  else res.json({});
});
app.listen(process.env.PORT, '127.0.0.1');`,
};

test('workers, children, clients, a hard restart and crashes lose nothing', async () => {
  const crash = (step: string) => `curl -s "$FEATUREMAP_URL/b?step=${step}" || true\nfeaturemap restart`;
  const endings = ['featuremap api GET /b?step=beforeKill', 'featuremap restart --hard', ...STEPS.slice(5).map(crash)];
  const server = recordable({
    ...PLAIN,
    ...starting('ulimit -c 0; exec node app.mjs'),
    ...owning('F01', '/a', 'featuremap api GET /a\nnode child.mjs inRecipe'),
    ...owning('F02', '/b', [...endings, 'featuremap api GET /health'].join('\n')),
  });
  await server.record();
  expect(await server.ran('lib.mjs')).toEqual({ F01: STEPS.slice(0, 4).sort(), F02: STEPS.slice(4).sort() });
});

test.each([
  ['passes the environment on', '', { F02: ['beforeKill'] }, []],
  ['does not', 'env -u NODE_OPTIONS', {}, ["no recorded process ran the server's source"]],
])('an outside harness that %s', async (_, prefix, ran, reasons) => {
  const server = recordable({
    ...PLAIN,
    'app.mjs': PLAIN['app.mjs'].replace(
      /app\.listen.*/,
      "const server = app.listen(0, '127.0.0.1', () => console.log(`${process.pid} ${server.address().port}`));",
    ),
    'featuremap.yaml': JSON.stringify({
      harness: {
        launch: `${prefix} node app.mjs >"$FEATUREMAP_TMP/up" 2>&1 &\nuntil test -s "$FEATUREMAP_TMP/up"; do sleep 0.05; done\ncat "$FEATUREMAP_TMP/up" # "$@"`,
        stop: 'true',
        runVariable: 'UP',
      },
    }),
    ...owning('F02', '/b', 'curl -f "http://127.0.0.1:${UP#* }/b?step=beforeKill"\nkill -9 "${UP% *}"'),
  });
  const { statuses, recording } = await server.replay({ record: true });
  expect([statuses, recording?.missing.map(({ reason }) => reason)]).toEqual([{ 'F02.works': 'pass' }, reasons]);
  expect(await server.ran('lib.mjs')).toEqual(ran);
});

test('shards merge into the file that one run writes, and a renewal keeps what is still true', async () => {
  const server = recordable({
    ...PLAIN,
    ...starting('node app.mjs', { run: { record: true } }),
    ...owning('F01', '/a', 'featuremap api GET "/b?step=${STEP:-inChild}"'),
    ...owning('F02', '/b', 'featuremap api GET /b?step=beforeKill'),
  });
  await server.record({ record: undefined });
  const whole = server.read('.featuremap/footprints.json');

  const shards = scratchFolder();
  for (const index of [1, 2]) {
    server.write({ '.featuremap': null });
    writeFileSync(join(shards, `${index}.json`), (await server.run(['--shard', `${index}/2`])).stdout);
  }
  server.write({ '.featuremap': null });
  expect((await server.cli(['results', 'merge', join(shards, '1.json'), join(shards, '2.json')])).status).toBe(0);
  expect(server.read('.featuremap/footprints.json')).toBe(whole);

  await server.record({ selectors: ['F01'], variables: { STEP: 'inWorker' } });
  expect(await server.ran('lib.mjs')).toEqual({ F01: ['inChild', 'inWorker'], F02: ['beforeKill'] });
  server.edit('lib.mjs', "return 'inWorker'", "return 'edited'");
  await server.record({ selectors: ['F01'] });
  expect(await server.ran('lib.mjs')).toEqual({ F01: ['inChild'], F02: ['beforeKill'] });
});

test('a busy server that reports late still loses nothing to SIGTERM, and a spinning client still ends by it', async () => {
  const server = recordable({
    ...PLAIN,
    'app.mjs': PLAIN['app.mjs'].replace(
      /res\.json\(\{\}\);\s*\}\);\s*app\.listen/,
      "{\n    for (let sent = 0; sent < 3000; sent++) res.socket._write('', 'utf8', () => {});\n    lib.inChild();\n    res.json(process.pid);\n  }\n});\napp.listen",
    ),
    ...starting('exec node app.mjs'),
    ...owning(
      'F02',
      '/b',
      `kill "$(curl -f "$FEATUREMAP_URL/b?step=beforeKill")"\nfeaturemap restart
mkfifo "$FEATUREMAP_TMP/up"\nnode -e 'console.log(); for (;;);' | cat >"$FEATUREMAP_TMP/up" &
read -r <"$FEATUREMAP_TMP/up"\nkill "$(jobs -p)"\nwait`,
    ),
  });
  await server.record({ timeout: 100 });
  expect(await server.ran('lib.mjs')).toEqual({ F02: ['beforeKill', 'inChild'] });
});
