import { loadMentioners } from '../citations/addresses.js';
import { demandsOwners } from '../map/claims.js';
import { loadMap } from '../map/load.js';
import type { Family } from '../map/model.js';
import { PAGE } from '../routes/kinds.js';
import { needsOwner, routeKey } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { tracksPages } from '../source/load-pages.js';
import { getOrCreate, unique } from '../support/collections.js';
import { loadCalls, type MatchedCall } from './calls.js';
import { perWorkspace } from '../workspace/derive.js';
import { loadDescribedRoutes } from './described-routes.js';
import { joinOwnership } from './ownership.js';

/** How well a route is driven, best first. A map with no `Routes:` lines has only `mentioned` and `none`. */
export const DRIVES = ['success', 'refusals', 'known-bug', 'other-family', 'mentioned', 'blocked', 'none'] as const;
export type Drive = (typeof DRIVES)[number];

export interface RouteCoverage {
  route: ServedRoute;
  /** The families that own it or, where mentions count, that mention it. */
  owners: Family[];
  /** Listed under "Not mapped", and not owned. */
  excluded: boolean;
  /** Owned twice, or both owned and excluded. */
  contested: boolean;
  drive: Drive;
}

export interface CoverageCounts {
  routes: number;
  owned: number;
  /** Of the owned. */
  driven: number;
  excluded: number;
}

export interface Coverage {
  /** `mentions` where no executable family has a `Routes:` line: a route that it names counts as owned and as driven. */
  basis: 'recipes' | 'mentions';
  counts: CoverageCounts;
  /** The served routes, less the HEAD and OPTIONS routes that the map does not list. */
  routes: RouteCoverage[];
  families: { family: Family; routes: RouteCoverage[] }[];
}

export const loadCoverage = perWorkspace(async (workspace): Promise<Coverage> => {
  const map = await loadMap(workspace);
  const served = joinOwnership(map, (await loadDescribedRoutes(workspace)).routes).routes;
  const callsTo = new Map<string, MatchedCall[]>();
  for (const call of await loadCalls(workspace)) {
    for (const route of call.routes) getOrCreate(callsTo, routeKey(route), () => []).push(call);
  }
  const mentioning = await loadMentioners(workspace);
  const byRecipes = demandsOwners(map);
  const pagesNeedOwners = await tracksPages(workspace);
  const isOwnedByMention = ({ method }: ServedRoute, mentioners: readonly Family[]): boolean =>
    (method === PAGE && !pagesNeedOwners) || mentioners.some(({ declaresRoutes }) => !declaresRoutes);

  const routes = served
    .filter(({ route, claims }) => needsOwner(route) || claims.length > 0)
    .map(({ route, owners: claimants, excluded, conflicts }): RouteCoverage => {
      const calls = callsTo.get(routeKey(route)) ?? [];
      const mentioners = mentioning.get(routeKey(route)) ?? [];
      if (claimants.length > 0 || (byRecipes && !isOwnedByMention(route, mentioners))) {
        const flags = { excluded: excluded && claimants.length === 0, contested: conflicts.length > 0 };
        const drive = driveOf(calls, claimants);
        return {
          route,
          owners: claimants,
          ...flags,
          drive: drive === 'none' && mentioners.some((family) => claimants.includes(family)) ? 'mentioned' : drive,
        };
      }
      const owners = excluded ? [] : unique([...mentioners, ...calls.map(({ family }) => family)]);
      return { route, owners, excluded, contested: false, drive: owners.length > 0 ? 'mentioned' : 'none' };
    });

  const owned = new Map<Family, RouteCoverage[]>(map.families.map((family) => [family, []]));
  for (const entry of routes) for (const owner of entry.owners) owned.get(owner)?.push(entry);
  return {
    basis: byRecipes ? 'recipes' : 'mentions',
    counts: countsOf(routes),
    routes,
    families: [...owned].map(([family, entries]) => ({ family, routes: entries })),
  };
});

export function isDriven({ owners, drive }: RouteCoverage): boolean {
  return owners.length > 0 && drive !== 'blocked' && drive !== 'none';
}

function countsOf(routes: readonly RouteCoverage[]): CoverageCounts {
  return {
    routes: routes.length,
    owned: routes.filter(({ owners }) => owners.length > 0).length,
    driven: routes.filter(isDriven).length,
    excluded: routes.filter(({ excluded }) => excluded).length,
  };
}

function driveOf(calls: readonly MatchedCall[], owners: readonly Family[]): Drive {
  const runnable = calls.filter(({ recipe }) => !recipe?.blocked);
  if (runnable.length === 0) return calls.length > 0 ? 'blocked' : 'none';
  if (!runnable.some(({ family }) => owners.includes(family))) return 'other-family';
  const sound = runnable.filter(({ recipe }) => !recipe?.knownBug);
  if (sound.length === 0) return 'known-bug';
  return sound.every(expectsRefusal) ? 'refusals' : 'success';
}

function expectsRefusal({ call: { expects = [] } }: MatchedCall): boolean {
  return expects.length > 0 && expects.every((status) => /^[45]/.test(status));
}
