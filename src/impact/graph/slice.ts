import { getOrCreate } from '../../support/collections.js';
import { once } from '../../support/once.js';
import type { SymbolGraph } from './graph.js';
import { Search } from './reach.js';
import type { Sym } from './symbols.js';

/**
 * Searching start-up is most of what a trace costs, and much code has nothing to do with it: a handler, and the
 * functions and constants that only handlers lead to. A *slice* is such a symbol with all that leads to it.
 */
export class Slices {
  private readonly users = once(() => {
    const users = new Map<Sym, Sym[]>();
    for (const user of this.graph.symbols)
      for (const target of this.graph.uses(user).symbols) getOrCreate(users, target, () => []).push(user);
    return users;
  });

  constructor(private readonly graph: SymbolGraph) {}

  /** Undefined where start-up, a holder, a match by name or a request of the server's own may lead to the symbol. */
  of(symbol: Sym): ReadonlySet<Sym> | undefined {
    if (this.graph.dispatchers().size > 0) return undefined;
    const slice = new Set([symbol]);
    for (const part of slice) {
      if (!this.isReachedByMentionAlone(part)) return undefined;
      for (const user of this.users().get(part) ?? []) {
        if (this.graph.loading.makersOf(user).includes(part)) return undefined;
        slice.add(user);
      }
    }
    return slice;
  }

  private isReachedByMentionAlone(symbol: Sym): boolean {
    const { loading } = this.graph;
    const { kind, feeds } = symbol.unit;
    if (symbol.owner || feeds || !['function', 'value', 'site', 'closure'].includes(kind)) return false;
    return loading.roleOf(symbol) === undefined && loading.fateOfDeclared(symbol) === undefined;
  }
}

/** What some roots reach of a slice. It finds the paths that a search of the whole graph would. */
export class SliceReach extends Search {
  constructor(
    graph: SymbolGraph,
    roots: Iterable<Sym>,
    private readonly slice: ReadonlySet<Sym>,
  ) {
    super(graph);
    for (const root of roots) this.use(root, undefined);
    this.finish();
  }

  protected use(symbol: Sym, user: Sym | undefined): void {
    if (!this.slice.has(symbol) || !this.mark(symbol, user)) return;
    this.later(() => {
      for (const target of this.graph.uses(symbol).symbols) this.use(target, symbol);
    });
  }
}
