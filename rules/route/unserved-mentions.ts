import type { RouteMention } from '../../src/map/model.js';
import { kindOf } from '../../src/routes/kinds.js';
import { RouteMatcher, UNKNOWN_PART } from '../../src/routes/match.js';
import { formatRoute, isFallback, needsOwner, type Route } from '../../src/routes/route.js';
import { isBelowAny, type RouteTable, type ServedRoute } from '../../src/routes/table.js';
import { unique, uniqueBy } from '../../src/support/collections.js';

/**
 * Prose is loose about routes, so a mention is unserved only when no reading of it is served. One that only a fallback
 * at `/` would answer comes back `hedged`.
 */
export function unservedMentions(mentions: readonly RouteMention[], table: RouteTable): RouteMention[] {
  if (mentions.length === 0) return [];
  const routes = table.routes.filter((route) => !isFallback(route));
  const mounts = table.opaqueMounts.filter((prefix) => prefix !== '/');
  const matcher = new RouteMatcher(routes.flatMap(waysToWrite));
  const isServed = ({ method, path }: Route): boolean =>
    [path, path.endsWith('/') ? path.slice(0, -1) : `${path}/`].some(
      (form) => matcher.match(method, form).length > 0,
    ) || isBelowAny(mounts, path);
  const fallbacks = new RouteMatcher(table.routes.filter(isFallback));
  return uniqueBy(mentions, formatRoute)
    .filter((mention) => needsOwner(mention) && !firstSegment(mention).includes(UNKNOWN_PART) && !isServed(mention))
    .flatMap((mention): RouteMention[] => {
      const fallsBack = table.opaqueMounts.includes('/') || fallbacks.match(mention.method, mention.path).length > 0;
      if (!fallsBack) return [mention];
      return isMeantForFallback(mention, routes) ? [] : [{ ...mention, hedged: true }];
    });
}

/** A file, or a page of a front end: the server keeps its own routes below a prefix, and this lies outside. */
function isMeantForFallback(mention: Route, routes: readonly ServedRoute[]): boolean {
  const own = routes.filter(({ builtin }) => !builtin);
  if (own.length === 0) return true;
  if (mention.method !== 'GET' || own.some((route) => firstSegment(route) === firstSegment(mention))) return false;
  return mention.path === '/' || /\.\w+$/.test(mention.path) || own.some(({ path }) => /^\/(api|v\d+)\//.test(path));
}

/** With any part of its prefix left out, as long as a word still leads. A socket is opened by a GET. */
function waysToWrite({ method, path }: Route): Route[] {
  const tails = [...path.matchAll(/(?!^)\/(?=[^{/])/g)].map(({ index }) => path.slice(index));
  const methods = unique([method, kindOf({ method }).openedBy ?? method]);
  return [path, ...tails].flatMap((form) => methods.map((name) => ({ method: name, path: form })));
}

function firstSegment({ path }: Route): string {
  return path.split('/')[1] ?? '';
}
