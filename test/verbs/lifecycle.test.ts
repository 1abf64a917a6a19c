import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseLaunchFlags } from '../../src/grammar/launch-flags.js';
import { Background } from '../../src/runtime/background.js';
import { readRun } from '../../src/runtime/run.js';
import { CLEAN_ENV, CLI, scratchFolder } from '../support/repository.js';
import { EXAMPLE, isListening, isRunning, project, tinyServer } from './support.js';

const TINY = { start: 'node server.cjs' };

test('a restart keeps the port and the state, and can change the key and the settings', async () => {
  const { verb } = project({ server: EXAMPLE });
  const before = (await verb('launch --env MAX_QUEUES=2 --unsafe-unredacted')).json;
  await verb('api POST /queues --json {"name":"kept"}');
  expect([(await verb('restart --env A=${NOT_SET}')).exitCode, isRunning(before.pid)]).toEqual([2, true]);
  const after = (await verb('restart --hard --rotate-key --env LOG_LEVEL=silent --unsafe-unredacted')).json;
  expect([after.url, after.key === before.key, isRunning(before.pid)]).toEqual([before.url, false, false]);
  expect((await verb('api GET /queues --field items.1.name')).value).toBe('kept');
  expect((await verb('api GET /info --field maxQueues')).value).toBe('2');
  expect((await verb('api GET /info --auth previous')).json.status).toBe(401);
  expect((await verb('logs --grep /info --expect-none')).exitCode).toBe(0);
});

test('stop leaves no process, port or private folder, and keeps the evidence', async () => {
  const { verb, root } = project(
    { server: { start: 'echo starting; sleep 600 & echo $! >child; node server.cjs' } },
    tinyServer(),
  );
  const main = (await verb('launch')).json;
  const second = (await verb('launch --new')).json;
  const stub = (await verb('stub start sink')).json;
  await verb('helper start h -- sleep 600');
  await verb('exec -- sh -c', 'mkdir -p $FEATUREMAP_STATE/a/b && chmod -R a-w $FEATUREMAP_STATE/a');
  const { processes, runs } = (await verb('doctor')).json;
  const child = Number((await verb('exec --field stdout -- cat child')).value);
  const pids = [...processes.map(({ pid }: { pid: number }) => pid), second.pid, child];
  expect([runs, pids.map(isRunning)]).toEqual([[second.run], Array(5).fill(true)]);

  expect((await verb('stop')).json.stopped).toBe(true);
  expect(pids.filter(isRunning)).toEqual([]);
  expect(await Promise.all([main.url, second.url, stub.url].map(isListening))).toEqual([false, false, false]);
  expect([existsSync(main.run), readdirSync(join(root, '.featuremap'))]).toEqual([false, ['.gitignore', 'manual']]);
  expect(readdirSync(main.evidence)).toEqual([expect.stringMatching(/^server-\w+\.log$/), 'server.log']);
  expect((await verb('stop')).json).toEqual({ version: 1, ok: true, stopped: false });
  expect((await verb('api GET /')).json.error.message).toBe('no server has been launched here');
});

test('the server gets only PORT, HOME, PATH, our variables and its settings', async () => {
  const env = { KEY: '${FEATUREMAP_KEY}', MODEL: '${MODEL}', SIZE: '${SIZE:-small}', TEXT: '$${MODEL} $MODEL', N: 1 };
  const { verb } = project(
    { server: { start: 'node server.cjs "$FEATUREMAP_STATE"', env } },
    tinyServer('response.end(JSON.stringify({ ...process.env, argument: process.argv[2] }))'),
    { MODEL: 'big', GIT_DIR: '/nowhere' },
  );
  const { run, url, name, state } = (await verb('launch --no-auth')).json;
  const seen = (await verb('api GET /')).json.response.body;
  for (const fromBash of ['PWD', 'SHLVL', '_', '__CF_USER_TEXT_ENCODING']) delete seen[fromBash];
  expect(seen).toEqual({
    ...{ PORT: new URL(url).port, HOME: join(run, 'home'), PATH: process.env.PATH, argument: state },
    ...{ FEATUREMAP_RUN: run, FEATUREMAP_URL: url, FEATUREMAP_KEY: '', FEATUREMAP_NAME: name },
    ...{ FEATUREMAP_STATE: state, FEATUREMAP_TMP: join(run, 'tmp') },
    ...{ MODEL: 'big', SIZE: 'small', TEXT: '${MODEL} $MODEL', N: '1' },
  });
});

test.each([
  [
    { start: 'echo "no $FEATUREMAP_KEY"; exit 9' },
    3,
    'the server exited with 9 before it was ready; its log ends:\nno [redacted]',
  ],
  [
    { start: 'echo "Error: no module"; for n in {1..30}; do echo "    at load (a.js:$n:1)"; done; echo end; exit 1' },
    3,
    'its log ends:\nError: no module\n    at load (a.js:1:1)\n    at load (a.js:2:1)\n    ...\nend',
  ],
  [{ start: 'sleep 600', readyTimeout: 0.1 }, 3, 'the server was not ready after 0.1 s: GET / got no answer'],
  [{ ...TINY, ready: '/up', readyTimeout: 2 }, 3, 'GET /up answered 503; its log is empty'],
  [{ ...TINY, env: { A: '${NOT_SET}' } }, 2, 'the value of A needs the variable NOT_SET, which is not set'],
  [{}, 2, 'the config does not say how to start the server'],
])('a server that will not start leaves nothing: %j', async (server, exitCode, message) => {
  const { verb } = project({ server }, tinyServer('response.writeHead(503).end()'));
  const temporary = scratchFolder();
  vi.stubEnv('TMPDIR', temporary);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await verb('launch')).toMatchObject({
    exitCode,
    json: { error: { message: expect.stringContaining(message) } },
  });
  expect(readdirSync(temporary)).toEqual([]);
});

test('a port that was taken meanwhile is chosen anew', async () => {
  const start = 'test -e tried || { touch tried; echo "listen EADDRINUSE"; exit 1; }; node server.cjs';
  expect((await project({ server: { start } }, tinyServer()).verb('launch')).exitCode).toBe(0);
});

test('Ctrl-C during launch ends the server', async () => {
  const { root, read } = project({ server: { start: 'echo $$ >pid; sleep 600' } });
  const temporary = scratchFolder();
  const launch = spawn(process.execPath, [CLI, 'launch'], { cwd: root, env: { ...CLEAN_ENV, TMPDIR: temporary } });
  await vi.waitFor(() => expect(read('pid')).toMatch(/\d\n/), 30_000);
  launch.kill('SIGINT');
  expect(await once(launch, 'exit')).toEqual([3, null]);
  expect([isRunning(Number(read('pid'))), readdirSync(temporary)]).toEqual([false, []]);
});

test('a server that ignores SIGTERM is killed', async () => {
  const { verb } = project({ server: TINY }, tinyServer('process.on("SIGTERM", () => {}); response.end()'));
  const { pid } = (await verb('launch')).json;
  await verb('stop');
  expect(isRunning(pid)).toBe(false);
});

test('a second launch is refused while the first lives, and replaces it once it has died', async () => {
  const { verb } = project({ server: TINY }, tinyServer('request.url === "/die" ? process.exit() : response.end()'));
  const first = (await verb('launch')).json;
  expect((await verb('launch')).json.error.message).toBe(`a run is already active here, at ${first.url}`);
  expect((await verb('api GET /die')).exitCode).toBe(3);
  await vi.waitFor(async () => {
    expect((await verb('doctor')).json.failures).toMatchObject([{ check: 'server process' }, { check: 'health' }]);
  });
  expect([(await verb('launch')).exitCode, existsSync(first.run)]).toEqual([0, false]);
});

test("attach uses someone else's server, and never ends it", async () => {
  const owner = project(
    { server: TINY },
    tinyServer('response.end(`${request.url} ${request.headers.authorization}`)'),
  );
  const { url } = (await owner.verb('launch')).json;
  const { verb } = project({}, {}, { THEIR_KEY: 'their-key' });
  expect((await verb(`attach --url ${url} --key-env NOT_SET`)).exitCode).toBe(2);
  expect((await verb(`attach --url ${url}/v1/ --key-env THEIR_KEY`)).exitCode).toBe(0);
  expect((await verb('api GET /a --field . --check . contains their-key')).value).toBe('/v1/a Bearer [redacted]');
  expect([(await verb('restart')).exitCode, (await verb('logs')).exitCode]).toEqual([2, 2]);
  await verb('stop');
  expect(await isListening(url)).toBe(true);
});

test('a process id that has passed to another process is not signalled', async () => {
  const { verb } = project({ server: TINY }, tinyServer());
  const run = readRun((await verb('launch --field run')).value);
  const bystander = spawn('sleep', ['600'], { detached: true });
  onTestFinished(() => void bystander.kill());
  new Background(run, 'helper', 'old').write('process.json', { pid: bystander.pid, started: 'long ago' });
  await verb('stop');
  expect(isRunning(bystander.pid!)).toBe(true);
});

test('`Launch:` takes --env and --no-auth only', () => {
  expect(parseLaunchFlags(['--env', 'A=b=c', '--env=D=', '--no-auth'])).toEqual({
    env: { A: 'b=c', D: '' },
    noAuth: true,
  });
  expect(() => parseLaunchFlags(['--noauth'])).toThrow('launch has no flag --noauth');
  expect(() => parseLaunchFlags(['--new'])).toThrow('`Launch:` cannot hold --new');
});
