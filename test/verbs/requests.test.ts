// What goes over the wire, seen from a stub or from a small server.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serverSentEvents } from '../../src/verbs/sse.js';
import type { Files } from '../support/repository.js';
import { project, tinyServer, verbsIn } from './support.js';

/** `client` is attached to a stub; `script` sets its replies, and `last` is the request that it got last. */
async function againstStub(files: Files = {}) {
  const { verb, root } = project({ server: { start: 'node server.cjs' } }, { ...tinyServer(), ...files });
  await verb('launch');
  const url = (await verb('stub start peer --field url')).value;
  const client = verbsIn(root, { FEATUREMAP_RUN: (await verb(`attach --new --url ${url} --field run`)).value });
  return {
    root,
    verb,
    client,
    script: (...replies: object[]) =>
      verb('stub script peer', ...replies.flatMap((one) => ['--reply', JSON.stringify(one)])),
    last: async () => (await verb('stub read peer')).json.requests.at(-1),
  };
}

test('paths, queries, headers, forms and files are sent as typed', async () => {
  const { client, last } = await againstStub({ 'a.txt': 'file text' });
  await client(
    'api GET',
    '/%2e%2e/../a b/é',
    '-q',
    'k=a&b=c d',
    '--json',
    '{"a": 1}',
    '--header',
    'X-A: 1',
    '--header',
    'x-a:2',
  );
  expect(await last()).toMatchObject({
    kind: 'GET',
    path: '/%2e%2e/../a%20b/%C3%A9',
    query: { k: 'a&b=c d' },
    headers: { 'x-a': '1, 2', 'content-type': 'application/json' },
    text: '{"a": 1}',
  });
  await client('api POST / --form a=1&2 --form a=é');
  expect((await last()).text).toBe('a=1%262&a=%C3%A9');
  await client('api POST / --form a=1 --file f=a.txt');
  const { text, headers } = await last();
  const form = await new Response(text, { headers }).formData();
  const file = form.get('f') as File;
  expect([form.get('a'), file.name, await file.text()]).toEqual(['1', 'a.txt', 'file text']);
  expect((await client('api GET / --cookie', 'a\nb')).json.error.message).toBe(
    'the header cookie holds a control character',
  );
});

test('a jar keeps cookies by path until they expire', async () => {
  const { client, script, last } = await againstStub();
  const cookies = ['a=1; Path=/', 'b=2; HttpOnly', 'a=; path=/; Max-Age=0'];
  await script(...cookies.map((cookie) => ({ headers: { 'set-cookie': cookie } })), {});
  const sent = [];
  for (const path of ['/login', '/admin/login', '/admin/x', '/admin/x', '/administrator']) {
    await client(`api GET ${path} --jar user`);
    sent.push((await last()).headers.cookie);
  }
  expect(sent).toEqual([undefined, 'a=1', 'b=2; a=1', 'b=2', undefined]);
});

test('redirects, slow answers, hangs and resets each end as they should', async () => {
  const { client, script, root } = await againstStub();
  await script(
    { status: 307, headers: { location: '/b' } },
    { delay: 0.05 },
    { end: 'hang' },
    { end: 'reset' },
    { end: 'reset' },
    { body: 'é' },
  );
  expect((await client('api GET /a --expect 3xx --print-header location')).value).toBe('/b');
  expect((await client('api GET / --expect-max-ms 10')).json.failures).toMatchObject([{ check: 'time' }]);
  expect(await client('api GET / --timeout 0.2')).toMatchObject({
    exitCode: 1,
    stderr: 'failed response: expected within 0.2 s, got a timeout\n',
  });
  expect((await client('api GET /')).exitCode).toBe(3);
  expect((await client('api GET / --until-ok 20 --raw-out out/body --field .')).value).toBe('é');
  expect(readFileSync(join(root, 'out/body'), 'utf8')).toBe('é');
});

test('a stub streams events from a file, and their kind falls back to the event name', async () => {
  const replies = [{ events: [{ kind: 'a' }, 'event: b\ndata: {}', 'two\nlines'], interval: 0.01, end: 'hang' }];
  const { client, verb } = await againstStub({ 'replies.json': `\ufeff${JSON.stringify(replies)}` });
  await verb('stub script peer --replies replies.json');
  expect((await client('api POST / --sse --count 3')).json.response.body).toEqual({
    count: 3,
    kinds: { a: 1, b: 1, message: 1 },
    frames: [{ kind: 'a' }, {}, 'two\nlines'],
  });
});

test('a compressed body is decoded, also where there is none', async () => {
  const handler =
    'response.writeHead(200, { "content-encoding": "gzip" }).end(require("zlib").gzipSync("{\\"a\\": 1}"))';
  const { verb } = project({ server: { start: 'node server.cjs' } }, tinyServer(handler));
  await verb('launch');
  expect([(await verb('api GET / --field a')).value, (await verb('api HEAD /')).exitCode]).toEqual(['1', 0]);
});

test('a socket carries the key where the config says, and kinds come from its field', async () => {
  const source = `
    const { WebSocketServer } = require(${JSON.stringify(createRequire(import.meta.url).resolve('ws'))});
    new WebSocketServer({ host: '127.0.0.1', port: process.env.PORT }).on('connection', (socket, { url, headers }) => {
      socket.send(JSON.stringify({ type: 'opened', url, auth: headers.authorization, protocol: socket.protocol || undefined }));
      socket.on('message', (data) => socket.send(String(data)));
    });`;
  const auth = {
    prefix: 'Token ',
    socket: 'first-frame',
    query: 't',
    firstFrame: '{"type": "auth", "key": "${FEATUREMAP_KEY}"}',
  };
  const { verb } = project({ server: { start: 'node server.cjs', kindField: 'type', auth } }, { 'server.cjs': source });
  await verb('launch');
  const frames = async (words: string) => (await verb(`ws listen ${words}`)).json.frames;
  expect(await frames('/a/../b --until-kind auth')).toEqual([
    { type: 'opened', url: '/a/../b' },
    { type: 'auth', key: '[redacted]' },
  ]);
  expect(await frames('/ --auth query --count 1')).toEqual([{ type: 'opened', url: '/?t=[redacted]' }]);
  expect(await frames('/ --auth header --count 1 --header Sec-WebSocket-Protocol:v1,v2')).toEqual([
    { type: 'opened', url: '/', auth: 'Token [redacted]', protocol: 'v1' },
  ]);
});

test('server-sent events read the same wherever the chunks end', async () => {
  const bytes = Buffer.from('\ufeff: note\r\nevent: a\r\ndata:é\r\ndata:  b\r\n\r\ndata\r\rid: 1\n\ndata: cut');
  for (let at = 1; at < bytes.length; at++) {
    const events = [];
    const chunks = (async function* () {
      yield* [bytes.subarray(0, at), bytes.subarray(at)];
    })();
    for await (const event of serverSentEvents(chunks)) events.push(event);
    expect(events).toEqual([
      { name: 'a', data: 'é\n b' },
      { name: 'message', data: '' },
    ]);
  }
});
