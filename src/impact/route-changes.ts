import { diffRoutes } from '../routes/diff.js';
import { formatRoute, routeKey } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import type { ServerVersion } from './evidence.js';
import type { Sym } from './graph/symbols.js';
import type { Selection } from './selection.js';

/** Selects for routes that came, went, or have other hooks than before although no hook's code changed. */
export function selectChangedRoutes(
  selection: Selection,
  before: ServerVersion,
  after: ServerVersion,
  edited: ReadonlySet<Sym>,
): void {
  const { added, removed, deprecated } = diffRoutes(before.graph.table.routes, after.graph.table.routes);
  const earlier = new Map(before.graph.table.routes.map((route) => [routeKey(route), route]));
  const rewired = after.graph.table.routes.filter((route) => {
    const old = earlier.get(routeKey(route));
    const [was, is] = [old ? before.graph.scopeOf(old) : [], after.graph.scopeOf(route)];
    const hashes = (symbols: Sym[]): string => symbols.map(({ unit }) => unit.hash).join();
    return old && hashes(was) !== hashes(is) && ![...was, ...is].some((symbol) => edited.has(symbol));
  });
  for (const route of removed) selectRoute(selection, before, route, 'removed');
  for (const route of added) selectRoute(selection, after, route, 'added');
  for (const route of deprecated) selectRoute(selection, after, route, 'deprecated');
  for (const route of rewired) selectRoute(selection, after, route, 'has other hooks');
}

export function selectRoute(selection: Selection, { families }: ServerVersion, route: ServedRoute, what: string): void {
  const reason = { chain: [`${formatRoute(route)} ${what}`], file: route.file, line: route.line };
  selection.touchesServer = true;
  for (const { family, owned, called } of families) {
    if (owned.includes(route)) selection.add(family.id, { kind: 'direct', ...reason });
    else if (called.includes(route))
      selection.add(family.id, { kind: 'indirect', ...reason, note: 'its recipes call the route' });
  }
}
