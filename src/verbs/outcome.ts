import { setTimeout as sleep } from 'node:timers/promises';
import type { SeenResponse } from '../contract/responses.js';
import type { Exchange } from '../runtime/exchanges.js';
import type { VerbCall } from './call.js';
import { fieldAt } from '../grammar/fields.js';
import { CHECK_FLAGS } from '../grammar/flags.js';
import { shellQuote } from '../support/text.js';
import { testCheck, testItems, textOf, type Mismatch } from '../grammar/operators.js';

const FIRST_POLL_MS = 10;
const LONGEST_POLL_MS = 250;

export type Fields = Record<string, unknown>;

/** What a verb found. Nothing in it is redacted or cut yet, so assertions see the truth. */
export interface VerbOutcome {
  result: Fields;
  /** Of the verb's own assertions; `failuresOf` adds the common ones. */
  failures?: Mismatch[];
  /** What `--check` and `--field` look at. Default: the result. */
  subject?: unknown;
  /** The one value to print, where a flag other than `--field` asks for it. */
  value?: unknown;
  answered?: Exchange['answered'];
  /** As it came, for `run --validate`. */
  response?: SeenResponse;
  /** Shortens the result for printing. It gets the redacted one, since a cut may split a secret. */
  abridge?: (result: Fields) => Fields;
}

export type Verb = (call: VerbCall) => VerbOutcome | Promise<VerbOutcome>;
export type VerbLoader = (name: string) => Verb | Promise<Verb>;

export function failuresOf(call: VerbCall, outcome: VerbOutcome): Mismatch[] {
  const subject = subjectOf(outcome);
  const own = [
    ...(outcome.failures ?? []),
    ...call.checks('check').flatMap((one) => testCheck(subject, one) ?? []),
    ...call.checks('check-some').flatMap((one) => testItems(subject, one, 'some') ?? []),
    ...call.checks('check-every').flatMap((one) => testItems(subject, one, 'every') ?? []),
  ];
  if (own.length > 0) return own;
  const wanted = [...call.texts('field'), ...call.pairs('capture').map(([, field]) => field)];
  return wanted.flatMap((field) => testCheck(subject, { field, operator: 'exists' }) ?? []);
}

/** What the caller asked for in place of the result: one value, or shell assignments. `hide` redacts. */
export function chosenText(call: VerbCall, outcome: VerbOutcome, hide: (value: unknown) => unknown): string {
  const textAt = (field?: string): string =>
    textOf(hide(field === undefined ? outcome.value : fieldAt(subjectOf(outcome), field)));
  if (!call.has('capture')) return textAt(call.text('field'));
  return call
    .pairs('capture')
    .map(([variable, field]) => `${variable}=${shellQuote(textAt(field))}`)
    .join('\n');
}

function subjectOf(outcome: VerbOutcome): unknown {
  return 'subject' in outcome ? outcome.subject : outcome.result;
}

/** The failure, unless the assertion holds. */
export function unless(holds: boolean, check: string, expected: string, actual: string | number): Mismatch[] {
  return holds ? [] : [{ check, expected, actual: String(actual) }];
}

/** Repeats `attempt` until `isFinal` accepts its result or the time is up, and returns the last result. */
export async function poll<T>(
  seconds: number,
  attempt: () => T | Promise<T>,
  isFinal: (result: T) => boolean,
): Promise<T> {
  const start = performance.now();
  for (;;) {
    const result = await attempt();
    const elapsed = performance.now() - start;
    if (isFinal(result) || elapsed >= seconds * 1000) return result;
    await sleep(Math.min(FIRST_POLL_MS + elapsed / 20, LONGEST_POLL_MS, seconds * 1000 - elapsed));
  }
}

/** Assertions that time can only break, and those that it can bring about. */
const ABSENCES = ['expect-none', 'expect-no-kind', 'expect-open'];
const ARRIVALS = ['kind', 'any', 'at-least', 'before', 'min', 'frames', 'close'].map((name) => `expect-${name}`);

/** Carries out `--wait`: until the assertions hold or, where all of them say that something stays away, until one fails. */
export function settle(call: VerbCall, attempt: () => VerbOutcome): Promise<VerbOutcome> {
  const watching = call.has(...ABSENCES) && !call.has(...ARRIVALS, ...CHECK_FLAGS);
  return poll(call.number('wait') ?? 0, attempt, (outcome) => {
    const failed = failuresOf(call, outcome).length > 0;
    return watching ? failed : !failed;
  });
}

/** The value itself if it is short enough, else the start of its text. */
export function cut(value: unknown, limit: number): unknown {
  const text = value === undefined ? '' : textOf(value);
  return text.length <= limit ? value : `${text.slice(0, limit)}... (${text.length - limit} more characters)`;
}

/** Prints only the last items of a list. */
export function keepLast(key: string, amount: number): VerbOutcome['abridge'] {
  return (result) => ({ ...result, [key]: amount === 0 ? [] : (result[key] as unknown[]).slice(-amount) });
}
