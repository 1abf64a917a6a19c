import { findMap } from '../map/load.js';
import { PAGE } from '../routes/kinds.js';
import { compareRoutes, routeKey } from '../routes/route.js';
import type { RouteTable, ServedRoute } from '../routes/table.js';
import { uniqueBy } from '../support/collections.js';
import { ifUnreadable } from '../support/errors.js';
import { derive, perWorkspace } from '../workspace/derive.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Page, PageTable } from './pages/model.js';

/** The pages of the repository's front ends, whether or not they need an owner. None with `pages: false`. */
export const loadPages = perWorkspace(async (workspace): Promise<PageTable> => {
  const { pages, settings } = workspace.config;
  if (pages === false) return { frontEnds: [], pages: [], unresolved: [] };
  return derive(workspace, ['pages', Array.isArray(pages) ? pages : null, settings], async (recorded) =>
    (await import('./pages/read.js')).readPages(recorded),
  );
});

/** Whether pages belong to the route table, and so need an owner: the config says so, or a family claims one. */
export async function tracksPages(workspace: Workspace): Promise<boolean> {
  if (workspace.config.pages !== undefined) return workspace.config.pages !== false;
  // Reading the map is the dearer question, and most servers have no front end.
  const hasFrontEnd = await derive(
    workspace,
    ['front end'],
    async (recorded) => (await import('./pages/read.js')).findFrontEnds(recorded).length > 0,
  );
  if (!hasFrontEnd) return false;
  const map = await findMap(workspace).catch(ifUnreadable(undefined));
  return map?.families.some(({ routes }) => routes.some(({ method }) => method === PAGE)) ?? false;
}

/** A server's table, with the pages too, or with those that are `wanted`. */
export function withPages(
  table: RouteTable,
  { pages, unresolved }: PageTable,
  wanted?: (route: ServedRoute) => boolean,
): RouteTable {
  const routes = pages
    .filter(({ endpoint }) => !endpoint)
    .map(pageRoute)
    .filter(wanted ?? (() => true));
  return {
    ...table,
    routes: uniqueBy([...table.routes, ...routes], routeKey).sort(compareRoutes),
    unresolved: wanted ? table.unresolved : [...table.unresolved, ...unresolved],
  };
}

export function pageRoute({ path, file, line }: Page): ServedRoute {
  const flags = { deprecated: false, conditional: false, hidden: false, builtin: false };
  return { method: PAGE, path, file, line, ...flags, registrations: [], scope: [], mounts: [] };
}
