import { getOrCreate } from '../../support/collections.js';
import type { Expression, ModuleSummary } from './summary.js';

/** Every expression of one kind within a part of a summary, nested functions included. */
export function findAll<Kind extends Expression['kind']>(node: unknown, kind: Kind): (Expression & { kind: Kind })[] {
  const found: (Expression & { kind: Kind })[] = [];
  const pending = [node];
  while (pending.length > 0) {
    const current = pending.pop();
    if (typeof current !== 'object' || current === null) continue;
    if ((current as { kind?: string }).kind === kind) found.push(current as Expression & { kind: Kind });
    for (const child of Object.values(current)) pending.push(child);
  }
  return found;
}

const namesUsed = new WeakMap<ModuleSummary, Set<string>>();

export function usesName(summary: ModuleSummary, name: string): boolean {
  return getOrCreate(namesUsed, summary, () => new Set(findAll(summary.body, 'name').map((node) => node.name))).has(
    name,
  );
}
