import { isHttp, PAGE } from '../routes/kinds.js';
import { pathShape, type Route } from '../routes/route.js';
import { groupBy } from '../support/collections.js';
import type { Family, FeatureMap, RouteMention } from './model.js';

/** An entry of a family's `Routes:` line or, with no family, of the index's "Not mapped". */
export interface Claim {
  route: RouteMention;
  file: string;
  family?: Family;
}

/** Whether every route must have an owner. `Routes:` lines in prose families alone make that a matter for warnings. */
export function demandsOwners({ families }: Pick<FeatureMap, 'families'>): boolean {
  return families.some(({ style, declaresRoutes }) => style === 'executable' && declaresRoutes);
}

/** In file order, the exclusions last. */
export function claimsOf({ families, index }: FeatureMap): Claim[] {
  const owned = families.flatMap((family) => family.routes.map((route) => ({ route, file: family.file, family })));
  const excluded = index?.exclusions.flatMap(({ routes }) => routes.map((route) => ({ route, file: index.file })));
  return [...owned, ...(excluded ?? [])];
}

/** Finds the claims on a route: those that name its method or, failing that, where either side says `ALL`. */
export function claimFinder(claims: readonly Claim[]): (route: Route) => Claim[] {
  const byPath = groupBy(claims, ({ route }) => pathShape(route.path));
  return ({ method, path }) => {
    const candidates = byPath.get(pathShape(path)) ?? [];
    const exact = candidates.filter(({ route }) => route.method === method);
    // A server may render a page itself.
    if (method === 'GET' || method === 'ALL') exact.push(...candidates.filter(({ route }) => route.method === PAGE));
    if (exact.length > 0 || !isHttp({ method })) return exact;
    return candidates.filter(({ route }) => route.method === 'ALL' || (method === 'ALL' && isHttp(route)));
  };
}

/** Finds the family whose `Routes:` line names a route, served or not. */
export function ownerFinder(map: FeatureMap | undefined): (route: Route) => Family | undefined {
  const claimsOn = claimFinder(map ? claimsOf(map).filter(({ family }) => family) : []);
  return (route) => claimsOn(route)[0]?.family;
}
