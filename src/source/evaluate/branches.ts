import { choose } from './choices.js';
import { ABSENT, tick, type Cells, type Value } from './values.js';

/** A test whose outcome is not certain. Its identity tells which branches exclude each other. */
export interface Fork {
  /** The outcome under the default settings, where that is known. */
  readonly byDefault?: boolean;
  /** The settings that cannot have their defaults on the other side. */
  readonly rulesOut?: readonly string[];
}

export type Truth = boolean | Fork;

/** One side of a fork that execution is inside of. */
export interface Guard {
  readonly fork: Fork;
  readonly side: boolean;
  readonly since: number;
  readonly outer?: Guard;
}

/** The guards that were entered after `time`: what makes a change to something of that age conditional. */
export function guardsSince(guard: Guard | undefined, time: number): Guard[] {
  const guards: Guard[] = [];
  for (let current = guard; current && current.since > time; current = current.outer) guards.push(current);
  return guards;
}

export function isNonDefault({ fork, side }: Guard): boolean {
  return fork.byDefault === !side;
}

/** The value after a fork, from the values of its sides. */
export function merge({ byDefault }: Fork, then: Value, otherwise: Value): Value {
  if (then === otherwise) return then;
  return choose(byDefault === false ? [otherwise, then] : [then, otherwise], byDefault !== undefined);
}

type Writes = Map<Cells, Map<Value, Value>>;

export interface Attempt<T> {
  result: T;
  /** What it wrote to variables and objects older than itself. These writes have been undone. */
  writes: Writes;
}

/** Runs both sides of a fork from the same state, and merges what they wrote. */
export class Branches {
  guard?: Guard;
  private journal?: { since: number; before: Writes };

  write(cells: Cells, key: Value, value: Value): void {
    if (this.journal && cells.born < this.journal.since) {
      const before = this.journal.before.get(cells) ?? new Map<Value, Value>();
      this.journal.before.set(cells, before);
      if (!before.has(key)) before.set(key, read(cells, key));
    }
    store(cells, key, value);
  }

  under<T>(guard: Guard | undefined, run: () => T): T {
    const outer = this.guard;
    this.guard = guard;
    try {
      return run();
    } finally {
      this.guard = outer;
    }
  }

  /** Runs one side, and keeps its writes. */
  inside<T>(fork: Fork, side: boolean, run: () => T): T {
    return this.under({ fork, side, since: tick(), outer: this.guard }, run);
  }

  attempt<T>(fork: Fork, side: boolean, run: () => T): Attempt<T> {
    const outer = this.journal;
    const writes: Writes = new Map();
    this.journal = { since: tick(), before: writes };
    try {
      return { result: this.inside(fork, side, run), writes };
    } finally {
      this.journal = outer;
      for (const [cells, values] of writes) {
        for (const [key, before] of values) {
          values.set(key, read(cells, key));
          store(cells, key, before);
        }
      }
    }
  }

  /** `survivor` names the only side whose writes to some cells matter, because the other has left. */
  join(fork: Fork, then: Writes, otherwise: Writes, survivor?: (cells: Cells) => boolean | undefined): void {
    for (const cells of new Set([...then.keys(), ...otherwise.keys()])) {
      const [a, b, side] = [then.get(cells), otherwise.get(cells), survivor?.(cells)];
      for (const key of new Set([...(a?.keys() ?? []), ...(b?.keys() ?? [])])) {
        const left = a?.has(key) ? a.get(key) : read(cells, key);
        const right = b?.has(key) ? b.get(key) : read(cells, key);
        this.write(cells, key, side === undefined ? merge(fork, left, right) : side ? left : right);
      }
    }
  }

  either(outcome: Truth, then: () => Value, otherwise: () => Value): Value {
    if (typeof outcome === 'boolean') return outcome ? then() : otherwise();
    const a = this.attempt(outcome, true, then);
    const b = this.attempt(outcome, false, otherwise);
    this.join(outcome, a.writes, b.writes);
    return merge(outcome, a.result, b.result);
  }

  /** `item` as it is added now to a collection of that age: possibly absent, when this is a branch. */
  conditionalItem(item: Value, born: number): Value {
    return guardsSince(this.guard, born).reduce(
      (value, { fork, side }) => (side ? merge(fork, value, ABSENT) : merge(fork, ABSENT, value)),
      item,
    );
  }
}

function read({ entries }: Cells, key: Value): Value {
  return entries.has(key) ? entries.get(key) : ABSENT;
}

function store({ entries }: Cells, key: Value, value: Value): void {
  if (value === ABSENT) entries.delete(key);
  else entries.set(key, value);
}
