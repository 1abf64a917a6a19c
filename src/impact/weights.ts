// Some changes matter more, or less, than a change to the symbol that holds them would in general.
import { unique } from '../support/collections.js';
import type { ChangedSymbols, Comparison } from './changed-symbols.js';
import { EnumConstants } from './enum-constants.js';
import type { SymbolGraph } from './graph/graph.js';
import type { Sym } from './graph/symbols.js';

export function weighed(comparison: Comparison, before: SymbolGraph, after: SymbolGraph): ChangedSymbols {
  const { edits } = comparison;
  const constants = new EnumConstants(after);
  const result: ChangedSymbols = { changed: [], removed: [], confined: [...comparison.confined] };
  const addListing = (listing: Sym): void => {
    const classes = listedBy(after, listing);
    // A provider or a class that is new is traced by its own code. One that another list has already runs as it did.
    const isKnown = (type: Sym): boolean => {
      const earlier = comparison.earlierOf(type);
      return !earlier || before.symbols.some((other) => listedBy(before, other).includes(earlier));
    };
    if (listing.unit.token !== undefined) return;
    if (classes.length > 0 && classes.every(isKnown)) result.confined.push(...classes);
    else result.changed.push(listing);
  };

  for (const symbol of comparison.changed) {
    const earlier = edits.get(symbol);
    const isNew = !comparison.earlierOf(symbol);
    if (symbol.unit.kind === 'listing' && isNew) addListing(symbol);
    else result.changed.push(...((isNew && constants.usersOf(symbol)) || [symbol]));
    if (symbol.unit.injected && symbol.owner) result.confined.push(symbol.owner);
    if (earlier && mayHaveDoneMore(before, earlier, after, symbol)) result.removed.push(earlier);
  }
  const isGone = (type: Sym): boolean => comparison.removed.includes(type);
  for (const symbol of comparison.removed) {
    const classes = listedBy(before, symbol);
    if (classes.length === 0 || !classes.every(isGone)) result.removed.push(symbol);
  }
  return { ...result, changed: unique(result.changed), confined: unique(result.confined) };
}

function listedBy(graph: SymbolGraph, listing: Sym): Sym[] {
  if (listing.unit.kind !== 'listing' || listing.unit.type === undefined) return [];
  return graph.uses(listing).symbols.filter(({ unit }) => unit.kind === 'class');
}

/** Whether the edit may have taken away a handover or an effect at start-up, which only the earlier graph shows. */
function mayHaveDoneMore(before: SymbolGraph, earlier: Sym, after: SymbolGraph, symbol: Sym): boolean {
  const wiring = ({ unit }: Sym): string =>
    JSON.stringify([unit.decorators?.length ? unit.decorators : 0, unit.consumes, unit.feeds, unit.bases, unit.active]);
  if (wiring(earlier) !== wiring(symbol)) return true;
  const terms = ({ unit }: Sym): string[] => [...unit.refs, ...(unit.effects ?? [])];
  const kept = new Set(terms(symbol));
  if (terms(earlier).every((term) => kept.has(term))) return false;
  const isStarted = !after.sliceOf(symbol) && after.startUp.has(symbol);
  return !isStarted && after.loading.seen.has(symbol) && before.loading.hasEffects(earlier);
}
