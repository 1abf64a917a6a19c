import type { Named } from './names.js';
import type { Sym } from './symbols.js';

/** What a term may stand for. */
export type Value =
  | Named
  /** An object of one of our classes or interfaces. One that is `partial` may have only some of the members. */
  | { kind: 'instance' | 'super'; type: Sym; partial?: true }
  /** An object of a package's class. */
  | { kind: 'foreign'; name: string }
  | { kind: 'text'; text: string }
  /** A package's object from which no member or call leads to an object of ours. */
  | { kind: 'sealed' }
  /** `computed` is a member, by a computed name, of an object whose class is not known. */
  | { kind: 'builtin' | 'unknown' | 'computed' };

export const NOT_KNOWN: Value[] = [{ kind: 'unknown' }];
export const SEALED: Value[] = [{ kind: 'sealed' }];

const VARIABLES = new Set(['value', 'property', 'field', 'provider']);
const CODE = new Set(['function', 'method', 'closure', 'site']);

export function isVariable({ unit }: Sym): boolean {
  return VARIABLES.has(unit.kind);
}

export function isFunction({ unit }: Sym): boolean {
  return CODE.has(unit.kind);
}

export function symbolsAmong(values: readonly Value[]): Sym[] {
  return values.flatMap((value) => (value.kind === 'symbol' ? value.symbol : []));
}

export function distinct(values: Value[]): Value[] {
  const identityOf = (value: Value): unknown => {
    if ('symbol' in value) return value.symbol;
    if ('type' in value) return value.kind === 'instance' && !value.partial ? value.type.unit : value;
    return value.kind === 'unknown' || value.kind === 'builtin' ? value.kind : value;
  };
  return [...new Map(values.map((value) => [identityOf(value), value])).values()];
}
