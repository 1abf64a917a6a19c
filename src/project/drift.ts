// Where a document and a route table disagree about which operations there are.
import type { Workspace } from '../workspace/workspace.js';
import { nameOf } from '../repo/paths.js';
import { needsOwner, pathShape } from '../routes/route.js';
import type { RouteTable, ServedRoute } from '../routes/table.js';
import { loadRoutes } from '../source/load-routes.js';
import type { Address } from '../contract/endpoints.js';
import { loadOutline, type ListedOperation } from '../contract/outline.js';
import { finder, keysAnsweredBy, keysOfOperation } from '../contract/pairing.js';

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

export function belongsInDocument(route: ServedRoute, file = ''): boolean {
  const name = nameOf(route.path);
  const servesDocument =
    route.method === 'GET' &&
    (/^(openapi|swagger)\.(json|ya?ml)$/.test(name) || (file !== '' && name === nameOf(file)));
  return needsOwner(route) && route.method !== 'WS' && !route.hidden && !route.builtin && !servesDocument;
}

/** Middleware answers preflights, and a mounted app or a proxy whatever lies below its prefix. */
function mayBeServedUnseen({ method, path, writtenPath }: Address, { routes, opaqueMounts }: RouteTable): boolean {
  const catchAlls = routes
    .filter((route) => [method, 'ALL'].includes(route.method) && route.path.endsWith(':path}'))
    .map((route) => pathShape(route.path).replace('{*}', ''));
  // One at the root is a fallback, for static files or for errors, and would hide every difference.
  const prefixes = [...opaqueMounts, ...catchAlls]
    .map((prefix) => prefix.replace(/\/?$/, '/'))
    .filter((prefix) => prefix !== '/');
  return (
    method === 'OPTIONS' ||
    prefixes.some((prefix) => [path, writtenPath].some((full) => pathShape(full).startsWith(prefix)))
  );
}
