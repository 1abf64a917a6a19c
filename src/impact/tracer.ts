import { RouteMatcher } from '../routes/match.js';
import { formatRoute } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { getOrCreate } from '../support/collections.js';
import { once } from '../support/once.js';
import type { ServerVersion, Trace } from './evidence.js';
import type { FamilyRoutes } from './family-routes.js';
import type { SymbolGraph } from './graph/graph.js';
import { Reach, type StartedServer, type UsePath } from './graph/reach.js';
import type { Sym } from './graph/symbols.js';
import { isFunction } from './graph/values.js';
import { labelOf, startOf, type Reason } from './reasons.js';

const UNFOLLOWED = 'it is handed to something that no route is seen to use';

/** What some routes run. */
class RouteReach {
  readonly reach: Reach;
  private readonly routeOf = new Map<Sym, ServedRoute>();

  constructor(graph: SymbolGraph, routes: readonly ServedRoute[], server: StartedServer = graph.startUp) {
    for (const route of routes) {
      for (const root of [...graph.codeOf(route), ...graph.scopeOf(route)])
        getOrCreate(this.routeOf, root, () => route);
    }
    this.reach = new Reach(graph, this.routeOf.keys(), server);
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

/**
 * Follows symbols of one version to the routes and families that use them. It rests on how a family is replayed: on a
 * fresh server, which holds only the objects and callbacks that start-up and the family's own requests have made.
 */
export class Tracer implements ServerVersion {
  private readonly byFamily = new Map<FamilyRoutes, FamilyReach>();
  private readonly traces = new Map<Sym, Trace>();
  private readonly knownFamilies = once(() => this.findFamilies());

  private readonly readiness = once(() => {
    const routes =
      this.readyPath === undefined ? [] : new RouteMatcher(this.graph.table.routes).match('GET', this.readyPath);
    return new RouteReach(this.graph, routes);
  });

  /** What stands in front of all routes. Families without routes talk to the server too. */
  private readonly commonHooks = once(() => {
    const [first = [], ...others] = this.graph.table.routes.map((route) => this.graph.scopeOf(route));
    const hooks = first.filter((hook) => others.every((scope) => scope.includes(hook)));
    return new Reach(this.graph, hooks, this.graph.startUp);
  });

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

  /** `readyPath` is asked for whenever a server starts, so its route matters to every family. */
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
      const reachesRoute = this.graph.startUp.requests.has(symbol);
      const families = new Map<string, Reason>();
      for (const routes of reachesRoute ? this.families : []) {
        const { owned, all } = this.reachOf(routes);
        if (!all.reach.has(symbol)) continue;
        const reason = owned().reason(symbol, 'direct') ?? all.reason(symbol, 'indirect', 'its recipes call the route');
        if (reason) families.set(routes.family.id, reason);
      }
      const global = this.startUpReason(symbol) ?? (reachesRoute ? this.everyRouteReason(symbol) : undefined);
      return { global, families, reachesRoute };
    });
  }

  private startUpReason(symbol: Sym): Reason | undefined {
    const { startUp, wiring } = this.graph;
    const { refused, injected, kind } = symbol.unit;
    const alone = (note: string): Reason => reasonAlong({ symbols: [symbol] }, 'global', 'start-up', note);
    if (refused && injected && symbol.owner && startUp.isListed(symbol.owner))
      return alone('its class is imported as a type alone, so the container cannot fill it');
    if (wiring.refuses && (refused ?? kind === 'function') && this.options().has(symbol))
      return alone(refused ? 'the framework refuses this schema' : "it builds a route's options as the server starts");
    const path = startUp.pathFrom(symbol);
    if (!path) return undefined;
    const isUnfollowed = path.symbols.some((step) => startUp.unfollowed.has(step));
    return reasonAlong(path, 'global', 'start-up', isUnfollowed ? UNFOLLOWED : undefined);
  }

  private everyRouteReason(symbol: Sym): Reason | undefined {
    const hooked = this.commonHooks().pathFrom(symbol);
    return hooked
      ? reasonAlong(hooked, 'global', 'every route')
      : this.readiness().reason(symbol, 'global', 'every launch waits for the route');
  }

  private reachOf(routes: FamilyRoutes): FamilyReach {
    return getOrCreate(this.byFamily, routes, () => {
      const { graph } = this;
      const { owned, called } = routes;
      const all = new RouteReach(graph, [...owned, ...called]);
      // A route of its own may get an object that a called one has made.
      const server: StartedServer = {
        has: (symbol) => graph.startUp.has(symbol),
        heldBy: (holder) => graph.startUp.heldBy(holder),
        isLoose: (type) => all.reach.isLoose(type),
      };
      return { all, owned: called.length === 0 ? () => all : once(() => new RouteReach(graph, owned, server)) };
    });
  }
}

function reasonAlong({ symbols, guessed }: UsePath, kind: Reason['kind'], end: string, note?: string): Reason {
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
