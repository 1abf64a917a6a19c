import { loadMentioners } from '../citations/addresses.js';
import { findMap } from '../map/load.js';
import { routeKey } from '../routes/route.js';
import type { RouteTable } from '../routes/table.js';
import { loadPages, tracksPages, withPages } from '../source/load-pages.js';
import { findRoutes, loadRoutes, loadRoutesAndPages } from '../source/load-routes.js';
import { ifUnreadable } from '../support/errors.js';
import type { Workspace } from '../workspace/workspace.js';

/**
 * The routes that coverage and diffs are about. That is the route table and, of the pages that need no owner, those
 * that the map mentions in one of `versions`. With no server it is all the pages.
 */
export async function loadDescribedRoutes(
  workspace: Workspace,
  versions: readonly Workspace[] = [workspace],
): Promise<RouteTable> {
  const pages = await loadPages(workspace);
  if (pages.frontEnds.length === 0) return loadRoutes(workspace);
  for (const version of versions) if (await tracksPages(version)) return loadRoutesAndPages(workspace);
  const table = await findRoutes(workspace);
  if (!table) return pages.pages.length > 0 ? loadRoutesAndPages(workspace) : loadRoutes(workspace);

  const mentioned = new Set<string>();
  for (const version of versions) {
    if (!(await findMap(version).catch(ifUnreadable(undefined)))) continue;
    for (const key of (await loadMentioners(version)).keys()) mentioned.add(key);
  }
  return withPages(table, pages, (page) => mentioned.has(routeKey(page)));
}

/** Undefined where this version has neither a server nor pages. */
export async function findDescribedRoutes(
  workspace: Workspace,
  versions?: readonly Workspace[],
): Promise<RouteTable | undefined> {
  const isEmpty = (await loadPages(workspace)).pages.length === 0 && !(await findRoutes(workspace));
  return isEmpty ? undefined : loadDescribedRoutes(workspace, versions);
}
