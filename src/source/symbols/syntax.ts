import { isRecord } from '../../support/collections.js';
import { fingerprint } from '../../support/hash.js';
import type { Call, Expression } from '../syntax/summary.js';
import { walk } from '../syntax/walk.js';

/** Whether evaluating it calls something, functions that it only defines aside. */
export function runsCode(value: Expression | undefined): boolean {
  let found = false;
  walk(value, ({ kind }) => {
    found ||= kind === 'call';
    return !found && kind !== 'function' && kind !== 'class';
  });
  return found;
}

/** Whether it is the result of a call, which may have been made for its effects. */
export function isCall(value: Expression | undefined): boolean {
  if (value?.kind === 'unary') return isCall(value.value);
  if (value?.kind === 'binary') return isCall(value.right);
  return value?.kind === 'conditional' ? isCall(value.then) || isCall(value.otherwise) : value?.kind === 'call';
}

/** In `a.get(...).put(...)`, the call before `put`. */
export function previousInChain({ callee }: Call): Call | undefined {
  return callee.kind === 'member' && callee.object.kind === 'call' ? callee.object : undefined;
}

/** Hashes code without the parts that became units of their own, so that adding a route leaves its surroundings equal. */
export class Hasher {
  private readonly detached = new Set<unknown>();

  detach(node: object): void {
    this.detached.add(node);
  }

  hash(parts: unknown): string {
    const json = JSON.stringify(parts, (key, value: unknown) => {
      if (key === 'line' || key === 'endLine' || key === 'exported') return undefined;
      return Array.isArray(value) ? value.filter((item) => !this.isHollow(item)) : this.remainderOf(value);
    });
    return fingerprint(json).slice(0, 12);
  }

  /** Whether nothing is left of it. */
  isHollow(node: unknown): boolean {
    if (!isRecord(node)) return false;
    if (node.kind === 'expression' || (node.kind === 'unary' && node.operator === 'await'))
      return this.isHollow(node.value);
    return this.remainderOf(node) === undefined;
  }

  private remainderOf(node: unknown): unknown {
    if (!this.detached.has(node)) return node;
    return (node as Expression).kind === 'call' ? this.remainderOf(previousInChain(node as Call)) : undefined;
  }
}
