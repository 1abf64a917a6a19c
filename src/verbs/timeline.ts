import { groupBy } from '../support/collections.js';
import type { VerbCall } from './call.js';
import { fieldAt } from '../grammar/fields.js';
import { holds, testCheck, textOf, type Mismatch } from '../grammar/operators.js';
import { unless } from './outcome.js';
import { parseAlternatives, parseSelector, type Selector } from '../grammar/selectors.js';

const SHOWN_KINDS = 20;

/** A socket's frame, a server-sent event or a stub's request. */
export interface TimelineEvent {
  kind?: string;
  data: unknown;
}

export interface Timeline {
  /** Of the events that pass the filters, like the rest. */
  summary: { count: number; kinds: Record<string, number> };
  events: unknown[];
  failures: Mismatch[];
}

/** Reads an event's kind from the field that the call or the config names. */
export function kindReader(call: VerbCall): (data: unknown) => string | undefined {
  const field = call.text('kind-field') ?? call.findRun()?.server.kindField ?? 'kind';
  return (data) => {
    const kind = fieldAt(data, field);
    return kind == null ? undefined : textOf(kind);
  };
}

/** Applies the filters, then every timeline assertion of the call. */
export function judgeTimeline(call: VerbCall, all: readonly TimelineEvent[]): Timeline {
  const kinds = call.text('kinds')?.split(/\s*,\s*/);
  const text = call.text('contains');
  const events = all
    .filter(({ kind = '' }) => kinds?.includes(kind) ?? true)
    .filter(({ data }) => text === undefined || holdsText(data, text));

  const seen = describe(events);
  const amountOf = (selector: string): number => events.filter(matcher(parseSelector(selector))).length;
  const failures = [
    ...call.texts('expect-kind').flatMap((one) => unless(amountOf(one) > 0, one, 'to occur', `not among ${seen}`)),
    ...call
      .texts('expect-no-kind')
      .flatMap((one) => unless(amountOf(one) === 0, one, 'not to occur', times(amountOf(one)))),
    ...call.texts('expect-any').flatMap((any) => {
      const occurs = parseAlternatives(any).some((selector) => events.some(matcher(selector)));
      return unless(occurs, any, 'one to occur', `none among ${seen}`);
    }),
    ...call.uses('expect-at-least').flatMap(([least, one = '']) => {
      return unless(amountOf(one) >= Number(least), one, `at least ${times(Number(least))}`, times(amountOf(one)));
    }),
    ...call.uses('expect-before').flatMap(([a = '', b = '']) => judgeOrder(events, a, b)),
    ...judgeCount(call, 'events', events.length, seen),
  ];
  const byKind = groupBy(events, ({ kind }) => kind);
  const counts = [...byKind].flatMap(([kind, group]) => (kind === undefined ? [] : [[kind, group.length] as const]));
  const summary = { count: events.length, kinds: Object.fromEntries(counts) };
  return { summary, events: events.map(({ data }) => data), failures };
}

/** `--expect-min`, `--expect-none` and `--expect-frames`. */
export function judgeCount(call: VerbCall, what: string, amount: number, seen: string): Mismatch[] {
  const [least = 0, exact] = [call.number('expect-min'), call.number('expect-frames')];
  return [
    ...unless(amount >= least, what, `at least ${least}`, seen),
    ...unless(exact === undefined || amount === exact, what, `exactly ${exact}`, seen),
    ...unless(amount === 0 || !call.has('expect-none'), what, 'none', seen),
  ];
}

/** When to stop reading a live stream: `--until-kind`, `--until` and `--count`, all of which must be met. */
export class StopCondition {
  readonly events: TimelineEvent[] = [];
  private readonly awaited: Selector;
  private readonly amount: number | undefined;
  private arrived = false;

  constructor(private readonly call: VerbCall) {
    this.amount = call.number('count');
    this.awaited = [
      ...call.texts('until-kind').flatMap(parseSelector),
      ...call.pairs('until').map(([field, value]) => ({ field, operator: 'eq' as const, value })),
    ];
  }

  add(event: TimelineEvent): void {
    this.events.push(event);
    this.arrived ||= matcher(this.awaited)(event);
  }

  get met(): boolean {
    if (this.awaited.length === 0) return this.events.length >= (this.amount ?? Infinity);
    return this.arrived && this.events.length >= (this.amount ?? 0);
  }

  failures(): Mismatch[] {
    const { call, events, amount = 0 } = this;
    const awaited = [...call.texts('until-kind'), ...call.texts('until')].join(' && ');
    return [
      ...unless(awaited === '' || this.arrived, awaited, 'to arrive', `not among ${describe(events)}`),
      ...unless(events.length >= amount, 'events', `${amount} to arrive`, describe(events)),
    ];
  }
}

function matcher(selector: Selector): (event: TimelineEvent) => boolean {
  return ({ kind, data }) =>
    selector.every((clause) => (typeof clause === 'string' ? clause === kind : !testCheck(data, clause)));
}

function judgeOrder(events: readonly TimelineEvent[], a: string, b: string): Mismatch[] {
  const [first, second] = [a, b].map((one) => events.findIndex(matcher(parseSelector(one)))) as [number, number];
  const absent = first === -1 ? a : second === -1 ? b : undefined;
  const actual = absent ? `no ${absent} among ${describe(events)}` : `at places ${first + 1} and ${second + 1}`;
  return unless(absent === undefined && first < second, a, `before ${b}`, actual);
}

/** Text with quotes or line breaks is found whether it is typed as it reads or as JSON spells it. */
function holdsText(data: unknown, text: string): boolean {
  return [text, JSON.stringify(text).slice(1, -1)].some((form) => holds(textOf(data), 'contains', form));
}

/** `3 events (hello, job.queued, job.running)`. */
function describe(events: readonly TimelineEvent[]): string {
  const kinds = events.slice(0, SHOWN_KINDS).map(({ kind }) => kind ?? 'no kind');
  if (events.length > SHOWN_KINDS) kinds.push('...');
  return events.length === 0
    ? '0 events'
    : `${events.length} event${events.length > 1 ? 's' : ''} (${kinds.join(', ')})`;
}

function times(amount: number): string {
  return amount === 1 ? 'once' : `${amount} times`;
}
