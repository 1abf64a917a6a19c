import { routeKey } from '../routes/route.js';
import { getOrCreate, groupBy, unique } from '../support/collections.js';
import type { SymbolGraph } from './graph/graph.js';
import { movedNames } from './graph/surface.js';
import type { Sym } from './graph/symbols.js';
import type { Outline } from '../source/symbols/model.js';

export interface ChangedSymbols {
  /** Of the earlier graph: those that are gone. */
  removed: Sym[];
  /** Of the later graph: new, edited, moved past another where order matters, or with a name that leads elsewhere. */
  changed: Sym[];
}

export function changedSymbols(before: SymbolGraph, after: SymbolGraph): ChangedSymbols {
  const result: ChangedSymbols = { removed: [], changed: [] };
  const [oldKey, newKey] = [keysIn(before), keysIn(after)];
  const paths = unique([...before.files.keys(), ...after.files.keys()]);
  const moved = movedNames(before.sources, after.sources);

  for (const path of paths) {
    const [old, now] = [before.files.get(path), after.files.get(path)];
    const isSame = old?.source.version === now?.source.version;
    if (isSame && moved?.isEmpty) continue;
    const mayBindAnew = (symbol: Sym): boolean =>
      !moved || moved.mentionedIn(symbol.unit.refs) || after.uses(symbol).isOpen;
    if (isSame) {
      const rebound = (symbol: Sym, index: number): boolean =>
        mayBindAnew(symbol) && before.bindingsOf(old?.symbols[index] ?? symbol) !== after.bindingsOf(symbol);
      result.changed.push(...(now?.symbols.filter(rebound) ?? []));
      continue;
    }
    const unmatched = groupBy(old?.symbols ?? [], (symbol) => `${oldKey(symbol)} ${symbol.unit.hash}`);
    const kept: [Sym, Sym][] = [];
    for (const symbol of now?.symbols ?? []) {
      const earlier = unmatched.get(`${newKey(symbol)} ${symbol.unit.hash}`)?.shift();
      if (earlier && before.bindingsOf(earlier) === after.bindingsOf(symbol)) kept.push([earlier, symbol]);
      else result.changed.push(symbol);
    }
    result.changed.push(...reordered(kept.filter(([, { unit }]) => unit.kind === 'effect' || unit.sites)));
    // An edited declaration is traced in the later graph. Hooks and statements have no name to find them by.
    const names = new Set(now?.symbols.map(newKey));
    result.removed.push(
      ...[...unmatched.values()].flat().filter((symbol) => !names.has(oldKey(symbol)) || isNameless(symbol)),
    );
  }
  return result;
}

/** Whether two versions of a file that the server does not load differ in more than comments, types and formatting. */
export function differInMeaning(before: Outline | undefined, after: Outline | undefined): boolean {
  const meaning = ({ units = [], exports = [], stars = [], brokenAt }: Partial<Outline> = {}): string =>
    JSON.stringify([units.map(({ name, hash, refs }) => [name, hash, refs]), exports.toSorted(), stars, brokenAt]);
  return meaning(before) !== meaning(after);
}

function isNameless({ unit }: Sym): boolean {
  return unit.kind === 'effect' || unit.kind === 'site';
}

/** A site is the same in two versions only if it serves the same route. */
function keysIn(graph: SymbolGraph): (symbol: Sym) => string {
  const routes = new Map<Sym, string[]>();
  for (const route of graph.table.routes) {
    for (const symbol of graph.codeOf(route)) getOrCreate(routes, symbol, () => []).push(routeKey(route));
  }
  return (symbol) => (symbol.unit.kind === 'site' ? `site ${routes.get(symbol)?.[0] ?? ''}` : symbol.unit.name);
}

/** The symbols that changed places with another. Routes match, and hooks and statements run, in order. */
function reordered(pairs: [Sym, Sym][]): Sym[] {
  const places = pairs.map(([earlier]) => earlier.file.symbols.indexOf(earlier));
  const isOutOfOrder = (place: number, index: number): boolean =>
    places.some((other, position) => (position < index ? other > place : other < place));
  return pairs.filter((_, index) => isOutOfOrder(places[index] ?? 0, index)).map(([, symbol]) => symbol);
}
