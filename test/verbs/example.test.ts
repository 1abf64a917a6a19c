// The verbs against the real example server, which all tests here share.
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { exchangeMark, readExchanges } from '../../src/runtime/exchanges.js';
import { readRun, type Run } from '../../src/runtime/run.js';
import { featuremap, PROJECT_ROOT } from '../support/repository.js';
import { EXAMPLE, isRunning, verbsIn } from './support.js';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'featuremap-test-')));
const verb = verbsIn(root);
let run: Run;

beforeAll(async () => {
  writeFileSync(join(root, 'featuremap.yaml'), JSON.stringify({ server: EXAMPLE }));
  run = readRun((await verb('launch --field run')).value);
});

afterAll(async () => {
  await verb('stop');
  rmSync(root, { recursive: true });
});

const submit = async (task: object) => (await verb('api POST /jobs --field id --json', JSON.stringify({ task }))).value;

describe('api', () => {
  test('prints one object, and records the exchange', async () => {
    const mark = exchangeMark(run);
    const { exitCode, json, stderr } = await verb('api put /labels/a?x=1 -q y=2 --json', '{"color": "#AA0000"}');
    expect({ exitCode, stderr, json }).toEqual({
      exitCode: 0,
      stderr: '',
      json: {
        version: 1,
        ok: true,
        status: 200,
        ms: expect.any(Number),
        request: { method: 'PUT', path: '/labels/a?x=1&y=2', body: { color: '#AA0000' } },
        response: {
          headers: { 'content-type': 'application/json; charset=utf-8' },
          body: { name: 'a', color: '#aa0000' },
        },
      },
    });
    expect(readExchanges(run, mark)).toMatchObject([
      { exitCode: 0, answered: { method: 'PUT', path: '/labels/a', status: 200 }, output: { status: 200 } },
    ]);
  });

  test('reports every failed assertion, with the expected and the actual value', async () => {
    const { exitCode, json, stderr } = await verb(
      'api GET /info --expect 201,4xx --check name eq other --check nope exists --check-header Content-Type contains xml',
    );
    expect([exitCode, json.ok, json.failures.length]).toEqual([1, false, 4]);
    expect(stderr.split('\n')).toEqual([
      'failed status: expected 201,4xx, got 200',
      'failed header Content-Type: expected contains xml, got "application/json; charset=utf-8"',
      'failed name: expected eq other, got "job-server"',
      'failed nope: expected exists, got nothing',
      '',
    ]);
  });

  test.each([
    ['GET /info --field maxQueues', 0, '10\n'],
    ['GET /info --field=name', 0, 'job-server\n'],
    ['GET /health --field .', 0, '{"status":"ok"}\n'],
    ['GET /secrets --print-header Cache-Control', 0, 'no-store\n'],
    ['GET /info --field nope', 1, ''],
    ['GET /info --print-header nope', 1, ''],
    ['GET /nope --field message', 1, ''],
    ['GET /info --auth none --expect 401 --field error', 0, 'Unauthorized\n'],
    ['GET /info --auth bad --expect 401 --field statusCode', 0, '401\n'],
    ['GET /info --auth bearer --expect 401 --field statusCode', 0, '401\n'],
    ['GET /info --auth previous --field name', 2, ''],
    ['POST /jobs --json { --expect 400 --field statusCode', 0, '400\n'],
    ['POST /jobs --json-file nope.json --field id', 2, ''],
    ['GET /info --expct 200 --field name', 2, ''],
  ])('%s', async (words, exitCode, stdout) => {
    expect(await verb(`api ${words}`)).toMatchObject({ exitCode, stdout });
  });

  test('cuts or omits bodies only in what it prints', async () => {
    const mark = exchangeMark(run);
    const short = await verb('api GET /health --max-chars 5 --check status eq ok');
    expect(short.json.response.body).toBe('{"sta... (10 more characters)');
    expect((await verb('api GET /health --quiet')).json.response).not.toHaveProperty('body');
    const whole = { output: { response: { body: { status: 'ok' } } } };
    expect(readExchanges(run, mark)).toMatchObject([whole, whole]);
  });

  test('polls until a background job is done, and saves the evidence', async () => {
    const id = await submit({ type: 'sleep', ms: 150 });
    expect((await verb(`api GET /jobs/${id} --until-ok 20 --check output eq awake --save F01.a/done`)).exitCode).toBe(
      0,
    );
    expect(JSON.parse(readFileSync(join(run.evidence, 'F01.a/done.json'), 'utf8'))).toMatchObject({
      version: 1,
      args: expect.arrayContaining([`/jobs/${id}`]),
      response: { body: { status: 'succeeded' } },
    });
    expect((await verb(`api GET /jobs/${id} --until-ok 0.1 --check status eq failed`)).exitCode).toBe(1);
  });

  test('the binary reads its input, takes --run anywhere, and finds the run from any folder', () => {
    const input = '\ufeff{"color": "#000000"}\r\n';
    const put = featuremap(['api', 'PUT', '/labels/b', '--stdin', '--field', 'name'], {
      cwd: join(root, '.featuremap'),
      input,
    });
    expect(put).toMatchObject({ status: 0, stdout: 'b\n', stderr: '' });
    expect(featuremap(['--run', run.dir, 'api', 'GET', '/nope'], { cwd: tmpdir() })).toMatchObject({
      status: 1,
      stderr: 'failed status: expected below 400, got 404\n',
    });
  });
});

describe('streams', () => {
  test('server-sent events stop at the awaited one, or fail at the timeout', async () => {
    const id = await submit({ type: 'echo' });
    const stream = `api GET /events/stream -q after=0 --sse --contains ${id}`;
    const { json } = await verb(`${stream} --until-kind job.succeeded --until subject=${id}`);
    expect(json.response.body.kinds).toEqual({ 'job.queued': 1, 'job.running': 1, 'job.succeeded': 1 });
    const late = await verb('api GET /events/stream --sse --until-kind never --duration 0.2');
    expect(late.stderr).toBe('failed never: expected to arrive, got not among 1 event (hello)\n');
    expect((await verb('api GET /info --sse --expect-none')).json.failures).toMatchObject([{ check: 'content-type' }]);
  });

  test.each([
    ['--send ping --until-kind pong --expect-open --expect-frames 2', ''],
    ['--send x --expect-close 1003', ''],
    ['--auth bad --expect-reject 4xx', ''],
    ['--key wrong', 'failed handshake status: expected 101, got 401\n'],
    ['--expect-reject 401', 'failed handshake status: expected 401, got 101\n'],
    ['--send x --expect-open', 'failed socket: expected open, got closed with 1003\n'],
    ['--duration 0.1 --expect-close 1000', 'failed socket: expected closed with 1000, got open\n'],
    ['--duration 0.3 --count 2', 'failed events: expected 2 to arrive, got 1 event (hello)\n'],
  ])('ws listen %s', async (words, stderr) => {
    expect(await verb(`ws listen /events/socket ${words}`)).toMatchObject({ exitCode: stderr ? 1 : 0, stderr });
  });

  test('a capture spans other calls, and can be read after it stops', async () => {
    expect((await verb('ws start /events/socket --name live')).json).toMatchObject({ ok: true, status: 101 });
    expect((await verb('ws start /events/socket --name live')).exitCode).toBe(2);
    const id = await submit({ type: 'fail' });
    expect((await verb('ws send live ping')).exitCode).toBe(0);
    const read = await verb(
      'ws stop live --wait 20 --expect-kind pong --expect-before job.running job.failed --show 0',
    );
    expect(read.json).toMatchObject({ ok: true, open: true, count: 5, frames: [] });
    expect((await verb(`ws read live --contains ${id} --field count`)).value).toBe('3');
    expect((await verb('ws send live ping')).stderr).toBe('failed socket: expected open, got closed\n');
    expect((await verb('ws read life')).json.error).toEqual({
      message: 'there is no capture named life',
      help: 'this run has live',
    });
    expect((await verb('ws start /events/socket --name live --auth none')).exitCode).toBe(1);
  });

  test('a stub plays a model provider: replies, errors and hangs, judged in order', async () => {
    const url = (await verb('stub start model --reply 200:first --reply 503 --reply hang --field url')).value;
    const endings = [];
    for (const text of ['read', 'write', 'finish']) {
      const id = await submit({ type: 'request', url: `${url}/v1?a=1`, text });
      const { json } = await verb(
        `api GET /jobs/${id} --until-ok 20 --check status matches ed$ --check status ne queued`,
      );
      endings.push(json.response.body.output ?? json.response.body.error);
    }
    expect(endings).toEqual(['first', 'The service answered 503', expect.stringContaining('timeout')]);
    const read = await verb(
      'stub read model --show 1 --expect-before',
      'body.text eq read',
      'request && body.text eq write',
    );
    expect(read.json).toMatchObject({
      ok: true,
      kinds: { request: 3 },
      requests: [{ method: 'POST', path: '/v1', query: { a: '1' }, body: { text: 'finish' } }],
    });
  });

  test('--wait watches an absence for the whole time', async () => {
    const url = (await verb('stub start quiet --field url')).value;
    const watching = verb('stub read quiet --expect-none --wait 20');
    await submit({ type: 'request', url });
    expect((await watching).stderr).toBe('failed events: expected none, got 1 event (request)\n');
  });
});

describe('programs', () => {
  test('exec gives a client the address and the key', async () => {
    const { json } = await verb(
      'exec --check json.name eq job-server -- node',
      join(PROJECT_ROOT, 'example/clients/info.mjs'),
    );
    expect(json).toMatchObject({ ok: true, exitCode: 0, stderr: '' });
    const own = await verb('exec --env A=${FEATUREMAP_URL}/x --expect-exit 7 -- sh -c', 'echo $A; echo no >&2; exit 7');
    expect(own.json).toMatchObject({ ok: true, stdout: `${run.url}/x`, stderr: 'no' });
    expect((await verb('exec -- false')).stderr).toBe('failed exit code: expected 0, got 1\n');
    expect((await verb('exec -- ./no-such-program')).exitCode).toBe(3);
  });

  test.each([
    ['', 'sleep 600 & echo $!', 0],
    [' --timeout 0.5', 'sleep 600 & echo $!; wait', 1],
  ])('exec%s ends what the client leaves running', async (flags, script, exitCode) => {
    const ended = await verb(`exec${flags} -- sh -c`, script);
    expect(ended.exitCode).toBe(exitCode);
    expect(ended.json.stdout).toMatch(/^\d+$/);
    expect(isRunning(Number(ended.json.stdout))).toBe(false);
  });

  test('a helper runs until it is stopped, and one that never gets ready is an error', async () => {
    const { json } = await verb('helper start h --ready ^up -- sh -c', 'echo one; echo up; sleep 600');
    expect(isRunning(json.pid)).toBe(true);
    expect((await verb('helper stop h --tail 1')).json).toEqual({
      version: 1,
      ok: true,
      running: true,
      count: 2,
      lines: ['up'],
    });
    expect(isRunning(json.pid)).toBe(false);
    expect(await verb('helper start h --ready ^up -- sh -c', 'echo broken; exit 4')).toMatchObject({
      exitCode: 3,
      stderr: 'error the helper h exited with 4 without printing ^up; its log ends:\nbroken\n',
    });
  });
});
