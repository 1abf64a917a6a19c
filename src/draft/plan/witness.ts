// Shows what a write did where no GET reads its own path: a list, or a thing that holds it, is read before and after.
import { isDeepStrictEqual } from 'node:util';
import type { Route } from '../../routes/route.js';
import { isSuccess, leavesOf, type Call, type Done } from '../call.js';
import { assertable } from '../checks.js';
import type { Binding, Requester } from './requests.js';
import { parametersOf, type Resources } from './resources.js';

const MAX_READERS = 3;
/** A made-up text has a serial, so nothing else on the server holds it. JSON writes these characters as they are. */
const MADE_UP = /^sample[\w.@-]*\d[\w.@-]*$/i;

export class Witnesses {
  /** Streams, and reads that give no answer. Each would take its whole time limit again. */
  private readonly slow = new Set<Route>();

  constructor(
    private readonly requester: Requester,
    private readonly resources: Resources,
    /** The calls that the recipes make so far. */
    private readonly history: readonly Done[],
  ) {}

  /** What the reads above a path answer now, nearest first. */
  async look(path: string, binding: Binding): Promise<Done[]> {
    const readers = this.resources.readersAbove(path).filter((reader) => !this.slow.has(reader));
    const seen: Done[] = [];
    for (const reader of readers.slice(0, MAX_READERS)) {
      const done = await this.requester.attempt(reader, binding.slice(0, parametersOf(reader.path).length), new Map());
      if (done.call.isStream) this.slow.add(reader);
      else if (isSuccess(done.answer)) seen.push(done);
    }
    return seen;
  }

  /** The nearest of those reads that the write has changed. One that gains or loses a made-up text is preferred. */
  async changeSince(seen: readonly Done[]): Promise<Done | undefined> {
    let changed: Done | undefined;
    for (const before of seen) {
      const call: Call = { ...before.call };
      const after = { call, answer: await this.requester.send(call) };
      if (!isSuccess(after.answer)) continue;
      call.shows = this.textChange(before, after);
      if (call.shows) return after;
      if (!isDeepStrictEqual(plainFacts(before), plainFacts(after))) changed ??= after;
    }
    return changed;
  }

  private textChange(before: Done, after: Done): Call['shows'] {
    const texts = this.history
      .toReversed()
      .flatMap(({ call }) => leavesOf(call.body).map(({ value }) => value))
      .filter((value): value is string => typeof value === 'string' && MADE_UP.test(value));
    const holds = ({ answer }: Done, text: string): boolean => JSON.stringify(answer.body ?? '').includes(text);
    const gained = texts.find((text) => !holds(before, text) && holds(after, text));
    if (gained !== undefined) return { operator: 'contains', text: gained };
    const lost = texts.find((text) => holds(before, text) && !holds(after, text));
    return lost === undefined ? undefined : { operator: 'not-contains', text: lost };
  }
}

/** What a recipe can assert with no text of its own: plain values, and whether each list is empty. */
function plainFacts({ answer }: Done): unknown[] {
  return assertable(answer.body).map(({ keys, value }) => [keys, Array.isArray(value) ? value.length > 0 : value]);
}
