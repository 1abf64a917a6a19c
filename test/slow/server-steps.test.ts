import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseLsof } from '../../src/runtime/listeners.js';
import { project as byHand } from '../verbs/support.js';
import { family, isRunning, project, TINY_SERVER } from '../replay/support.js';

const log = (text: string) => `echo "${text}" >> "\${LOG:-log}"`;
const STEPS = {
  services: {
    db: { start: `${log('service')}; echo $$ > db.pid; exec ${TINY_SERVER}`, ready: ': </dev/tcp/127.0.0.1/$PORT' },
  },
  server: {
    build: log('build'),
    before: log('before $FEATUREMAP_NAME $DATABASE'),
    start: `${log('start $FEATUREMAP_NAME')}; exec ${TINY_SERVER}`,
    after: `: </dev/tcp/127.0.0.1/$FEATUREMAP_PORT_DB; ${log('after $FEATUREMAP_NAME')}`,
    env: { DATABASE: 'at-${FEATUREMAP_PORT_DB}' },
  },
};
const withServer = (server: object, services: object = STEPS.services) => ({
  'featuremap.yaml': JSON.stringify({ services, server: { ...STEPS.server, ...server } }),
});

/** The log's lines, with each server's name as a letter. */
function stepsIn(text: string) {
  const names = [...new Set(text.match(/featuremap_[\da-f]{12}/g))];
  const lettered = text.replace(/featuremap_\w+/g, (name) => 'ABCD'.charAt(names.indexOf(name)));
  return lettered
    .replace(/at-\d+/g, 'at-PORT')
    .trim()
    .split('\n');
}

test('the build and services run once a run; before and after once a server, however its family ends', async () => {
  const repo = project({
    ...withServer({}),
    ...family('F01', [
      { id: 'one', code: `featuremap restart\n${log('recipe $FEATUREMAP_NAME at-$FEATUREMAP_PORT_DB')}` },
    ]),
    ...family('F02', [{ id: 'one', code: 'featuremap launch --new\nfalse' }]),
  });
  const run = await repo.replay({}, { DATABASE: 'of-the-user' });
  expect([run.statuses, run.errors]).toEqual([{ 'F01.one': 'pass', 'F02.one': 'fail' }, []]);
  expect(stepsIn(repo.read('log'))).toEqual([
    ...['build', 'service', 'before A at-PORT', 'start A', 'start A', 'recipe A at-PORT', 'after A'],
    ...['before B at-PORT', 'start B', 'before C at-PORT', 'start C', 'after C', 'after B'],
  ]);
  expect([isRunning(repo.read('db.pid')), repo.leftovers()]).toEqual([false, []]);
});

test('launch and stop go through the same steps, and a port is spare once', async () => {
  const { verb, read } = byHand(STEPS);
  const { servicePorts } = (await verb('launch')).json;
  const ports = [(await verb('port --field port')).value, (await verb('port --field port')).value];
  expect(new Set([...ports, servicePorts.FEATUREMAP_PORT_DB].filter(Number)).size).toBe(3);
  expect((await verb('stop')).exitCode).toBe(0);
  expect(stepsIn(read('log'))).toEqual(['build', 'service', 'before A at-PORT', 'start A', 'after A']);
  expect(isRunning(read('db.pid'))).toBe(false);
});

test.each([
  [withServer({ build: 'echo no compiler; false; true' }), '`server.build` exited with 1; its log ends:\nno compiler'],
  [
    withServer({}, { db: { start: 'echo no disk; exit 4' } }),
    'the service db exited with 4 before it was ready; its log ends:\nno disk\nhelp: check `services.db.start`',
  ],
  [
    withServer({}, { db: { start: 'sleep 600', ready: 'echo not yet; false', readyTimeout: 1 } }),
    'the service db was not ready after 1 s: `ready` exited with 1 (not yet); its log is empty\nhelp: it must listen on 127.0.0.1:$PORT; check `services.db.ready`, or raise `services.db.readyTimeout`',
  ],
])('what fails before any server is named once, with its output: %#', async (files, message) => {
  const repo = project({
    ...files,
    ...family('F01', [{ id: 'a', code: ':' }]),
    ...family('F02', [{ id: 'a', code: ':' }]),
  });
  const run = await repo.replay({ jobs: 2, keepGoing: true });
  expect([run.ok, run.errors, run.summary.skipped]).toEqual([false, [{ family: 'F01', message }], 2]);
  expect(repo.leftovers()).toEqual([]);
});

test('after runs when before fails, and its own failure fails the run', async () => {
  const recipes = family('F01', [{ id: 'a', code: ':' }]);
  const after = 'echo in use; exit 5';
  const unclean = { family: 'F01', message: '`server.after` exited with 5; its log ends:\nin use', step: 'after' };
  const late = await project({ ...withServer({ after, before: ':', env: {} }, {}), ...recipes }).replay();
  expect([late.ok, late.statuses, late.errors]).toEqual([false, { 'F01.a': 'pass' }, [unclean]]);
  const early = await project({ ...withServer({ after, before: 'exit 6', env: {} }, {}), ...recipes }).replay();
  expect(early.errors).toEqual([
    { family: 'F01', message: '`server.before` exited with 6; its log is empty' },
    unclean,
  ]);
});

test('--against builds the other commit, with services of its own', async () => {
  const server = { build: `cp source built; ${log('build')}`, env: { LOG: '${LOG}' } };
  const repo = project({
    ...withServer(server),
    source: 'old',
    ...family('F01', [{ id: 'a', code: 'grep old built' }]),
  });
  repo.write({ source: 'new' });
  const run = await repo.replay({ against: 'HEAD' }, { LOG: join(repo.root, 'log') });
  expect(run.results).toMatchObject([{ status: 'fail', verdict: 'regression' }]);
  expect(stepsIn(repo.read('log'))).toEqual(
    ['A', 'B'].flatMap((name) => ['build', 'service', `before ${name} `, `start ${name}`, `after ${name}`]),
  );
});

test('a command that fails while its child lives is not waited for', async () => {
  const { json } = await byHand({ server: { start: 'sleep 100 & exit 1' } }).verb('launch');
  expect(json.error.message).toBe('the server exited with 1 before it was ready; its log is empty');
});

test('a server that ignores $PORT is told so', async () => {
  const start = TINY_SERVER.replace('process.env.PORT', '0');
  const { json } = await byHand({ server: { start, readyTimeout: 3 } }).verb('launch');
  expect(json.error.message).toMatch(/^the server ignores \$PORT: it listens on port \d+, and not on \d+;/);
});

test("a stranger that answers on the server's port is not taken for the server", async () => {
  const start = `test -e port || { echo $PORT > next; mv next port; sleep 600; }; exec ${TINY_SERVER}`;
  const { verb, read, root } = byHand({ server: { start } });
  const launched = verb('launch');
  await vi.waitUntil(() => existsSync(join(root, 'port')), { timeout: 30_000 });
  const stranger = createServer((_, response) => response.end('stranger')).listen(Number(read('port')), '127.0.0.1');
  onTestFinished(() => void stranger.close());
  await once(stranger, 'listening');
  expect((await launched).exitCode).toBe(0);
  expect((await verb('api GET /')).json.response.body).toEqual({});
});

test("lsof's listing is read where there is no /proc", () => {
  expect(parseLsof('p41\ncnode\nf20\nn127.0.0.1:8000\nf21\nn[::1]:9229\np7\ncnginx\nf6\nn*:80\nf7\nn*:80\n')).toEqual([
    { pid: 41, program: 'node', port: 8000, reachable: true },
    { pid: 41, program: 'node', port: 9229, reachable: false },
    { pid: 7, program: 'nginx', port: 80, reachable: true },
  ]);
});
