import { nameOf } from '../repo/paths.js';
import { uniqueBy } from '../support/collections.js';
import type { UsePath } from './graph/reach.js';
import type { Sym } from './graph/symbols.js';

/** Why a family is selected. Plain JSON. */
export interface Reason {
  /**
   * `direct`: the change reaches a route that the family owns, a file that it lists, or its recipes.
   * `indirect`: a route that it only calls, or by way of a method that was matched by name alone.
   * `global`: every family.
   */
  kind: 'direct' | 'indirect' | 'global';
  /** From the change to the family's route, such as `['tax.ts RATE', 'withTax', 'POST /pets']`. */
  chain: string[];
  /** The changed file. */
  file: string;
  line?: number;
  /** What the chain does not say by itself. */
  note?: string;
  /** For a `global` reason, what would narrow it. */
  help?: string;
}

const KINDS: Reason['kind'][] = ['direct', 'indirect', 'global'];
const LONGEST_CHAIN = 6;

export function compareKinds(a: Pick<Reason, 'kind'>, b: Pick<Reason, 'kind'>): number {
  return KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind);
}

/** The first step of a chain. A registration that has no name of its own is told by its line. */
export function startOf(symbol: Sym): string {
  const { file, unit } = symbol;
  const isNameless = ['site', 'closure', 'listing'].includes(unit.kind);
  return isNameless ? `${nameOf(file.path)}:${unit.line}` : `${nameOf(file.path)} ${labelOf(symbol)}`;
}

/** What stands inside a function goes by its own name. */
export function labelOf({ unit: { name } }: Sym): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

/** Direct first, then the shortest; and for each changed thing only its best reason of a kind. */
export function rankReasons(reasons: readonly Reason[]): Reason[] {
  const ranked = reasons.toSorted((a, b) => compareKinds(a, b) || a.chain.length - b.chain.length);
  return uniqueBy(ranked, ({ kind, file, chain }) => `${kind === 'global'} ${file} ${chain[0]}`);
}

/** `tax.ts RATE -> withTax -> POST /pets -> F07`. The middle of a long chain is left out. */
export function formatReason({ kind, chain, note }: Reason, family: string): string {
  const steps = chain.length > LONGEST_CHAIN ? [...chain.slice(0, 3), '...', ...chain.slice(-2)] : chain;
  return [...steps, kind === 'global' ? 'every family' : family].join(' -> ') + (note ? ` (${note})` : '');
}

export function reasonAlong({ symbols, guessed }: UsePath, kind: Reason['kind'], end: string, note?: string): Reason {
  const [start, ...users] = symbols as [Sym, ...Sym[]];
  // A registration is told by its route, and a closure by the code around it.
  const steps = users.filter(({ unit }) => unit.kind !== 'site' && unit.kind !== 'closure').map(labelOf);
  const notes = [note, guessed && `${labelOf(guessed)} is matched by name`].filter((text) => text !== undefined);
  return {
    kind,
    chain: [startOf(start), ...steps, end],
    file: start.file.path,
    line: start.unit.line,
    ...(notes.length > 0 && { note: notes.join('; ') }),
  };
}
