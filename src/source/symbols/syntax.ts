import { isRecord } from '../../support/collections.js';
import { fingerprint } from '../../support/hash.js';
import type { Call, Expression, Statement } from '../syntax/summary.js';
import { lastName, walk } from '../syntax/walk.js';
import type { OutlineRules } from './rules.js';

/** Whether evaluating it calls something, functions that it only defines aside. */
export function runsCode(value: Expression | undefined): boolean {
  let found = false;
  walk(value, ({ kind }) => {
    found ||= kind === 'call';
    return !found && kind !== 'function' && kind !== 'class';
  });
  return found;
}

/** The names that `global` and `nonlocal` leave to a scope further out. */
export function outerNamesIn(statements: readonly Statement[]): Set<string> {
  return new Set(statements.flatMap((node) => (node.kind === 'outer' ? node.names : [])));
}

/** The names that a body gives a value within an expression, as `:=` does. */
export function namesAssignedIn(body: readonly Statement[]): string[] {
  const names: string[] = [];
  walk(body, (part) => {
    const node = part as Expression;
    if (node.kind === 'assign' && node.target.kind === 'name') names.push(node.target.name);
    return node.kind !== 'function' && node.kind !== 'class';
  });
  return names;
}

/** Whether it is the result of a call, which may have been made for its effects. */
export function isCall(value: Expression | undefined): boolean {
  if (value?.kind === 'unary') return isCall(value.value);
  if (value?.kind === 'binary') return isCall(value.right);
  return value?.kind === 'conditional' ? isCall(value.then) || isCall(value.otherwise) : value?.kind === 'call';
}

/** Whether it makes an object that no other code has. */
export function isNew(value: Expression): boolean {
  if (value.kind === 'call')
    return value.new ?? /^([A-Z]|(list|dict|set|defaultdict|deque)$)/.test(lastName(value) ?? '');
  return ['literal', 'list', 'object', 'comprehension'].includes(value.kind);
}

export function isChain({ kind }: Expression): boolean {
  return kind === 'name' || kind === 'member' || kind === 'index' || kind === 'call' || kind === 'dynamicImport';
}

/** `a` for `a.b[c]`. Undefined where the chain holds a call. */
export function rootOf(node: Expression): string | undefined {
  if (node.kind === 'member' || node.kind === 'index') return rootOf(node.object);
  return node.kind === 'name' ? node.name : undefined;
}

/** `a.b.c`, as it is written. What is no name is `?`. */
export function spelling(node: Expression): string {
  if (node.kind === 'member') return `${spelling(node.object)}.${node.name}`;
  if (node.kind === 'literal') return String(node.value);
  return node.kind === 'name' ? node.name : '?';
}

/** In `a.get(...).put(...)`, the call before `put`. */
export function previousInChain({ callee }: Call): Call | undefined {
  return callee.kind === 'member' && callee.object.kind === 'call' ? callee.object : undefined;
}

const UNSEEN = ['line', 'endLine', 'exported'];
const ERASED = ['type', 'stated', 'returns', 'implements'];

/** Hashes code without the parts that became units of their own, so that adding a route leaves its surroundings equal. */
export class Hasher {
  private readonly detached = new Set<unknown>();
  private readonly masked = new Set<unknown>();
  private readonly unseen: ReadonlySet<string>;

  constructor(private readonly rules: OutlineRules) {
    this.unseen = new Set(rules.annotations === 'erased' ? [...UNSEEN, ...ERASED] : UNSEEN);
  }

  detach(node: object): void {
    this.detached.add(node);
  }

  /** Only its place still counts. */
  mask(node: object): void {
    this.masked.add(node);
  }

  isMasked(node: object): boolean {
    return this.masked.has(node);
  }

  hash(parts: unknown): string {
    const json = JSON.stringify(parts, (key, value: unknown) => {
      if (this.unseen.has(key)) return undefined;
      if (typeof value !== 'object' || value === null) return value;
      if (Array.isArray(value)) return (value as unknown[]).filter((item) => !this.isHollow(item));
      return this.masked.has(value) || this.namesModule(value) ? 0 : this.remainderOf(value);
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

  /** What counts of an import is where it leads, which the unit's references say. So a file can move. */
  private namesModule(part: object): boolean {
    const node = part as Expression;
    if (node.kind === 'dynamicImport') return node.from.kind === 'literal';
    const isPlain = node.kind === 'call' && node.args.length === 1 && node.args[0]?.kind === 'literal';
    return isPlain && this.rules.loadsModule(node.callee);
  }

  private remainderOf(node: unknown): unknown {
    if (!this.detached.has(node)) return node;
    return (node as Expression).kind === 'call' ? this.remainderOf(previousInChain(node as Call)) : undefined;
  }
}
