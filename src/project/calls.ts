import { loadMap } from '../map/load.js';
import type { Family, Recipe } from '../map/model.js';
import { loadScripts } from '../recipes/load.js';
import type { RouteCall } from '../recipes/model.js';
import { nearestRoute, possibleRoute } from '../recipes/near-route.js';
import { PAGE } from '../routes/kinds.js';
import { RouteMatcher, UNKNOWN_PART } from '../routes/match.js';
import { decodeLetters, pathShape, routeKey } from '../routes/route.js';
import { type RouteTable, type ServedRoute, isBelowAny } from '../routes/table.js';
import { loadRoutes } from '../source/load-routes.js';
import { perWorkspace } from '../workspace/derive.js';

/** A request that a recipe makes, and the routes that it reaches. */
export interface MatchedCall {
  family: Family;
  /** Absent in the preconditions. */
  recipe?: Recipe;
  call: RouteCall;
  /** Several only where unknown parts leave a tie. */
  routes: readonly ServedRoute[];
  /** It reaches no route, and nothing shows that it is meant to miss. */
  stray: boolean;
  /** In place of `stray`: a route that it reaches if its unknown parts spell the right words. */
  possible?: ServedRoute;
}

/** Every call of every recipe and precondition, in the map's order. */
export const loadCalls = perWorkspace(async (workspace): Promise<MatchedCall[]> => {
  const scripts = await loadScripts(workspace, await loadMap(workspace));
  if (scripts.every(({ script }) => script.calls.length === 0)) return [];
  const table = await loadRoutes(workspace);
  const matcher = new RouteMatcher(table.routes);
  const reached = (call: RouteCall, family: Family): readonly ServedRoute[] => {
    if (call.described) return table.routes.filter((route) => routeKey(route) === routeKey(call));
    const path = call.path.startsWith(UNKNOWN_PART) ? call.path.slice(UNKNOWN_PART.length) : call.path;
    const routes = matcher
      .match(call.method, decodeLetters(path))
      .filter((route) => !swallows(route, call, family, table));
    return routes.length === 0 && call.method === 'GET'
      ? matcher.match(PAGE, decodeLetters(path)).filter(({ method }) => method === PAGE)
      : routes;
  };
  return scripts.flatMap(({ family, recipe, script }) =>
    script.calls.map((call) => {
      const routes = reached(call, family);
      if (routes.length > 0 || mayMiss(call, table)) return { family, recipe, call, routes, stray: false };
      const possible = possibleRoute(call, table.routes);
      return { family, recipe, call, routes, stray: !possible, possible };
    }),
  );
});

/** A catch-all that exists only under some setting answers its owner's calls, unless they look like slips. */
function swallows(route: ServedRoute, call: RouteCall, family: Family, { routes }: RouteTable): boolean {
  if (!route.conditional || !pathShape(route.path).includes('{*}')) return false;
  const isOwner = family.routes.some((owned) => pathShape(owned.path) === pathShape(route.path));
  const meant = isOwner ? nearestRoute(call, routes) : undefined;
  return !isOwner || (meant?.method === call.method && !meant.conditional);
}

function mayMiss(call: RouteCall, { opaqueMounts }: RouteTable): boolean {
  const { method, path, expects = [] } = call;
  // With its start unknown, the path may have any number of segments.
  if (call.mayMiss || path.startsWith(UNKNOWN_PART) || path === `/${UNKNOWN_PART}`) return true;
  // Middleware answers preflights, on any path.
  if (method === 'OPTIONS') return true;
  if (expects.length > 0 && expects.every((status) => /^(?:40[45]|3..)$/.test(status))) return true;
  return isBelowAny(opaqueMounts, path);
}
