import { formatRoute } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { getOrCreate } from '../support/collections.js';
import { once } from '../support/once.js';
import type { Trace } from './evidence.js';
import type { FamilyRoutes } from './family-routes.js';
import type { SymbolGraph } from './graph/graph.js';
import type { Search } from './graph/reach.js';
import type { Sym } from './graph/symbols.js';
import { reasonAlong, type Reason } from './reasons.js';

/** `beside` is a search of requests to the same server, whose objects these requests may get. */
export type Searcher = (roots: Iterable<Sym>, beside?: Search) => Search;

/** What some routes run. */
class RouteReach {
  readonly reach: Search;
  private readonly routeOf = new Map<Sym, ServedRoute>();

  constructor(graph: SymbolGraph, routes: readonly ServedRoute[], search: Searcher, beside?: Search) {
    for (const route of routes) for (const root of graph.rootsOf(route)) getOrCreate(this.routeOf, root, () => route);
    this.reach = search(this.routeOf.keys(), beside);
  }

  reason(symbol: Sym, kind: Reason['kind'], note?: string): Reason | undefined {
    const path = this.reach.pathFrom(symbol);
    const route = path && this.routeOf.get(path.symbols.at(-1) ?? symbol);
    return route && reasonAlong(path, kind === 'direct' && path.guessed ? 'indirect' : kind, formatRoute(route), note);
  }
}

/** What a replay of one family can run, besides start-up. */
interface FamilyReach {
  owned: () => RouteReach;
  /** Owned and called. */
  all: RouteReach;
}

/** Finds the families whose requests can run a symbol. */
export class RouteUsers {
  private readonly byFamily = new Map<FamilyRoutes, FamilyReach>();
  private readonly readiness = once(() => new RouteReach(this.graph, this.readyRoutes, this.search));

  /** What stands in front of all routes. Families without routes talk to the server too. */
  private readonly commonHooks = once(() => {
    const [first = [], ...others] = this.graph.table.routes.map((route) => this.graph.scopeOf(route));
    return this.search(first.filter((hook) => others.every((scope) => scope.includes(hook))));
  });

  /** `readyRoutes` are asked whenever a server starts, so they matter to every family. */
  constructor(
    private readonly graph: SymbolGraph,
    private readonly readyRoutes: readonly ServedRoute[],
    private readonly search: Searcher,
  ) {}

  of(symbol: Sym, among: readonly FamilyRoutes[]): Omit<Trace, 'reachesRoute'> {
    const families = new Map<string, Reason>();
    for (const routes of among) {
      const { owned, all } = this.reachOf(routes);
      if (!all.reach.has(symbol)) continue;
      const reason = owned().reason(symbol, 'direct') ?? all.reason(symbol, 'indirect', 'its recipes call the route');
      if (reason) families.set(routes.family.id, reason);
    }
    const hooked = this.commonHooks().pathFrom(symbol);
    const global = hooked
      ? reasonAlong(hooked, 'global', 'every route')
      : this.readiness().reason(symbol, 'global', 'every launch waits for the route');
    return { global, families };
  }

  private reachOf(routes: FamilyRoutes): FamilyReach {
    return getOrCreate(this.byFamily, routes, () => {
      const { graph, search } = this;
      const { owned, called } = routes;
      const all = new RouteReach(graph, [...owned, ...called], search);
      return {
        all,
        owned: called.length === 0 ? () => all : once(() => new RouteReach(graph, owned, search, all.reach)),
      };
    });
  }
}
