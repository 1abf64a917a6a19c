// Where a document and a route table disagree about which operations there are.
import type { Address } from '../contract/endpoints.js';
import { loadOutline, type ListedOperation } from '../contract/outline.js';
import { belongsInDocument, finder, keysAnsweredBy, keysOfOperation } from '../contract/pairing.js';
import { pathShape } from '../routes/route.js';
import { isBelowAny, type RouteTable, type ServedRoute } from '../routes/table.js';
import { loadRoutes } from '../source/load-routes.js';
import type { Workspace } from '../workspace/workspace.js';

export interface Drift {
  /** Each with what the other side has if a trailing slash is ignored. */
  undocumented: { route: ServedRoute; twin?: ListedOperation }[];
  unserved: { operation: ListedOperation; twin?: ServedRoute }[];
}

export async function findDrift(workspace: Workspace, file: string): Promise<Drift> {
  const { operations } = await loadOutline(workspace, file);
  const table = await loadRoutes(workspace);
  const documented = finder(operations, keysOfOperation);
  const served = finder(table.routes, keysAnsweredBy);

  const undocumented = table.routes
    .filter((route) => belongsInDocument(route, file) && !documented.exact(keysAnsweredBy(route)))
    .map((route) => ({ route, twin: documented.loose(keysAnsweredBy(route)) }));
  const unserved = operations
    .filter((operation) => !served.exact(keysOfOperation(operation)) && !mayBeServedUnseen(operation, table))
    .map((operation) => ({ operation, twin: served.loose(keysOfOperation(operation)) }));
  return { undocumented, unserved };
}

/** Middleware answers preflights, and a mounted app or a proxy whatever lies below its prefix. */
function mayBeServedUnseen({ method, path, writtenPath }: Address, { routes, opaqueMounts }: RouteTable): boolean {
  const catchAlls = routes
    .filter((route) => [method, 'ALL'].includes(route.method) && route.path.endsWith(':path}'))
    .map((route) => pathShape(route.path).replace('{*}', ''));
  // One at the root is a fallback, for static files or for errors, and would hide every difference.
  const prefixes = [...opaqueMounts, ...catchAlls].filter((prefix) => prefix !== '/' && prefix !== '');
  return method === 'OPTIONS' || [path, writtenPath].some((full) => isBelowAny(prefixes, pathShape(full)));
}
