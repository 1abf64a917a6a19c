// A stream may never end, and all that is read of it is kept for the assertions.
import type { Mismatch } from '../grammar/operators.js';
import { CHECK_FLAGS } from '../grammar/flags.js';
import type { VerbCall } from './call.js';
import { unless } from './outcome.js';

const MAX_EVENTS = 100_000;
const MAX_MIB = 16;

/** Assertions that a later event could have broken. */
const NEED_THE_WHOLE = ['expect-none', 'expect-no-kind', 'expect-frames', 'expect-open', ...CHECK_FLAGS];

export class StreamLimit {
  private events = 0;
  private size = 0;

  add(size: number, events = 1): void {
    this.size += size;
    this.events += events;
  }

  get reached(): boolean {
    return this.events >= MAX_EVENTS || this.size >= MAX_MIB * 2 ** 20;
  }
}

export function judgeTruncation(call: VerbCall, truncated: boolean | undefined): Mismatch[] {
  const holds = !truncated || !call.has(...NEED_THE_WHOLE);
  return unless(holds, 'stream', `fewer than ${MAX_EVENTS} events and ${MAX_MIB} MiB`, 'more, which was not read');
}
