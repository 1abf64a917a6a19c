import { nameOf } from '../repo/paths.js';
import { routeKey } from '../routes/route.js';
import type { Outline } from '../source/symbols/model.js';
import { stepsOf } from '../source/symbols/terms.js';
import { getOrCreate, groupBy, unique } from '../support/collections.js';
import type { SymbolGraph } from './graph/graph.js';
import { reloaded } from './graph/load-order.js';
import { isDeclaredOnLoad } from './graph/loading.js';
import { movedNames } from './graph/surface.js';
import type { FileSymbols, Sym } from './graph/symbols.js';
import { weighed } from './weights.js';

export interface ChangedSymbols {
  /** Of the earlier graph: those that are gone, or that may have done something which they do no more. */
  removed: Sym[];
  /** Of the later graph: new, edited, moved past another where order matters, or with a name that leads elsewhere. */
  changed: Sym[];
  /** Of the later graph: those whose users should be replayed, although start-up does with them what it did. */
  confined: Sym[];
}

/** The symbols of two versions, side by side. */
export interface Comparison extends ChangedSymbols {
  /** For each of `changed` that was edited, what it was. */
  edits: Map<Sym, Sym>;
  /** The same symbol in the earlier version, edited or not. */
  earlierOf(symbol: Sym): Sym | undefined;
}

export function changedSymbols(before: SymbolGraph, after: SymbolGraph): ChangedSymbols {
  const comparison = compare(before, after);
  comparison.changed = unique([
    ...comparison.changed,
    ...reloaded(before, after, (symbol) => comparison.earlierOf(symbol)),
  ]);
  return weighed(comparison, before, after);
}

/** Whether two versions of a file that the server does not load differ in more than comments, types and formatting. */
export function differInMeaning(before: Outline | undefined, after: Outline | undefined): boolean {
  const meaning = ({ units = [], exports = [], stars = [], brokenAt }: Partial<Outline> = {}): string => {
    const types = new Set(units.filter(({ kind }) => kind === 'type').map(({ name }) => name));
    const code = units.filter(({ kind }) => kind !== 'type').map(({ name, hash, refs }) => [name, hash, refs]);
    return JSON.stringify([code, exports.filter(([, term]) => !types.has(term)).toSorted(), stars, brokenAt]);
  };
  return meaning(before) !== meaning(after);
}

function compare(before: SymbolGraph, after: SymbolGraph): Comparison {
  const moves = movedFiles(before, after);
  const earlierFiles = new Map([...before.files].map(([path, file]) => [moves.get(path) ?? path, file]));
  const [oldKey, newKey] = [keysIn(before), keysIn(after)];
  const moved = movedNames(before.allSources, after.allSources);
  const twins = new Map<Sym, Sym>();
  const earlierOf = (symbol: Sym): Sym | undefined => {
    const old = earlierFiles.get(symbol.file.path);
    return isSame(old, symbol.file) ? old?.symbols[symbol.id - (symbol.file.symbols[0]?.id ?? 0)] : twins.get(symbol);
  };
  const result: Comparison = { removed: [], changed: [], confined: [], edits: new Map(), earlierOf };

  for (const path of unique([...earlierFiles.keys(), ...after.files.keys()])) {
    const [old, now] = [earlierFiles.get(path), after.files.get(path)];
    if (isSame(old, now)) {
      const isRebound = (symbol: Sym): boolean =>
        (!moved || moved.mentionedIn(symbol.unit.refs) || after.uses(symbol).isOpen) &&
        before.bindingsOf(earlierOf(symbol) ?? symbol, moves) !== after.bindingsOf(symbol);
      if (!moved?.isEmpty) result.changed.push(...codeIn(now).filter(isRebound));
      continue;
    }
    const unmatched = groupBy(
      codeIn(old),
      (symbol) => `${oldKey(symbol)} ${symbol.unit.hash} ${before.bindingsOf(symbol, moves)}`,
    );
    const [kept, others]: [Sym[], Sym[]] = [[], []];
    for (const symbol of codeIn(now)) {
      const earlier = unmatched.get(`${newKey(symbol)} ${symbol.unit.hash} ${after.bindingsOf(symbol)}`)?.shift();
      if (earlier) twins.set(symbol, earlier);
      (earlier ? kept : others).push(symbol);
    }
    result.changed.push(...others, ...reordered(kept, twins), ...kept.filter((symbol) => isNowTooEarly(symbol, twins)));
    if (old?.path !== path) result.confined.push(...kept);
    // An edited declaration is traced in the later graph. Hooks and statements have no name to find them by.
    const successors = groupBy(others, newKey);
    for (const symbol of [...unmatched.values()].flat()) {
      const successor = isNameless(symbol) ? undefined : successors.get(oldKey(symbol))?.shift();
      if (successor) result.edits.set(successor, symbol);
      else result.removed.push(symbol);
    }
  }
  for (const [symbol, earlier] of result.edits) twins.set(symbol, earlier);
  return result;
}

function isSame(old: FileSymbols | undefined, now: FileSymbols | undefined): boolean {
  return old?.path === now?.path && old?.source.version === now?.source.version;
}

function codeIn(file: FileSymbols | undefined): Sym[] {
  return file?.symbols.filter(({ unit }) => unit.kind !== 'type') ?? [];
}

function isNameless({ unit }: Sym): boolean {
  return unit.kind === 'effect' || unit.kind === 'site' || unit.kind === 'listing';
}

/** For each file that is gone, the new one that has most of its code. */
function movedFiles(before: SymbolGraph, after: SymbolGraph): Map<string, string> {
  const added = [...after.files.values()].filter(({ path }) => !before.files.has(path));
  const moves = new Map<string, string>();
  for (const old of before.files.values()) {
    if (after.files.has(old.path)) continue;
    const code = new Set(old.symbols.map(({ unit }) => `${unit.name} ${unit.hash}`));
    const likeness = ({ path, symbols }: FileSymbols): number =>
      symbols.filter(({ unit }) => code.has(`${unit.name} ${unit.hash}`)).length /
        Math.max(1, code.size, symbols.length) +
      (nameOf(path) === nameOf(old.path) ? 0.25 : 0);
    const [best] = added.sort((a, b) => likeness(b) - likeness(a));
    if (best && likeness(best) >= 0.5) moves.set(old.path, added.shift()?.path ?? '');
  }
  return moves;
}

/** A site is the same in two versions only if it serves the same route, and a closure if it has the same place. */
function keysIn(graph: SymbolGraph): (symbol: Sym) => string {
  const routes = new Map<Sym, string[]>();
  for (const route of graph.table.routes) {
    for (const symbol of graph.codeOf(route)) getOrCreate(routes, symbol, () => []).push(routeKey(route));
  }
  const keyOf = (symbol: Sym): string => {
    const { kind, name, within, hash } = symbol.unit;
    if (kind === 'site') return `site ${routes.get(symbol)?.[0] ?? ''}`;
    if (kind === 'effect') return `${name} ${hash}`;
    const around = kind === 'closure' ? symbol.file.symbols[within ?? -1] : undefined;
    if (!around) return name;
    const siblings = symbol.file.symbols.filter(({ unit }) => unit.within === within && unit.name === name);
    return `${keyOf(around)} ${name} ${siblings.indexOf(symbol)}`;
  };
  return keyOf;
}

/**
 * The symbols that changed places with another. Routes match, and hooks, statements and fields go, in order, and the
 * last declaration of a name wins. The order of an object's properties shows to those who use it whole.
 */
function reordered(kept: readonly Sym[], twins: ReadonlyMap<Sym, Sym>): Sym[] {
  const sequenceOf = ({ unit, owner }: Sym): unknown => {
    if (unit.kind === 'effect' || unit.sites !== undefined) return undefined;
    if (owner && (unit.kind === 'field' ? !unit.injected : owner.unit.kind === 'object')) return owner;
    return unit.id === undefined && !['listing', 'provider'].includes(unit.kind) ? unit.name : unit;
  };
  const moved = [...groupBy(kept, sequenceOf).values()].flatMap((symbols) => {
    const places = symbols.map((symbol) => twins.get(symbol)?.id ?? 0);
    const isOutOfOrder = (place: number, index: number): boolean =>
      places.some((other, position) => (position < index ? other > place : other < place));
    return symbols.filter((_, index) => isOutOfOrder(places[index] ?? 0, index));
  });
  return moved.map((symbol) => (symbol.owner?.unit.kind === 'object' && !symbol.unit.sites ? symbol.owner : symbol));
}

/** Whether it is worked out as its file loads, and has moved above a declaration that it needs. */
function isNowTooEarly(symbol: Sym, twins: ReadonlyMap<Sym, Sym>): boolean {
  const wasAbove = (other: Sym): boolean => (twins.get(other)?.id ?? Infinity) < (twins.get(symbol)?.id ?? 0);
  const needed = isDeclaredOnLoad(symbol) ? symbol.unit.refs.map((term) => stepsOf(term)[0] ?? '') : [];
  return needed.some((name) =>
    symbol.file.declared.get(name)?.some((other) => other.id > symbol.id && wasAbove(other)),
  );
}
