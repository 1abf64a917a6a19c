import { randomUUID } from 'node:crypto';
import type { Background } from '../../runtime/background.js';
import { readRecords } from '../../runtime/run.js';
import { UsageError } from '../../support/errors.js';
import type { VerbCall } from '../call.js';
import { jsonOrText } from '../../grammar/operators.js';
import { keepLast, settle, type VerbOutcome } from '../outcome.js';
import { parseReply } from '../../grammar/replies.js';
import type { StubRequest, StubScript, StubStatus } from '../services/stub.js';
import { judgeTruncation } from '../stream-limit.js';
import { judgeTimeline, kindReader } from '../timeline.js';
import { existing, fresh, startService } from './named.js';

const SHOWN_REQUESTS = 10;

export async function startStub(call: VerbCall): Promise<VerbOutcome> {
  const [name = ''] = call.words;
  const script = scriptOf(call);
  const stub = fresh(call, 'stub', name);
  stub.write('script.json', script);
  return { result: { name, ...(await startService<StubStatus>(call, stub)) } };
}

export function scriptStub(call: VerbCall): VerbOutcome {
  const stub = existing(call, 'stub');
  if (!stub.running) throw new UsageError(`the stub ${stub.name} has been stopped`, 'start it again');
  const script = scriptOf(call);
  stub.write('script.json', script);
  return { result: { name: stub.name, replies: script.replies.length } };
}

export function readStub(call: VerbCall): Promise<VerbOutcome> {
  const stub = existing(call, 'stub');
  return settle(call, () => judgeRequests(call, stub));
}

export function stopStub(call: VerbCall): Promise<VerbOutcome> {
  return readStub(call).finally(() => existing(call, 'stub').end());
}

function judgeRequests(call: VerbCall, stub: Background): VerbOutcome {
  const kindOf = kindReader(call);
  const requests = readRecords<StubRequest>(stub.file('events.jsonl')).map((request) => {
    const data = { ...request, body: jsonOrText(request.text) };
    const kind = kindOf(data.body) ?? kindOf(data) ?? data.method;
    return { kind, data: { kind, ...data } };
  });
  const { summary, events, failures } = judgeTimeline(call, requests);
  const status = stub.read<StubStatus>('status.json');
  return {
    result: { name: stub.name, ...status, ...summary, requests: events },
    failures: [...judgeTruncation(call, status?.truncated), ...failures],
    abridge: keepLast('requests', call.number('show') ?? SHOWN_REQUESTS),
  };
}

function scriptOf(call: VerbCall): StubScript {
  const file = call.text('replies');
  const replies = file === undefined ? call.texts('reply') : jsonOrText(new TextDecoder().decode(call.readFile(file)));
  if (!Array.isArray(replies)) throw new UsageError(`${file} is not a JSON list of replies`);
  return { id: randomUUID(), replies: replies.map(parseReply) };
}
