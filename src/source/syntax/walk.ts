import { getOrCreate, isRecord } from '../../support/collections.js';
import type { Expression, ModuleSummary, Spread, Statement } from './summary.js';

/** Every expression of one kind within a part of a summary, nested functions included. */
export function findAll<Kind extends Expression['kind']>(node: unknown, kind: Kind): (Expression & { kind: Kind })[] {
  const found: (Expression & { kind: Kind })[] = [];
  walk(node, (current) => void (current.kind === kind && found.push(current as Expression & { kind: Kind })));
  return found;
}

const namesUsed = new WeakMap<ModuleSummary, Set<string>>();

export function usesName(summary: ModuleSummary, name: string): boolean {
  return getOrCreate(namesUsed, summary, () => new Set(findAll(summary.body, 'name').map((node) => node.name))).has(
    name,
  );
}

/** Visits every node of a part of a summary, until `visit` answers false for one and so skips what it holds. */
export function walk(root: unknown, visit: (node: Record<string, unknown>) => boolean | void): void {
  const pending = [root];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== 'object' || node === null || (isRecord(node) && visit(node) === false)) continue;
    for (const child of Object.values(node)) pending.push(child);
  }
}

/** `b` for `a.b`, `b` and `b(...)`. */
export function lastName(node: Expression): string | undefined {
  if (node.kind === 'call') return lastName(node.callee);
  return node.kind === 'name' || node.kind === 'member' ? node.name : undefined;
}

/** The lists of statements directly inside a statement. */
export function blocksOf(statement: Statement): Statement[][] {
  switch (statement.kind) {
    case 'if':
      return [statement.then, statement.otherwise];
    case 'try':
      return [statement.body, ...statement.handlers, statement.finally];
    case 'each':
    case 'loop':
    case 'block':
      return [statement.body];
    default:
      return [];
  }
}

/** The statements and all those nested in them, short of functions and classes. */
export function flatten(statements: readonly Statement[]): Statement[] {
  return statements.flatMap((statement) => [statement, ...blocksOf(statement).flatMap(flatten)]);
}

/** JSON that is equal for the same code on other lines. */
export function withoutPositions(part: unknown): string {
  return JSON.stringify(part, (key, value: unknown) => (key === 'line' || key === 'endLine' ? undefined : value));
}

export function nameIn(node: Expression): string | undefined {
  return node.kind === 'name' ? node.name : undefined;
}

/** The text of a string literal. */
export function textIn(node: Expression | Spread | undefined): string | undefined {
  return node?.kind === 'literal' && typeof node.value === 'string' ? node.value : undefined;
}
