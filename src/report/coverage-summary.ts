import { isDriven, type Coverage, type CoverageCounts, type Drive, type RouteCoverage } from '../project/coverage.js';
import { formatRoute, parseRoute, routeKey } from '../routes/route.js';

export interface FamilyCoverage {
  id: string;
  title: string;
  file: string;
  subFeatures: number;
  recipes: number;
  /** How many routes it owns. */
  routes: number;
  driven: number;
  /** Null until something has been replayed. */
  proven: number | null;
  undriven: string[];
}

/** The JSON of `coverage`, from which its other formats are drawn too. */
export interface CoverageSummary extends CoverageCounts {
  basis: Coverage['basis'];
  proven: number | null;
  /** Driven routes as a share of those not excluded, rounded down to a tenth. */
  percent: number;
  unowned: string[];
  undriven: string[];
  multipleOwners: string[];
  families: FamilyCoverage[];
  details: { route: string; owners: string[]; excluded: boolean; drive: Drive; proven: boolean | null }[];
}

/** `provenRoutes` are those that answered a replay. */
export function summariseCoverage(
  { basis, counts, routes, families }: Coverage,
  provenRoutes?: readonly string[],
): CoverageSummary {
  const keys = provenRoutes && new Set(provenRoutes.flatMap((text) => parseRoute(text) ?? []).map(routeKey));
  const isProven = ({ route, owners }: RouteCoverage): boolean => owners.length > 0 && !!keys?.has(routeKey(route));
  const provenAmong = (some: RouteCoverage[]): number | null => (keys ? some.filter(isProven).length : null);
  const names = (some: RouteCoverage[]): string[] => some.map(({ route }) => formatRoute(route));
  const undrivenAmong = (some: RouteCoverage[]): string[] =>
    names(some.filter((entry) => entry.owners.length > 0 && !isDriven(entry)));
  return {
    basis,
    ...counts,
    proven: provenAmong(routes),
    percent: percentOf(counts.driven, counts.routes - counts.excluded),
    unowned: names(routes.filter(({ owners, excluded }) => owners.length === 0 && !excluded)),
    undriven: undrivenAmong(routes),
    multipleOwners: names(routes.filter(({ contested }) => contested)),
    families: families.map(({ family: { id, title, file, subFeatures, recipes }, routes: owned }) => ({
      id,
      title,
      file,
      subFeatures: subFeatures.length,
      recipes: recipes.length,
      routes: owned.length,
      driven: owned.filter(isDriven).length,
      proven: provenAmong(owned),
      undriven: undrivenAmong(owned),
    })),
    details: routes.map((entry) => ({
      route: formatRoute(entry.route),
      owners: entry.owners.map(({ id }) => id),
      excluded: entry.excluded,
      drive: entry.drive,
      proven: keys ? isProven(entry) : null,
    })),
  };
}

/** Rounded down, so that 100 means all. */
export function percentOf(part: number, whole: number): number {
  return whole === 0 ? 100 : Math.floor((1000 * part) / whole) / 10;
}
