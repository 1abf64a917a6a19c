import { nameOf } from '../repo/paths.js';
import { RouteMatcher } from '../routes/match.js';
import { formatRoute } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { getOrCreate } from '../support/collections.js';
import type { ServerVersion, Trace } from './evidence.js';
import type { FamilyRoutes } from './family-routes.js';
import { usesOnFreshStart } from './graph/fresh-start.js';
import type { SymbolGraph } from './graph/graph.js';
import { Reach, type ReachOptions, type UsePath } from './graph/reach.js';
import type { Sym } from './graph/symbols.js';
import { Users } from './graph/users.js';
import { restartsServer } from './map-changes.js';
import type { Reason } from './reasons.js';

/** What some routes run. */
class RouteReach {
  readonly reach: Reach;
  private readonly routeOf = new Map<Sym, ServedRoute>();

  constructor(graph: SymbolGraph, routes: readonly ServedRoute[], options?: ReachOptions) {
    for (const route of routes) {
      for (const root of [...graph.codeOf(route), ...graph.scopeOf(route)])
        getOrCreate(this.routeOf, root, () => route);
    }
    this.reach = new Reach(graph, this.routeOf.keys(), options);
  }

  reason(symbol: Sym, kind: Reason['kind'], note?: string): Reason | undefined {
    const path = this.reach.pathFrom(symbol);
    const route = path && this.routeOf.get(path.symbols.at(-1) ?? symbol);
    return route && reasonAlong(path, kind === 'direct' && path.guessed ? 'indirect' : kind, formatRoute(route), note);
  }
}

/** What a replay of one family can run, besides a fresh start. */
interface FamilyReach {
  owned: () => RouteReach;
  /** Owned and called. */
  all: () => RouteReach;
  /** Where those routes start. */
  roots: Sym[];
  restarts: boolean;
}

/**
 * Follows symbols of one version to the routes and families that use them. It rests on how a family is replayed: on a
 * fresh server, which holds only the objects that start-up and the family's own requests have made.
 */
export class Tracer implements ServerVersion {
  private readonly byFamily = new Map<FamilyRoutes, FamilyReach>();
  private readonly knownFamilies = once(() => this.findFamilies());
  private readonly requests = once(() => new RouteReach(this.graph, this.graph.table.routes).reach);
  private readonly users = once(() => new Users(this.graph));
  private readonly startUpRoots = once(() => this.graph.startUp());
  private readonly anyStart = once(() => this.startUp());
  private readonly freshStart = once(() =>
    this.startUp((symbol) => usesOnFreshStart(this.graph, this.requests(), symbol)),
  );
  private readonly existsFromStart = (type: Sym): boolean =>
    this.freshStart().has(type) || this.graph.existsAnyway(type);

  private readonly readiness = once(() => {
    const routes =
      this.readyPath === undefined ? [] : new RouteMatcher(this.graph.table.routes).match('GET', this.readyPath);
    return new RouteReach(this.graph, routes, { mayExist: this.existsFromStart });
  });

  /** What stands in front of all routes. Families without routes talk to the server too. */
  private readonly commonHooks = once(() => {
    const [first = [], ...others] = this.graph.table.routes.map((route) => this.graph.scopeOf(route));
    const hooks = first.filter((hook) => others.every((scope) => scope.includes(hook)));
    return new Reach(this.graph, hooks, { mayExist: this.existsFromStart });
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
    const mayReach = this.users().mayReach(symbol);
    const reachesRoute = this.requests().has(symbol);
    const started = mayReach(this.startUpRoots()) ? this.anyStart().pathFrom(symbol) : undefined;
    const families = new Map<string, Reason>();
    if (!reachesRoute) return { global: started && reasonAlong(started, 'global', 'start-up'), families, reachesRoute };

    for (const routes of this.families) {
      const { roots, owned, all, restarts } = this.reachOf(routes);
      const reason =
        mayReach(roots) && all().reach.has(symbol)
          ? (owned().reason(symbol, 'direct') ?? all().reason(symbol, 'indirect', 'its recipes call the route'))
          : restarts && started && reasonAlong(started, 'indirect', 'start-up', 'its recipes restart the server');
      if (reason) families.set(routes.family.id, reason);
    }
    return { global: this.globalReason(symbol), families, reachesRoute };
  }

  private globalReason(symbol: Sym): Reason | undefined {
    const [started, hooked] = [this.freshStart().pathFrom(symbol), this.commonHooks().pathFrom(symbol)];
    if (started) return reasonAlong(started, 'global', 'start-up');
    return hooked
      ? reasonAlong(hooked, 'global', 'every route')
      : this.readiness().reason(symbol, 'global', 'every launch waits for the route');
  }

  private startUp(usesOf?: ReachOptions['usesOf']): Reach {
    const { graph } = this;
    return new Reach(graph, this.startUpRoots(), {
      isStartUp: true,
      mayExist: (type) => graph.existsAnyway(type),
      usesOf,
    });
  }

  private reachOf(routes: FamilyRoutes): FamilyReach {
    return getOrCreate(this.byFamily, routes, () => {
      const { family, owned, called } = routes;
      const restarts = restartsServer(family);
      const mayExist = (type: Sym): boolean => this.existsFromStart(type) || (restarts && this.anyStart().has(type));
      const both = [...owned, ...called];
      const roots = both.flatMap((route) => [...this.graph.codeOf(route), ...this.graph.scopeOf(route)]);
      const all = once(() => new RouteReach(this.graph, both, { mayExist }));
      const options = { mayExist: (type: Sym): boolean => all().reach.has(type) || mayExist(type) };
      return {
        all,
        roots,
        restarts,
        owned: once(() => (called.length === 0 ? all() : new RouteReach(this.graph, owned, options))),
      };
    });
  }
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}

function reasonAlong({ symbols, guessed }: UsePath, kind: Reason['kind'], end: string, note?: string): Reason {
  const [{ file, unit }, ...users] = symbols as [Sym, ...Sym[]];
  // A registration that has no name of its own is told by its route, or by its line.
  const start =
    unit.kind === 'site' ? `${nameOf(file.path)}:${unit.line}` : `${nameOf(file.path)} ${labelOf(unit.name)}`;
  const steps = users.filter((user) => user.unit.kind !== 'site').map((user) => labelOf(user.unit.name));
  const notes = [note, guessed && `${guessed.unit.name} is matched by name`].filter((text) => text !== undefined);
  return {
    kind,
    chain: [start, ...steps, end],
    file: file.path,
    line: unit.line,
    ...(notes.length > 0 && { note: notes.join('; ') }),
  };
}

/** A variable of a function goes by its own name. */
function labelOf(name: string): string {
  return name.startsWith('import ') ? name : name.slice(name.lastIndexOf('/') + 1);
}
