import { type Command } from 'commander';
import { unresolvedJson } from '../../report/json.js';
import { explainRoute, routeJson, routeTable } from '../../report/routes.js';
import { PAGE } from '../../routes/kinds.js';
import { RouteMatcher } from '../../routes/match.js';
import { formatRoute, parseRoute, routeKey } from '../../routes/route.js';
import type { ServedRoute } from '../../routes/table.js';
import { loadRoutes, loadRoutesAndPages } from '../../source/load-routes.js';
import { UsageError } from '../../support/errors.js';
import { nearest } from '../../support/suggest.js';
import { type StaticOptions, staticCommand } from '../define.js';
import { open } from '../open.js';
import { print, printJson, style } from '../output.js';

export interface RoutesOptions extends StaticOptions {
  explain?: string;
  pages?: boolean;
}

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'routes',
    summary: "list the server's routes, read from its source",
    examples: [
      'featuremap routes',
      'featuremap routes --rev v1.2 --entry src/main.ts',
      "featuremap routes --explain 'GET /pets/{id}'",
    ],
  })
    .option('--explain <route>', 'show the mounts, middleware and handler behind one route')
    .option('--pages', "include the front end's pages")
    .action(routesCommand);
}

async function routesCommand(options: RoutesOptions): Promise<void> {
  const asksForPage = options.explain !== undefined && parseRoute(options.explain)?.method === PAGE;
  const table = await (options.pages || asksForPage ? loadRoutesAndPages : loadRoutes)(await open(options));
  const routes = options.explain === undefined ? table.routes : select(table.routes, options.explain);
  if (options.format === 'json') {
    const rows = routes.map((route) => routeJson(route, options.explain !== undefined));
    printJson(true, { entry: table.entry ?? null, routes: rows, unresolved: unresolvedJson(table.unresolved) });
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
