import { merge, type Fork, type Truth } from './branches.js';
import type { Machine } from './machine.js';
import { Scope } from './scope.js';
import type { Cells, Value } from './values.js';

/** Weakest first. */
const EXITS = [undefined, 'continue', 'break', 'return', 'throw'] as const;

/** How a statement ended. */
export interface Completion {
  exit?: (typeof EXITS)[number];
  /** Whether it left by `exit`: certainly, certainly not, or on one side of a fork. */
  taken: boolean | { fork: Fork; side: boolean };
  value?: Value;
}

export const NORMAL: Completion = { taken: false };

/** Runs the sides of a test, and says how they ended together. */
export function runEither(
  machine: Machine,
  outcome: Truth,
  scope: Scope,
  then: () => Completion,
  otherwise: () => Completion,
): Completion {
  if (typeof outcome === 'boolean') {
    const completion = outcome ? then() : otherwise();
    // A real server starts, so a check that certainly throws rests on something that we did not see.
    return completion.exit === 'throw' ? NORMAL : completion;
  }
  const { branches } = machine;
  const a = branches.attempt(outcome, true, then);
  const b = branches.attempt(outcome, false, otherwise);
  const survivor = (cells: Cells): boolean | undefined => {
    const isLocal = cells instanceof Scope && cells.home === scope.home;
    const [goneA, goneB] = [a, b].map(
      ({ result }) => result.exit === 'throw' || (isLocal && result.exit === 'return' && result.taken === true),
    );
    return goneA === goneB ? undefined : goneB;
  };
  branches.join(outcome, a.writes, b.writes, survivor);
  return combine(outcome, a.result, b.result);
}

function combine(fork: Fork, a: Completion, b: Completion): Completion {
  // A side that throws is no way for the server to start.
  if (a.exit === 'throw') return b;
  if (b.exit === 'throw') return a;
  const exit = EXITS.indexOf(a.exit) > EXITS.indexOf(b.exit) ? a.exit : b.exit;
  if (exit === undefined) return NORMAL;
  const [then, otherwise] = [a, b].map((side) => (side.exit === exit ? side : NORMAL)) as [Completion, Completion];
  const [byThen, byOtherwise] = [takenByDefault(then), takenByDefault(otherwise)];
  const byDefault =
    fork.byDefault === undefined
      ? byThen === byOtherwise
        ? byThen
        : undefined
      : fork.byDefault
        ? byThen
        : byOtherwise;

  const value =
    then === NORMAL ? otherwise.value : otherwise === NORMAL ? then.value : merge(fork, then.value, otherwise.value);
  if (typeof then.taken !== 'boolean' || typeof otherwise.taken !== 'boolean')
    return { exit, value, taken: { fork: { byDefault }, side: true } };
  return { exit, value, taken: then.taken === otherwise.taken || { fork, side: then.taken } };
}

function takenByDefault({ taken }: Completion): boolean | undefined {
  if (typeof taken === 'boolean') return taken;
  return taken.fork.byDefault === undefined ? undefined : taken.fork.byDefault === taken.side;
}

/** Runs what follows a statement that may have left. */
export function runAfter(machine: Machine, completion: Completion, scope: Scope, rest: () => Completion): Completion {
  const { taken } = completion;
  if (typeof taken === 'boolean') return taken ? completion : rest();
  const left = (): Completion => ({ ...completion, taken: true });
  return runEither(machine, taken.fork, scope, taken.side ? left : rest, taken.side ? rest : left);
}
