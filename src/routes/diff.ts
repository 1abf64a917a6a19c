import { routeKey } from './route.js';
import type { ServedRoute } from './table.js';

export interface RouteDiff {
  added: ServedRoute[];
  removed: ServedRoute[];
  /** Served before, and deprecated only now. */
  deprecated: ServedRoute[];
}

export function diffRoutes(before: readonly ServedRoute[], after: readonly ServedRoute[]): RouteDiff {
  const old = new Map(before.map((route) => [routeKey(route), route]));
  const kept = new Set(after.map(routeKey));
  return {
    added: after.filter((route) => !old.has(routeKey(route))),
    removed: before.filter((route) => !kept.has(routeKey(route))),
    deprecated: after.filter((route) => route.deprecated && old.get(routeKey(route))?.deprecated === false),
  };
}
