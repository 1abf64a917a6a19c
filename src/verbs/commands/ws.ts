import type { Background } from '../../runtime/background.js';
import { appendRecord, readRecords, urlOf } from '../../runtime/run.js';
import { EnvironmentError, UsageError } from '../../support/errors.js';
import type { VerbCall } from '../call.js';
import { jsonOrText, type Mismatch } from '../../grammar/operators.js';
import { keepLast, poll, settle, unless, type VerbOutcome } from '../outcome.js';
import { credentialsOf } from '../identity.js';
import { authHeaders, authMode, givenHeaders, jarFor, pathWithQuery } from '../request.js';
import type { CaptureStatus } from '../services/capture.js';
import type { SocketSpec, SocketState } from '../socket.js';
import { judgeTruncation } from '../stream-limit.js';
import { judgeTimeline, kindReader, StopCondition, type TimelineEvent } from '../timeline.js';
import { statusMatches } from '../../grammar/values.js';
import { existing, fresh, startService } from './named.js';

const LISTEN_SECONDS = 10;
const SEND_SECONDS = 10;
const SHOWN_FRAMES = 10;

export async function listen(call: VerbCall): Promise<VerbOutcome> {
  const { Connection } = await import('../socket.js');
  const spec = { ...(await specOf(call)), seconds: call.number('duration') ?? LISTEN_SECONDS };
  const stop = new StopCondition(call);
  const eventOf = eventReader(call);
  const connection = new Connection(spec, (text) => {
    stop.add(eventOf(text));
    if (stop.met && !call.has('expect-close')) connection.leave();
  });
  await connection.opened;
  if (call.has('expect-reject') || (stop.met && !call.has('expect-close'))) connection.leave();
  const state = await connection.ended;

  const outcome = judgeFrames(call, state, stop.events);
  const failures = [...judgeHandshake(call, spec, state), ...stop.failures(), ...(outcome.failures ?? [])];
  return { ...outcome, failures, answered: answeredBy(call, state) };
}

export async function startCapture(call: VerbCall): Promise<VerbOutcome> {
  const name = call.text('name') ?? '';
  const spec = { ...(await specOf(call)), seconds: call.number('duration') };
  const capture = fresh(call, 'capture', name);
  capture.write('spec.json', spec);
  const state = await startService<CaptureStatus>(call, capture);
  const { status, open } = state;
  return {
    result: { name, status, open },
    failures: judgeHandshake(call, spec, state),
    answered: answeredBy(call, state),
  };
}

export function readCapture(call: VerbCall): Promise<VerbOutcome> {
  const capture = existing(call, 'capture');
  const eventOf = eventReader(call);
  // The state is read first, so that a closed socket comes with all its frames.
  return settle(call, () =>
    judgeFrames(call, stateOf(capture), readRecords<string>(capture.file('events.jsonl')).map(eventOf)),
  );
}

export function stopCapture(call: VerbCall): Promise<VerbOutcome> {
  return readCapture(call).finally(() => existing(call, 'capture').end());
}

export async function sendFrame(call: VerbCall): Promise<VerbOutcome> {
  const capture = existing(call, 'capture');
  appendRecord(capture.file('outbox.jsonl'), call.words[1]);
  const place = readRecords(capture.file('outbox.jsonl')).length;
  const state = await poll(
    SEND_SECONDS,
    () => stateOf(capture),
    ({ sent, open }) => sent >= place || !open,
  );
  return { result: { name: capture.name }, failures: unless(state.sent >= place, 'socket', 'open', describe(state)) };
}

async function specOf(call: VerbCall): Promise<SocketSpec> {
  const { run } = call;
  const { auth = {} } = run.server;
  const mode = authMode(call, auth.socket);
  const key = call.text('key') ?? run.key;
  const [query, frames] = [call.pairs('query'), call.texts('send')];
  if (mode === 'query' && key !== '') query.push([auth.query ?? 'key', key]);
  if (mode === 'first-frame' && key !== '') frames.unshift(firstFrame(auth.firstFrame, key));
  // A server may refuse a void login after the handshake, too late for a second try.
  const credentials = await credentialsOf(call, { renew: call.text('expect-reject') !== '401' });
  const jar = jarFor(call, credentials, call.words[0] ?? '');
  const headers = { ...authHeaders(call, mode), ...givenHeaders(call, credentials, jar) };
  return { base: urlOf(run), path: pathWithQuery(call.words[0] ?? '', query), headers, frames };
}

function firstFrame(template: string | undefined, key: string): string {
  if (template !== undefined) return template.replaceAll('${FEATUREMAP_KEY}', () => key);
  throw new UsageError('the config does not say what the first frame looks like', 'set `server.auth.firstFrame`');
}

function eventReader(call: VerbCall): (text: string) => TimelineEvent {
  const kindOf = kindReader(call);
  return (text) => {
    const data = jsonOrText(text);
    return { kind: kindOf(data), data };
  };
}

function stateOf(capture: Background): CaptureStatus {
  const { running } = capture;
  const state = capture.read<CaptureStatus>('status.json') ?? { open: false, sent: 0 };
  return { ...state, open: state.open && running };
}

function judgeHandshake(call: VerbCall, { base }: SocketSpec, { status, error }: SocketState): Mismatch[] {
  if (status === undefined) {
    throw new EnvironmentError(
      `the socket got no answer from ${base}: ${error}`,
      'see `featuremap doctor` and `featuremap logs`',
    );
  }
  const expected = call.text('expect-reject') ?? '101';
  return unless(statusMatches(status, expected), 'handshake status', expected, status);
}

function judgeFrames(call: VerbCall, state: SocketState, all: readonly TimelineEvent[]): VerbOutcome {
  const { status, open, close, truncated } = state;
  const { summary, events, failures } = judgeTimeline(call, all);
  const code = call.number('expect-close');
  return {
    result: { status, open, close, truncated, ...summary, frames: events },
    failures: [
      ...judgeTruncation(call, truncated),
      ...unless(code === undefined || close?.code === code, 'socket', `closed with ${code}`, describe(state)),
      ...unless(open || !call.has('expect-open'), 'socket', 'open', describe(state)),
      ...failures,
    ],
    abridge: keepLast('frames', call.number('show') ?? SHOWN_FRAMES),
  };
}

function describe({ open, close }: SocketState): string {
  return open ? 'open' : close ? `closed with ${close.code}` : 'closed';
}

function answeredBy(call: VerbCall, { status = 0 }: SocketState): VerbOutcome['answered'] {
  return { method: 'WS', path: (call.words[0] ?? '').replace(/\?.*/s, ''), status };
}
