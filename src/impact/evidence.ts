import type { FamilyRoutes } from './family-routes.js';
import { SymbolGraph } from './graph/graph.js';
import type { Sym } from './graph/symbols.js';
import type { Reason } from './reasons.js';

/** The families that can reach a piece of code, each with the reason. */
export interface Trace {
  global?: Reason;
  /** By family id. */
  families: Map<string, Reason>;
  /** Whether it reaches any route, in a family or not. */
  reachesRoute: boolean;
}

/** The one question that impact analysis asks of what it knows about the server. */
export interface Evidence {
  /** Which families can reach this code? */
  trace(symbol: Sym): Trace;
}

/** One version of the server, as a change is judged against it. */
export interface ServerVersion extends Evidence {
  graph: SymbolGraph;
  families: readonly FamilyRoutes[];
}
