import type { RouteMention } from '../../src/map/model.js';
import { kindOf } from '../../src/routes/kinds.js';
import { RouteMatcher, UNKNOWN_PART } from '../../src/routes/match.js';
import { formatRoute, needsOwner, type Route } from '../../src/routes/route.js';
import { isBelowAny, type RouteTable } from '../../src/routes/table.js';
import { unique, uniqueBy } from '../../src/support/collections.js';

/** Prose is loose about routes, so a mention is unserved only when no reading of it is served. */
export function unservedMentions(mentions: readonly RouteMention[], table: RouteTable): RouteMention[] {
  if (mentions.length === 0) return [];
  const matcher = new RouteMatcher(table.routes.flatMap(waysToWrite));
  const isServed = ({ method, path }: Route): boolean =>
    [path, path.endsWith('/') ? path.slice(0, -1) : `${path}/`].some(
      (form) => matcher.match(method, form).length > 0,
    ) || isBelowAny(table.opaqueMounts, path);
  return uniqueBy(mentions, formatRoute).filter(
    (mention) => needsOwner(mention) && !firstSegment(mention).includes(UNKNOWN_PART) && !isServed(mention),
  );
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
