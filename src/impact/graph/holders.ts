import type { Channel, Destination } from '../../source/symbols/model.js';
import {
  BUILTIN,
  CALL,
  dottedName,
  endsWith,
  lastMember,
  parameterTerm,
  stepsOf,
  type Term,
} from '../../source/symbols/terms.js';
import { getOrCreate } from '../../support/collections.js';
import type { SymbolGraph } from './graph.js';
import type { Linker } from './linker.js';
import type { FileSymbols, Sym } from './symbols.js';
import { isFunction, isVariable, symbolsAmong, type Value } from './values.js';

/** What becomes of a value that is handed over. With none of these, it is dropped. */
export interface Fate {
  /** It is called on the spot, or goes where we cannot follow. */
  runs?: boolean;
  /** The code that hands it over gives it back, as its result. */
  isReturned?: boolean;
  /** A package gets it, and may call any method of it. */
  isGivenAway?: boolean;
  holders: Sym[];
}

const DROPPED: Fate = { holders: [] };
const RUNS: Fate = { runs: true, holders: [] };
const NOWHERE: Destination = { kind: 'nowhere' };

/** Follows what is handed over, through our functions' parameters, to the variable or field that keeps it. */
export class Holders {
  private readonly fates = new Map<Sym, Map<Term, Fate>>();
  private lazyRouters?: Set<Sym>;

  private readonly linker: Linker;

  constructor(private readonly graph: SymbolGraph) {
    this.linker = graph.linker;
  }

  /** Of one of a symbol's references or parameters. */
  fateOf(symbol: Sym, what: Term): Fate {
    const known = getOrCreate(this.fates, symbol, () => new Map<Term, Fate>());
    if (!known.has(what)) {
      known.set(what, DROPPED);
      const handovers = symbol.unit.handovers?.filter((handover) => handover.what === what) ?? [];
      known.set(what, handovers.length > 0 ? merged(handovers.map(({ to }) => this.fateAt(symbol, to))) : RUNS);
    }
    return known.get(what) ?? RUNS;
  }

  /** What its decorators do with a function, a class or a method, besides giving it back. */
  fateOfDecorated(symbol: Sym): Fate {
    const { file, unit, owner } = symbol;
    const channel = unit.consumes ?? owner?.unit.consumes;
    if (channel) return this.keptBy(this.feeders(file, channel));
    // Such a decorator is given the class, the member's name, and its descriptor.
    const places = owner && file.traits.receiver === 'this' ? [0, 2] : [0];
    const fates = (unit.decorators ?? []).flatMap((callee) =>
      places.map((at) => this.argumentFate(symbol, { kind: 'argument', callee, at, result: NOWHERE }, DROPPED)),
    );
    return merged(fates);
  }

  /**
   * The variables or fields that keep what is put at a place, or is given to a method there. Undefined unless every
   * way to their object leads through them.
   */
  holdersAt(file: FileSymbols, place: Term, isCall: boolean): Sym[] | undefined {
    const steps = stepsOf(place);
    for (let length = steps.length; length > 0; length--) {
      const values = this.linker.valuesOf(file, steps.slice(0, length));
      if (!values.some(({ kind }) => kind === 'symbol' || kind === 'instance')) continue;
      const depth = steps.length - length + Number(isCall && length === steps.length);
      const found = values.map((value) => this.holdersOf(value, depth));
      return found.includes(undefined) || (isCall && length === steps.length) ? undefined : (found.flat() as Sym[]);
    }
    return undefined;
  }

  private fateAt(symbol: Sym, to: Destination | undefined): Fate {
    switch (to?.kind) {
      case undefined:
        return RUNS;
      case 'nowhere':
        return DROPPED;
      case 'result':
        return { isReturned: true, holders: [] };
      case 'closure':
        return this.fateOf(symbol, to.closure);
      case 'place':
        return this.keptBy(this.holdersAt(symbol.file, to.place, false));
      case 'channel':
        return this.keptBy(this.feeders(symbol.file, to.channel));
      case 'argument':
        return this.argumentFate(symbol, to, RUNS);
    }
  }

  /** `unread` is the fate of what a function never mentions. */
  private argumentFate(symbol: Sym, to: Destination & { kind: 'argument' }, unread: Fate): Fate {
    const callees = this.linker.valuesOf(symbol.file, to.callee).flatMap((value) => this.linker.held(value));
    const fates = callees.map((callee) => {
      if (callee.kind !== 'symbol') return this.foreignFate(symbol, to, callee);
      const code = isFunction(callee.symbol) ? callee.symbol : this.graph.constructorsOf(callee.symbol)[0];
      const name = code && parameterAt(code, to.at);
      if (!code || !name) return code && name === undefined ? unread : RUNS;
      const isRead = code.unit.handovers?.some(({ what }) => what === parameterTerm(name));
      const fate = isRead ? this.fateOf(code, parameterTerm(name)) : unread;
      return fate.isReturned ? merged([{ ...fate, isReturned: false }, this.fateAt(symbol, to.result)]) : fate;
    });
    return fates.length > 0 ? merged(fates) : RUNS;
  }

  /** A package keeps what it is given in the object whose method is called, or else in what it returns. */
  private foreignFate(symbol: Sym, to: Destination & { kind: 'argument' }, callee: Value): Fate {
    const { stores, attaches, timers } = symbol.file.traits.library ?? {};
    const method = lastMember(to.callee);
    const holders = this.holdersAt(symbol.file, to.callee, true);
    const isPackages = holders
      ? holders.some(({ unit }) => unit.made !== BUILTIN)
      : this.isImported(symbol.file, to.callee);
    const given = { ...DROPPED, isGivenAway: isPackages && !attaches?.test(method) };
    const isTimer = [to.callee, ...(holders ?? []).map(({ unit }) => unit.made ?? '')].some((term) =>
      timers?.test(dottedName(term)),
    );
    if (isTimer) return merged([given, RUNS]);
    if (holders) return merged([given, this.keptBy(holders), this.fateAt(symbol, to.result)]);
    const wraps = callee.kind === 'external' && to.result?.kind !== 'nowhere' && !stores?.test(method);
    return merged([given, wraps ? this.fateAt(symbol, to.result) : RUNS]);
  }

  /** `depth` counts the steps from the value to the place. */
  private holdersOf(value: Value, depth: number): Sym[] | undefined {
    if (value.kind === 'instance')
      return this.graph.hierarchy.foreignBasesOf(value.type).length > 0 ? [value.type] : undefined;
    if (value.kind !== 'symbol' || this.routers.has(value.symbol)) return undefined;
    const { symbol } = value;
    const { kind, made, refs, injected, feeds = [] } = symbol.unit;
    if (depth === 0) return isVariable(symbol) ? [symbol] : undefined;
    const original = this.linker.originalOf(symbol);
    if (original !== symbol) return this.holdersOf({ kind: 'symbol', symbol: original }, depth);
    const [content] = kind === 'object' ? [] : this.linker.contentOf(symbol);
    if (content?.kind === 'instance') return this.holdersOf(content, depth);
    const sharers = feeds.flatMap((channel) => this.feeders(symbol.file, channel));
    if (injected) return sharers.length > 0 ? sharers : this.sharersOf(symbol, depth);
    // What a literal was filled with may be known by other names.
    const isOwn = made === BUILTIN ? depth === 1 || refs.length === 0 : this.isMadeByPackage(symbol.file, made);
    return isOwn ? [symbol, ...sharers] : undefined;
  }

  /** The ways to an object that a container gives: its providers, or else all fields of its package's type. */
  private sharersOf(field: Sym, depth: number): Sym[] | undefined {
    const providers = field.unit.token ? this.linker.providersOf(field.file, field.unit.token) : [];
    if (providers.length > 0) {
      const found = providers.map((symbol) => this.holdersOf({ kind: 'symbol', symbol }, depth));
      return found.includes(undefined) ? undefined : (found.flat() as Sym[]);
    }
    const typeOf = (symbol: Sym): string | undefined =>
      this.linker.contentOf(symbol).flatMap((value) => (value.kind === 'foreign' ? value.name : []))[0];
    const type = typeOf(field);
    return type ? this.graph.symbols.filter((other) => other.unit.injected && typeOf(other) === type) : undefined;
  }

  private isMadeByPackage(file: FileSymbols, made: Term | undefined, depth = 0): boolean {
    if (made === undefined || !endsWith(made, CALL) || depth > 3) return made === BUILTIN;
    // The framework's app answers requests by itself.
    if (dottedName(made).toLowerCase().split('.')[0] === this.graph.table.framework) return false;
    return this.linker
      .valuesOf(file, stepsOf(made).slice(0, -1))
      .every(
        (callee) =>
          callee.kind === 'external' ||
          (callee.kind === 'symbol' && this.isMadeByPackage(callee.symbol.file, callee.symbol.unit.type, depth + 1)),
      );
  }

  private isImported(file: FileSymbols, term: Term): boolean {
    const [root = ''] = stepsOf(term);
    return root.startsWith('@') && this.linker.valuesOf(file, [root]).every(({ kind }) => kind === 'external');
  }

  /** The code that can put work on a channel. A name that is not known may be any. */
  private feeders(file: FileSymbols, { kind, name }: Channel): Sym[] {
    const namesOf = (where: FileSymbols, term?: Term): unknown[] =>
      term === undefined
        ? []
        : this.linker.keysOf(where, term).filter((key) => typeof key === 'string' && key[0] !== '@');
    const wanted = namesOf(file, name);
    const matches = (names: unknown[]): boolean =>
      names.length === 0 || wanted.length === 0 || names.some((key) => wanted.includes(key));
    return this.graph.symbols.filter((symbol) =>
      symbol.unit.feeds?.some((fed) => fed.kind === kind && matches(namesOf(symbol.file, fed.name))),
    );
  }

  private keptBy(holders: Sym[] | undefined): Fate {
    return holders?.length ? { holders } : RUNS;
  }

  get routers(): Set<Sym> {
    return (this.lazyRouters ??= new Set(
      this.graph.symbols.flatMap(({ file, unit }) =>
        unit.router === undefined ? [] : symbolsAmong(this.linker.valuesOf(file, unit.router)),
      ),
    ));
  }
}

/** Empty where the function uses the argument itself, and undefined where it has no parameter for it. */
function parameterAt({ unit: { parameters } }: Sym, at: number | string): string | undefined {
  if (!parameters) return '';
  const rest = parameters.findIndex((name) => name.startsWith('*'));
  if (typeof at === 'string') return parameters.includes(at) ? at : '';
  return rest >= 0 && at >= rest ? parameters[rest] : (parameters[at] ?? (parameters.includes('') ? '' : undefined));
}

function merged(fates: readonly Fate[]): Fate {
  return {
    runs: fates.some(({ runs }) => runs),
    isReturned: fates.some(({ isReturned }) => isReturned),
    isGivenAway: fates.some(({ isGivenAway }) => isGivenAway),
    holders: fates.flatMap(({ holders }) => holders),
  };
}
