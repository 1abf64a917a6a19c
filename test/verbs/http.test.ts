// Forms, encodings, cookies and streams, as their standards have them.
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { project } from './support.js';

async function attachedTo(listener: RequestListener, files = {}) {
  const server = createServer((request, response) =>
    request.url === '/' ? response.end() : listener(request, response),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { verb } = project({}, files);
  await verb(`attach --url http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  return { verb, server };
}

test('parts have the type, name and order that curl would give them', async () => {
  const { verb } = await attachedTo(
    async (request, response) => {
      const boundary = request.headers['content-type']!.split('multipart/form-data; boundary=')[1]!;
      const parts = (await buffer(request)).toString().split(`--${boundary}`).slice(1, -1);
      response.end(
        JSON.stringify(
          parts.map((part) =>
            part
              .replace(/Content-\w+: |form-data; /g, '')
              .trim()
              .replace(/(\r\n)+/g, ' | '),
          ),
        ),
      );
    },
    { 'dot.png': 'P', blob: 'B' },
  );
  const parts = async (flags: string) => JSON.parse((await verb(`api POST /up --field . ${flags}`)).value);
  expect(await parts('--file f=dot.png --form a=@b --file g=blob --file h=blob;type=text/csv;filename=a"b')).toEqual([
    'name="f"; filename="dot.png" | image/png | P',
    'name="a" | @b',
    'name="g"; filename="blob" | application/octet-stream | B',
    'name="h"; filename="a%22b" | text/csv | B',
  ]);
  expect(await parts('-F a=1;2 -F j={};type=application/json -F t=<blob --part u=@dot.png')).toEqual([
    'name="a" | 1;2',
    'name="j" | application/json | {}',
    'name="t" | B',
    'name="u"; filename="dot.png" | image/png | P',
  ]);
});

const TEXT = Buffer.from('café');
test.each([
  [{ 'content-type': 'text/plain; charset=iso-8859-1' }, Buffer.from('café', 'latin1')],
  [{ 'content-type': 'text/plain;Charset="UTF-16LE"' }, Buffer.from('café', 'utf16le')],
  [{ 'content-type': 'text/plain; charset=binary' }, TEXT],
  [{ 'content-encoding': 'deflate' }, deflateRawSync(TEXT)],
  [{ 'content-encoding': 'deflate' }, deflateSync(TEXT)],
  [{ 'content-encoding': 'GZIP, br' }, brotliCompressSync(gzipSync(TEXT))],
])('a body with %j is read', async (headers, bytes) => {
  const { verb } = await attachedTo((_, response) => response.writeHead(200, headers).end(bytes));
  expect((await verb('api GET /text --field .')).value).toBe('café');
  expect((await verb('api HEAD /text')).exitCode).toBe(0);
});

test.each([
  ['a=1; Path=relative', '/shop/cart', 'a=1'],
  ['a=1; Path=relative', '/other', ''],
  ['a=1; Max-Age=soon; Expires=Thu, 01 Jan 1970 00:00:00 GMT', '/shop/cart', ''],
  ['a=1; Max-Age=1e-9', '/shop/cart', 'a=1'],
  ['a=1; Max-Age=-1', '/shop/cart', ''],
  ['a=1; Max-Age=99999999999999999999', '/shop/cart', 'a=1'],
  ['a=1; Domain=example.com', '/shop/cart', ''],
  ['a=1; Domain=127.0.0.1', '/shop/cart', 'a=1'],
  ['a=1; Secure; SameSite=None', '/shop/cart', 'a=1'],
])('after the cookie `%s`, %s gets "%s"', async (cookie, path, sent) => {
  const { verb } = await attachedTo(({ headers }, response) =>
    response.setHeader('set-cookie', cookie).end(headers.cookie),
  );
  await verb('api GET /shop/login --jar j');
  expect((await verb(`api GET ${path} --jar j --field .`)).value).toBe(sent);
});

test('an endless stream is cut, and then cannot show that something stays away', async () => {
  const event = 'x'.repeat(2 ** 18);
  const { verb, server } = await attachedTo((_, response) => {
    const send = () => response.write(`data: ${event}\n\n`, (error) => error ?? send());
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    send();
  });
  new WebSocketServer({ server }).on('connection', function send(socket) {
    socket.send(event, (error) => error ?? setImmediate(() => send.call(this, socket)));
  });
  expect((await verb('api GET /events --sse --expect-kind message --field truncated')).value).toBe('true');
  for (const call of ['api GET /events --sse', 'ws listen /socket --show 0']) {
    expect((await verb(`${call} --expect-no-kind error`)).stderr).toBe(
      'failed stream: expected fewer than 100000 events and 16 MiB, got more, which was not read\n',
    );
  }
});
