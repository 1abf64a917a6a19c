import { RouteMatcher } from '../routes/match.js';
import { getOrCreate } from '../support/collections.js';
import { once } from '../support/once.js';
import type { ServerVersion, Trace } from './evidence.js';
import type { FamilyRoutes } from './family-routes.js';
import type { SymbolGraph } from './graph/graph.js';
import { Reach, type Search } from './graph/reach.js';
import { SliceReach } from './graph/slice.js';
import type { Sym } from './graph/symbols.js';
import { isFunction } from './graph/values.js';
import { reasonAlong, type Reason } from './reasons.js';
import { RouteUsers, type Searcher } from './route-users.js';

const UNFOLLOWED = 'it is handed to something that no route is seen to use';

/**
 * Follows symbols of one version to the routes and families that use them. It rests on how a family is replayed: on a
 * fresh server, which holds only the objects and callbacks that start-up and the family's own requests have made.
 */
export class Tracer implements ServerVersion {
  private readonly traces = new Map<Sym, Trace>();
  private readonly knownFamilies = once(() => this.findFamilies());
  private readonly readyRoutes = once(() =>
    this.readyPath === undefined ? [] : new RouteMatcher(this.graph.table.routes).match('GET', this.readyPath),
  );
  private readonly afterStartUp = once(() => this.usersBy((roots, beside) => this.reach(roots, beside)));

  /** What the options of routes are made of. */
  private readonly options = once(() => {
    const { graph } = this;
    const sites = graph.table.routes.flatMap((route) => graph.codeOf(route));
    const found = new Set(sites.filter(({ unit }) => unit.kind === 'site' && unit.id === undefined));
    for (const symbol of found) {
      const { symbols, called } = graph.uses(symbol);
      for (const target of symbols) if (!isFunction(target) || called.includes(target)) found.add(target);
    }
    return found;
  });

  constructor(
    readonly graph: SymbolGraph,
    private readonly findFamilies: () => readonly FamilyRoutes[],
    private readonly readyPath?: string,
  ) {}

  /** Those of an earlier version matter only when something is gone. */
  get families(): readonly FamilyRoutes[] {
    return this.knownFamilies();
  }

  trace(symbol: Sym): Trace {
    return getOrCreate(this.traces, symbol, () => {
      const slice = this.graph.sliceOf(symbol);
      const trace = slice ? this.traceInSlice(symbol, slice) : this.traceInWhole(symbol);
      return { ...trace, global: this.refusal(symbol) ?? trace.global };
    });
  }

  private traceInSlice(symbol: Sym, slice: ReadonlySet<Sym>): Trace {
    const { graph } = this;
    const reachesRoute = graph.table.routes.some((route) => graph.rootsOf(route).some((root) => slice.has(root)));
    if (!reachesRoute) return { families: new Map(), reachesRoute };
    return { ...this.usersBy((roots) => new SliceReach(graph, roots, slice)).of(symbol, this.families), reachesRoute };
  }

  private traceInWhole(symbol: Sym): Trace {
    const { startUp } = this.graph;
    const reachesRoute = startUp.requests.has(symbol);
    const users = reachesRoute ? this.afterStartUp().of(symbol, this.families) : undefined;
    const path = startUp.pathFrom(symbol);
    const note = path?.symbols.some((step) => startUp.unfollowed.has(step)) ? UNFOLLOWED : undefined;
    const global = path ? reasonAlong(path, 'global', 'start-up', note) : users?.global;
    return { global, families: users?.families ?? new Map<string, Reason>(), reachesRoute };
  }

  /** Why a change to the symbol may keep the server from starting, although start-up does not run it. */
  private refusal(symbol: Sym): Reason | undefined {
    const { graph } = this;
    const { refused, injected, kind } = symbol.unit;
    const alone = (note: string): Reason => reasonAlong({ symbols: [symbol] }, 'global', 'start-up', note);
    if (refused && injected && symbol.owner && graph.startUp.isListed(symbol.owner))
      return alone('its class is imported as a type alone, so the container cannot fill it');
    if (graph.wiring.refuses && (refused ?? kind === 'function') && this.options().has(symbol))
      return alone(refused ? 'the framework refuses this schema' : "it builds a route's options as the server starts");
    return undefined;
  }

  private usersBy(search: Searcher): RouteUsers {
    return new RouteUsers(this.graph, this.readyRoutes(), search);
  }

  private reach(roots: Iterable<Sym>, beside?: Search): Reach {
    const { startUp } = this.graph;
    return new Reach(this.graph, roots, {
      has: (symbol) => startUp.has(symbol),
      awaitedOn: (type) => startUp.awaitedOn(type),
      heldBy: (holder) => startUp.heldBy(holder),
      isLoose: (type) => (beside ?? startUp).isLoose(type),
    });
  }
}
