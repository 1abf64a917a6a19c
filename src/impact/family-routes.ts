import type { Family, FeatureMap } from '../map/model.js';
import type { MatchedCall } from '../project/calls.js';
import { joinOwnership } from '../project/ownership.js';
import { RouteMatcher } from '../routes/match.js';
import { formatRoute, routeKey } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { groupBy, unique } from '../support/collections.js';

export interface FamilyRoutes {
  family: Family;
  owned: ServedRoute[];
  /** Those that its recipes call and it does not own. */
  called: ServedRoute[];
}

/**
 * The map's families, each with its routes among `routes`, which may be an earlier version's.
 * A family also owns what it claimed in `earlierMap`.
 */
export function familyRoutes(
  map: FeatureMap,
  allCalls: readonly MatchedCall[],
  routes: readonly ServedRoute[],
  earlierMap?: FeatureMap,
): FamilyRoutes[] {
  const claimed = [map, ...(earlierMap ? [earlierMap] : [])].flatMap(
    (version) => joinOwnership(version, routes).routes,
  );
  const calls = groupBy(allCalls, ({ family }) => family.id);
  const matcher = new RouteMatcher(routes);
  const byKey = new Map(routes.map((route) => [routeKey(route), route]));
  return map.families.map((family) => {
    const owned = new Set([
      ...claimed.filter(({ owners }) => owners.some(({ id }) => id === family.id)).map(({ route }) => route),
      ...family.mentions.flatMap(({ method, path }) => matcher.match(method, path)),
    ]);
    const called = (calls.get(family.id) ?? []).flatMap(({ call, routes: reached }) => [
      ...reached.flatMap((route) => byKey.get(routeKey(route)) ?? []),
      // The route that used to answer may be gone.
      ...(earlierMap || reached.length === 0 ? matcher.match(call.method, call.path) : []),
    ]);
    return { family, owned: [...owned], called: unique(called).filter((route) => !owned.has(route)) };
  });
}

/** No family's id holds a slash, since it comes from a file's name. */
const UNCOVERED = 'uncovered/';
const EACH_ROUTE = 'route/';

/** Adds a stand-in for each route that no family owns or calls, so that a change is traced to those routes too. */
export function withUncovered(families: readonly FamilyRoutes[], routes: readonly ServedRoute[]): FamilyRoutes[] {
  const covered = new Set(families.flatMap(({ owned, called }) => [...owned, ...called]));
  return withStandIns(
    families,
    routes.filter((route) => !covered.has(route)),
    UNCOVERED,
  );
}

/** Adds a stand-in for every route, so that the routes which a change reaches can be listed. */
export function withEachRoute(families: readonly FamilyRoutes[], routes: readonly ServedRoute[]): FamilyRoutes[] {
  return withStandIns(families, routes, EACH_ROUTE);
}

/** The route, if the id is that of a stand-in from `withEachRoute`. */
export function routeStoodFor(id: string): string | undefined {
  return id.startsWith(EACH_ROUTE) ? id.slice(EACH_ROUTE.length) : undefined;
}

function withStandIns(
  families: readonly FamilyRoutes[],
  routes: readonly ServedRoute[],
  prefix: string,
): FamilyRoutes[] {
  const standIns = routes
    .filter((route) => !route.builtin)
    .flatMap((route) =>
      families.slice(0, 1).map(({ family }) => ({
        family: { ...family, id: prefix + formatRoute(route), launch: undefined, preconditions: [], recipes: [] },
        owned: [route],
        called: [],
      })),
    );
  return [...families, ...standIns];
}

export function isUncovered(id: string): boolean {
  return id.startsWith(UNCOVERED);
}

export function uncoveredRoute(id: string): string {
  return id.slice(UNCOVERED.length);
}
