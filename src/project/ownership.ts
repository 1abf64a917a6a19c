import { claimFinder, claimsOf, type Claim } from '../map/claims.js';
import { loadMap } from '../map/load.js';
import type { Family, FeatureMap } from '../map/model.js';
import { isHttp } from '../routes/kinds.js';
import { needsOwner, routeKey, type Route } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { loadRoutes } from '../source/load-routes.js';
import { groupBy, unique, uniqueBy } from '../support/collections.js';
import { perWorkspace } from '../workspace/derive.js';

export interface RouteOwnership {
  route: ServedRoute;
  /** Families' claims in file order, then exclusions. */
  claims: Claim[];
  /** Each family once; the first is the owner. */
  owners: Family[];
  /** Listed under "Not mapped". */
  excluded: boolean;
  /** Needs an owner, has none and is not excluded. */
  unowned: boolean;
  /** Each claim that contradicts an earlier one: a second family's, or the exclusion of an owned route. */
  conflicts: { claim: Claim; earlier: Claim }[];
}

export interface Ownership {
  /** Every served route, in the table's order. */
  routes: RouteOwnership[];
  /** Claims and exclusions that name no served route. */
  stale: Claim[];
  /** By method and path, whatever the parameters' names. */
  of(route: Route): RouteOwnership | undefined;
}

/** The served routes, joined with the map's claims. */
export const loadOwnership = perWorkspace(async (workspace): Promise<Ownership> => {
  const map = await loadMap(workspace);
  return joinOwnership(map, (await loadRoutes(workspace)).routes);
});

export function joinOwnership(map: FeatureMap, served: readonly ServedRoute[]): Ownership {
  const all = claimsOf(map);
  const claimsOn = claimFinder(all);
  const servedKeys = new Set(served.map(routeKey));
  const isServed = (method: string, path: string): boolean => servedKeys.has(routeKey({ method, path }));
  const routes = served.map((route): RouteOwnership => {
    // A claim on a route that is served by itself says nothing of an `ALL` route beside it.
    const claims = claimsOn(route).filter(
      ({ route: { method } }) => method === route.method || !isServed(method, route.path),
    );
    const owners = unique(claims.flatMap(({ family }) => family ?? []));
    const excluded = claims.some(({ family }) => !family);
    const unowned = claims.length === 0 && needsOwner(route);
    return { route, claims, owners, excluded, unowned, conflicts: conflictsAmong(claims) };
  });

  const used = new Set(routes.flatMap(({ claims }) => claims));
  // Frameworks answer HEAD wherever they answer GET.
  const isImplied = ({ method, path }: Route): boolean =>
    (isHttp({ method }) && isServed('ALL', path)) || (method === 'HEAD' && isServed('GET', path));
  const byKey = new Map(routes.map((entry) => [routeKey(entry.route), entry]));
  return {
    routes,
    stale: all.filter((claim) => !used.has(claim) && !isImplied(claim.route)),
    of: (route) => byKey.get(routeKey(route)),
  };
}

/** Families may share an `ALL` route by claiming different methods of it. */
function conflictsAmong(claims: readonly Claim[]): RouteOwnership['conflicts'] {
  return [...groupBy(claims, ({ route }) => route.method).values()].flatMap((rivals) => {
    const [earlier, ...later] = uniqueBy(rivals, ({ family }) => family);
    return earlier ? later.map((claim) => ({ claim, earlier })) : [];
  });
}
