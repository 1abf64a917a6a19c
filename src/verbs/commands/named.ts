// What helpers, stubs and captures share: they have a name, and live in the background until the run ends.
import { Background, endingOf, type BackgroundKind } from '../../runtime/background.js';
import { ownCommand } from '../../runtime/environment.js';
import { matchingLines } from '../../runtime/log-file.js';
import { EnvironmentError, UsageError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import type { VerbCall } from '../call.js';
import { compilePattern } from '../../grammar/operators.js';
import { keepLast, poll, settle, type VerbOutcome } from '../outcome.js';
import { judgeCount } from '../timeline.js';
import { SERVICE_WORD } from '../../grammar/words.js';

const TAIL_LINES = 50;
const SERVICE_SECONDS = 60;

/** The one that the call's first word names. */
export function existing(call: VerbCall, kind: BackgroundKind): Background {
  const [name = ''] = call.words;
  const found = new Background(call.run, kind, name);
  if (found.exists) return found;
  const others = Background.all(call.run).flatMap((each) => (each.kind === kind ? each.name : []));
  throw new UsageError(
    `there is no ${kind} named ${name}`,
    others.length > 0 ? `this run has ${others.join(', ')}` : 'start it first',
  );
}

/** A name is free again once its process has ended. */
export function fresh(call: VerbCall, kind: BackgroundKind, name: string): Background {
  const background = new Background(call.run, kind, name);
  if (background.running)
    throw new UsageError(`the ${kind} ${name} is already running`, 'stop it, or pick another name');
  background.forget();
  return background;
}

/** Starts one of our own services, and returns the first status that it writes. */
export async function startService<Status>(call: VerbCall, service: Background): Promise<Status> {
  const { run, kind, name } = service;
  const child = await service.start([...ownCommand(), SERVICE_WORD, run.dir, kind, name], call.surroundings);
  const look = () => ({ ending: endingOf(child), status: service.read<Status>('status.json') });
  const { ending, status } = await poll(SERVICE_SECONDS, look, (seen) => Boolean(seen.ending ?? seen.status));
  if (status) return status;
  await service.end();
  throw service.failure(`the ${kind} ${name} ${ending ?? 'did not start in time'}`);
}

/** Asserts on what a process has printed. */
export function readLines(call: VerbCall, source: Background): Promise<VerbOutcome> {
  const pattern = compilePattern(call.text('grep') ?? '');
  return settle(call, () => {
    const { running } = source;
    const { total, first, lines } = matchingLines(source.file('output'), pattern);
    if (total > lines.length && call.has('check', 'field') && !asksOnlyForCount(call)) {
      throw new EnvironmentError(`${total} lines are too many to check one by one`, 'narrow them with --grep');
    }
    const seen = count(total, 'line') + (first === undefined ? '' : `, the first: ${first}`);
    return {
      result: { running, count: total, lines },
      failures: judgeCount(call, call.has('grep') ? `lines that match ${call.text('grep')}` : 'lines', total, seen),
      abridge: keepLast('lines', call.number('tail') ?? TAIL_LINES),
    };
  });
}

function asksOnlyForCount(call: VerbCall): boolean {
  const fields = [...call.checks('check').map(({ field }) => field), ...call.texts('field')];
  return fields.every((field) => field === 'count' || field === 'running');
}
