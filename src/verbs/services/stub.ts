import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Background } from '../../runtime/background.js';
import { appendRecord } from '../../runtime/run.js';
import { jsonOrText, textOf } from '../../grammar/operators.js';
import type { Reply } from '../../grammar/replies.js';
import { decodeText } from '../response-body.js';
import { StreamLimit } from '../stream-limit.js';

export interface StubScript {
  /** A new script starts from its first reply. */
  id: string;
  replies: Reply[];
}

export interface StubStatus {
  url: string;
  port: number;
  /** It got more requests than it records. */
  truncated?: true;
}

export interface StubRequest {
  method: string;
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  /** The body as it was sent. */
  text: string;
}

/** Records each request, then answers it with the script's next reply. */
export async function serveStub(stub: Background): Promise<void> {
  let played = { script: '', replies: 0 };
  const nextReply = (): Reply => {
    const { id, replies } = stub.read<StubScript>('script.json') as StubScript;
    played = { script: id, replies: played.script === id ? played.replies + 1 : 1 };
    return replies[played.replies - 1] ?? replies.at(-1) ?? { body: {} };
  };
  const limit = new StreamLimit();
  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const described = await describe(request);
    if (!limit.reached) appendRecord(stub.file('events.jsonl'), described);
    else stub.write('status.json', { ...stub.read<StubStatus>('status.json'), truncated: true });
    limit.add(described.text.length);
    await play(nextReply(), response);
  };

  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  stub.write('status.json', { url: `http://127.0.0.1:${port}`, port } satisfies StubStatus);
}

async function describe(request: IncomingMessage): Promise<StubRequest> {
  const { method = '', url = '', headers } = request;
  const [, path = '', search] = /^([^?]*)(.*)$/.exec(url) ?? [];
  return {
    method,
    path,
    query: Object.fromEntries(new URLSearchParams(search)),
    headers,
    text: decodeText(await buffer(request), headers['content-type']),
  };
}

async function play(reply: Reply, response: ServerResponse): Promise<void> {
  const { status = 200, headers = {}, body, events, delay = 0, interval = 0, end } = reply;
  if (delay > 0) await sleep(delay * 1000);
  response.statusCode = status;
  if (events) response.setHeader('content-type', 'text/event-stream');
  else if (body !== undefined)
    response.setHeader('content-type', isJson(body) ? 'application/json' : 'text/plain; charset=utf-8');
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);

  const content = body === undefined ? '' : textOf(body);
  if (!events && !end) return void response.end(content);
  for (const [index, part] of [...(events ?? []).map(eventText), content].filter(Boolean).entries()) {
    if (index > 0 && interval > 0) await sleep(interval * 1000);
    await new Promise((resolve) => response.write(part, resolve));
  }
  if (end === 'reset') response.destroy();
  else if (end !== 'hang') response.end();
}

function isJson(body: unknown): boolean {
  return typeof body !== 'string' || jsonOrText(body) !== body;
}

/** Text that opens with a field of the protocol is sent as it is, so that a reply can name its events. */
function eventText(event: unknown): string {
  const text = textOf(event);
  return `${/^(event|data|id):/.test(text) ? text : text.replace(/^/gm, 'data: ')}\n\n`;
}
