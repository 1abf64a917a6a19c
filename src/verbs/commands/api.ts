import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { connectionTrouble, send, type HttpRequest } from '../../runtime/http.js';
import { keepResponse } from '../../runtime/responses.js';
import { urlOf } from '../../runtime/run.js';
import { EnvironmentError, FeaturemapError, UsageError } from '../../support/errors.js';
import type { VerbCall } from '../call.js';
import { credentialsOf, type Credentials } from '../identity.js';
import { jsonOrText, testValue, type Mismatch } from '../../grammar/operators.js';
import { cut, failuresOf, poll, unless, type Fields, type VerbOutcome } from '../outcome.js';
import { authHeaders, authMode, givenHeaders, jarFor, pathWithQuery, requestBody, type Body } from '../request.js';
import { chunksOf, decodeText } from '../response-body.js';
import { serverSentEvents } from '../sse.js';
import { judgeTruncation, StreamLimit } from '../stream-limit.js';
import { judgeTimeline, kindReader, StopCondition } from '../timeline.js';
import { statusMatches } from '../../grammar/values.js';

const TIMEOUT_SECONDS = 60;
const MAX_CHARACTERS = 6000;
const REFUSALS = [401, 403];
const USUAL_HEADERS = ['content-type', 'location'];

interface Content {
  body: unknown;
  /** Absent for a stream of events. */
  text?: string;
  failures: Mismatch[];
}

export async function api(call: VerbCall): Promise<VerbOutcome> {
  const body = await requestBody(call);
  // While it waits for a server to come round, no answer is one more failed try.
  const attempt = (): Promise<VerbOutcome | EnvironmentError> =>
    exchangeAs(call, body).catch((error: unknown) => {
      if (error instanceof EnvironmentError) return error;
      throw error;
    });
  const isOk = (one: VerbOutcome | Error): boolean => !(one instanceof Error) && failuresOf(call, one).length === 0;
  const last = await poll(call.number('until-ok') ?? 0, attempt, isOk);
  if (last instanceof Error) throw last;
  if (last.response) keepResponse(call.run, last.response);
  return last;
}

/** Logs in again where a restart has voided the login, unless that refusal is what the call expects. */
async function exchangeAs(call: VerbCall, body: Body | undefined): Promise<VerbOutcome> {
  const credentials = await credentialsOf(call);
  const outcome = await exchange(call, body, credentials);
  const isRefused = REFUSALS.includes(outcome.answered?.status ?? 0);
  if (!credentials?.mayBeVoid || !isRefused || call.text('expect') === '401') return outcome;
  return exchange(call, body, await credentialsOf(call, { renew: true }));
}

async function exchange(call: VerbCall, body: Body | undefined, credentials?: Credentials): Promise<VerbOutcome> {
  const [given = '', typed = ''] = call.words;
  const base = urlOf(call.run);
  const method = given.toUpperCase();
  const path = pathWithQuery(typed, call.pairs('query'));
  const barePath = typed.replace(/\?.*/s, '');
  const jar = jarFor(call, credentials, barePath);
  const headers = {
    accept: call.has('sse') ? 'text/event-stream' : '*/*',
    ...(body && { 'content-type': body.type }),
    ...authHeaders(call, authMode(call)),
    ...givenHeaders(call, credentials, jar),
  };
  const request: HttpRequest = { base, method, path, headers, body: body?.bytes };
  const shown = { method, path, body: body?.shown };

  const seconds = call.number('timeout') ?? Math.max(TIMEOUT_SECONDS, call.number('duration') ?? 0);
  const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const start = performance.now();
  try {
    const response = await send(request, signal);
    const status = response.statusCode ?? 0;
    jar?.store(response.headers['set-cookie']);
    const content = await (call.has('sse') ? readEvents(call, response) : readBody(call, response));
    const ms = Math.round(performance.now() - start);
    return {
      result: { status, ms, request: shown, response: { headers: response.headers, body: content.body } },
      failures: [...judgeHead(call, response, ms), ...content.failures],
      subject: content.body,
      value: headerText(response.headers, call.text('print-header') ?? ''),
      answered: { method, path: barePath, status },
      response: { method, path: barePath, status, headers: response.headers, text: content.text },
      abridge: (result) => abridge(call, result),
    };
  } catch (error) {
    if (error instanceof FeaturemapError) throw error;
    if (signal.aborted) {
      const failures = unless(false, 'response', `within ${seconds} s`, 'a timeout');
      return { result: { request: shown }, failures, subject: undefined, abridge: (result) => abridge(call, result) };
    }
    throw new EnvironmentError(
      `${method} ${barePath} got no complete answer from ${base}: ${connectionTrouble(error)}`,
      // A replay shows the log itself, and its server is gone by the time anyone reads this.
      call.run.managed ? undefined : 'see `featuremap doctor` and `featuremap logs`',
    );
  }
}

async function readBody(call: VerbCall, response: IncomingMessage): Promise<Content> {
  const chunks: Buffer[] = [];
  for await (const chunk of chunksOf(response)) chunks.push(chunk);
  const bytes = Buffer.concat(chunks);
  keepRaw(call, bytes);
  const text = decodeText(bytes, response.headers['content-type']);
  // A page or a plain text that happens to read `1.10` is no number.
  const isText = /^text\/(?!json)/.test(response.headers['content-type'] ?? '') && !/^\s*[[{]/.test(text);
  return { body: isText ? text : jsonOrText(text), text, failures: [] };
}

async function readEvents(call: VerbCall, response: IncomingMessage): Promise<Content> {
  const stop = new StopCondition(call);
  const type = response.headers['content-type'] ?? 'none';
  if (!/^text\/event-stream/i.test(type)) {
    // A refusal is an ordinary response, and its body says why.
    const { body, text } = await readBody(call, response);
    const wrongType = unless((response.statusCode ?? 0) >= 300, 'content-type', 'text/event-stream', type);
    return { body, text, failures: [...wrongType, ...stop.failures(), ...judgeTimeline(call, []).failures] };
  }
  const kindOf = kindReader(call);
  const chunks: Buffer[] = [];
  const limit = new StreamLimit();
  async function* withinLimit(): AsyncGenerator<Buffer> {
    for await (const chunk of chunksOf(response)) {
      chunks.push(chunk);
      yield chunk;
      limit.add(chunk.length, 0);
      if (limit.reached) return;
    }
  }
  const duration = call.number('duration');
  const timer = duration === undefined ? undefined : setTimeout(() => response.destroy(), duration * 1000);
  try {
    for await (const { name, data: text } of serverSentEvents(withinLimit())) {
      const data = jsonOrText(text);
      stop.add({ kind: kindOf(data) ?? name, data });
      if (stop.met) break;
      limit.add(0);
      if (limit.reached) break;
    }
  } catch (error) {
    // Whichever side cuts a stream, the events so far are the answer.
    if (error instanceof FeaturemapError) throw error;
  } finally {
    clearTimeout(timer);
    response.destroy();
  }
  keepRaw(call, Buffer.concat(chunks));
  const { summary, events, failures } = judgeTimeline(call, stop.events);
  return {
    body: { ...summary, ...(limit.reached && { truncated: true }), frames: events },
    failures: [...judgeTruncation(call, limit.reached), ...stop.failures(), ...failures],
  };
}

function keepRaw(call: VerbCall, bytes: Buffer): void {
  const file = call.text('raw-out');
  if (file === undefined) return;
  try {
    mkdirSync(dirname(call.path(file)), { recursive: true });
    writeFileSync(call.path(file), bytes);
  } catch (error) {
    throw new UsageError(`cannot write ${file} (${(error as NodeJS.ErrnoException).code})`);
  }
}

function judgeHead(call: VerbCall, { statusCode = 0, headers }: IncomingMessage, ms: number): Mismatch[] {
  const expected = call.text('expect');
  const isExpected = expected === undefined ? statusCode < 400 : statusMatches(statusCode, expected);
  const limit = call.number('expect-max-ms') ?? Infinity;
  const printed = call.texts('print-header').map((field) => ({ field, operator: 'exists' as const }));
  return [
    ...unless(isExpected, 'status', expected ?? 'below 400', statusCode),
    ...[...call.checks('check-header'), ...printed].flatMap((check) => {
      return testValue(headerText(headers, check.field), { ...check, field: `header ${check.field}` }) ?? [];
    }),
    ...unless(ms <= limit, 'time', `at most ${limit} ms`, `${ms} ms`),
  ];
}

function headerText(headers: IncomingHttpHeaders, given: string): string | undefined {
  const name = given.toLowerCase();
  return Object.hasOwn(headers, name) ? [headers[name]].flat().join(', ') : undefined;
}

function abridge(call: VerbCall, result: Fields): Fields {
  const { request, response } = result as { request: Fields; response?: { headers: Fields; body: unknown } };
  const shorten = (body: unknown): unknown =>
    call.has('quiet') ? undefined : cut(body, call.number('max-chars') ?? MAX_CHARACTERS);
  const wanted = [...USUAL_HEADERS, ...call.checks('check-header').map(({ field }) => field.toLowerCase())];
  const headers = Object.entries(response?.headers ?? {}).filter(
    ([name]) => call.has('all-headers') || wanted.includes(name),
  );
  return {
    ...result,
    request: { ...request, body: shorten(request.body) },
    response: response && { headers: Object.fromEntries(headers), body: shorten(response.body) },
  };
}
