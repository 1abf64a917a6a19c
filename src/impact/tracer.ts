import { nameOf } from '../repo/paths.js';
import { RouteMatcher } from '../routes/match.js';
import { formatRoute } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { getOrCreate } from '../support/collections.js';
import type { FamilyRoutes } from './family-routes.js';
import { usesOnFreshStart } from './graph/fresh-start.js';
import type { SymbolGraph } from './graph/graph.js';
import { Reach, type Path } from './graph/reach.js';
import type { Sym } from './graph/symbols.js';
import { restartsServer } from './map-changes.js';
import type { Reason } from './reasons.js';

/** What a change to one symbol leads to. */
export interface Trace {
  global?: Reason;
  /** By family id. */
  families: Map<string, Reason>;
  /** Whether it reaches any route, in a family or not. */
  reachesRoute: boolean;
}

/** What some routes run, and for each root a route that it serves. */
interface RouteReach {
  reach: Reach;
  routeOf: Map<Sym, ServedRoute>;
}

/** Follows symbols of one version to the routes and families that use them. */
export class Tracer {
  private readonly reaches = new Map<readonly ServedRoute[], RouteReach>();
  private readonly readiness: readonly ServedRoute[];
  private startUp?: Reach;
  private freshStart?: Reach;
  private everywhere?: Reach;

  /** `readyPath` is asked for whenever a server starts, so its route matters to every family. */
  constructor(
    readonly graph: SymbolGraph,
    readonly families: readonly FamilyRoutes[],
    readyPath?: string,
  ) {
    this.readiness = readyPath === undefined ? [] : new RouteMatcher(graph.table.routes).match('GET', readyPath);
  }

  trace(symbol: Sym): Trace {
    const reachesRoute = this.reachOf(this.graph.table.routes).reach.has(symbol);
    const families = new Map<string, Reason>();
    for (const { family, owned, called } of reachesRoute ? this.families : []) {
      const reason =
        this.through(owned, symbol, 'direct') ?? this.through(called, symbol, 'indirect', 'its recipes call the route');
      if (reason) families.set(family.id, reason);
    }
    const anyStart = this.atStartUp().pathFrom(symbol);
    const path = anyStart && reachesRoute ? this.atFreshStart().pathFrom(symbol) : anyStart;
    for (const { family } of anyStart && !path ? this.families : []) {
      if (families.has(family.id) || !anyStart || !restartsServer(family)) continue;
      families.set(family.id, reasonAlong(anyStart, 'indirect', 'start-up', 'its recipes restart the server'));
    }
    const global = path
      ? reasonAlong(path, 'global', 'start-up')
      : (this.through(this.readiness, symbol, 'global', 'every launch waits for the route') ??
        this.inFrontOfAll(symbol));
    return { global, families, reachesRoute };
  }

  /** Whether start-up or any route uses it. */
  leadsAnywhere(symbol: Sym): boolean {
    return this.reachOf(this.graph.table.routes).reach.has(symbol) || this.atStartUp().has(symbol);
  }

  private atStartUp(): Reach {
    return (this.startUp ??= new Reach(this.graph, this.graph.startUp(), true));
  }

  private atFreshStart(): Reach {
    const { graph } = this;
    const byRequests = this.reachOf(graph.table.routes).reach;
    return (this.freshStart ??= new Reach(graph, graph.startUp(), true, (symbol) => usesOnFreshStart(graph, byRequests, symbol)));
  }

  /** Families without routes talk to the server too. */
  private inFrontOfAll(symbol: Sym): Reason | undefined {
    if (!this.everywhere) {
      const [first = [], ...others] = this.graph.table.routes.map((route) => this.graph.scopeOf(route));
      this.everywhere = new Reach(
        this.graph,
        first.filter((hook) => others.every((hooks) => hooks.includes(hook))),
      );
    }
    const path = this.everywhere.pathFrom(symbol);
    return path && reasonAlong(path, 'global', 'every route');
  }

  private through(
    routes: readonly ServedRoute[],
    symbol: Sym,
    kind: Reason['kind'],
    note?: string,
  ): Reason | undefined {
    const { reach, routeOf } = this.reachOf(routes);
    const path = reach.pathFrom(symbol);
    const route = path && routeOf.get(path.symbols.at(-1) ?? symbol);
    return route && reasonAlong(path, kind === 'direct' && path.guessed ? 'indirect' : kind, formatRoute(route), note);
  }

  private reachOf(routes: readonly ServedRoute[]): RouteReach {
    return getOrCreate(this.reaches, routes, () => {
      const routeOf = new Map<Sym, ServedRoute>();
      for (const route of routes) {
        for (const root of [...this.graph.codeOf(route), ...this.graph.scopeOf(route)])
          getOrCreate(routeOf, root, () => route);
      }
      return { reach: new Reach(this.graph, routeOf.keys()), routeOf };
    });
  }
}

function reasonAlong({ symbols, guessed }: Path, kind: Reason['kind'], end: string, note?: string): Reason {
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
