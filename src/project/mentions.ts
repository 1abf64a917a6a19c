import type { Family, FeatureMap } from '../map/model.js';
import { RouteMatcher } from '../routes/match.js';
import type { ServedRoute } from '../routes/table.js';
import { getOrCreate, unique } from '../support/collections.js';

/** The families whose text names each route. */
export function mentionsByRoute({ families }: FeatureMap, served: readonly ServedRoute[]): Map<ServedRoute, Family[]> {
  const matcher = new RouteMatcher(served);
  const mentioning = new Map<ServedRoute, Family[]>();
  for (const family of families) {
    const named = unique(family.mentions.flatMap(({ method, path }) => matcher.match(method, path)));
    for (const route of named) getOrCreate(mentioning, route, () => []).push(family);
  }
  return mentioning;
}
