import { explainRoute, routeJson, routeTable } from '../../report/routes.js';
import { RouteMatcher } from '../../routes/match.js';
import { formatRoute, parseRoute, routeKey } from '../../routes/route.js';
import type { ServedRoute } from '../../routes/table.js';
import { loadRoutes } from '../../source/load-routes.js';
import { UsageError } from '../../support/errors.js';
import { nearest } from '../../support/suggest.js';
import type { StaticOptions } from '../define.js';
import { open } from '../open.js';
import { print, printJson, style } from '../output.js';

export interface RoutesOptions extends StaticOptions {
  explain?: string;
}

export async function routesCommand(options: RoutesOptions): Promise<void> {
  const table = await loadRoutes(await open(options));
  const routes = options.explain === undefined ? table.routes : select(table.routes, options.explain);
  if (options.format === 'json') {
    const rows = routes.map((route) => routeJson(route, options.explain !== undefined));
    printJson(true, { entry: table.entry ?? null, routes: rows, unresolved: table.unresolved });
  } else
    print(
      options.explain === undefined ? routeTable(table, style) : routes.flatMap((route) => explainRoute(route, style)),
    );
}

/** By its template, or by a path that it serves. */
function select(routes: readonly ServedRoute[], text: string): readonly ServedRoute[] {
  const wanted = parseRoute(text);
  if (!wanted)
    throw new UsageError(`${text} is not a route`, "write a method and a path, as in --explain 'GET /pets/{id}'");
  const exact = routes.filter((route) => routeKey(route) === routeKey(wanted));
  const found = exact.length > 0 ? exact : new RouteMatcher(routes).match(wanted.method, wanted.path);
  if (found.length > 0) return found;
  const similar = nearest(formatRoute(wanted), routes.map(formatRoute));
  throw new UsageError(
    `the server does not serve ${formatRoute(wanted)}`,
    similar ? `did you mean ${similar}?` : 'run `featuremap routes` to list them',
  );
}
