// Some changes matter more, or less, than a change to the symbol that holds them would in general.
import { endsWith, KEPT, stepsOf } from '../source/symbols/terms.js';
import { unique } from '../support/collections.js';
import type { ChangedSymbols, Comparison } from './changed-symbols.js';
import type { SymbolGraph } from './graph/graph.js';
import type { Sym } from './graph/symbols.js';
import { symbolsAmong } from './graph/values.js';

const LOGGER = /(\b|_)log(ger|ging)|Logg(er|ing)/;

export function weighed(comparison: Comparison, before: SymbolGraph, after: SymbolGraph): ChangedSymbols {
  const { edits } = comparison;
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
    else result.changed.push(...((isNew && withoutLoggers(after, symbol)) || [symbol]));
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
  return !after.startUp.has(symbol) && after.loading.seen.has(symbol) && before.loading.hasEffects(earlier);
}

/** The users of a new constant of an enum, if a logger is among those that list the enum. A log is no answer. */
function withoutLoggers(graph: SymbolGraph, constant: Sym): Sym[] | undefined {
  const { owner, unit } = constant;
  const isEnum =
    owner?.unit.kind === 'object' ||
    (owner && graph.hierarchy.foreignBasesOf(owner).some((base) => base.endsWith('Enum')));
  if (!owner || !isEnum || unit.refs.length > 0 || unit.kind === 'method') return undefined;
  const isTheEnum = (symbol: Sym): boolean => graph.linker.originalOf(symbol) === owner;
  const takes = (user: Sym, terms = user.unit.refs): boolean => {
    const { symbols, made } = terms === user.unit.refs ? graph.uses(user) : graph.usesOf(user, terms);
    const isTested = (term: string): boolean =>
      endsWith(term, KEPT) &&
      symbolsAmong(graph.linker.valuesOf(user.file, stepsOf(term).slice(0, -1))).some(isTheEnum);
    const mayTest = symbols.some(isTheEnum) && terms.some(isTested);
    return made.includes(owner) || symbols.includes(owner) || symbols.includes(constant) || mayTest;
  };
  const users = graph.symbols.filter((user) => takes(user) && !isTheEnum(user));
  const onlyLogs = (user: Sym): boolean => {
    const { name, refs, logged = [] } = user.unit;
    const isLogger = LOGGER.test(`${user.file.path} ${name}`) && !graph.isHandler(user);
    const named = refs.filter((term) => term.endsWith(constant.name));
    return (
      named.length === 0 &&
      (isLogger ||
        !takes(
          user,
          refs.filter((term) => !logged.includes(term)),
        ))
    );
  };
  const others = users.filter((user) => !onlyLogs(user));
  return others.length < users.length ? others : undefined;
}
