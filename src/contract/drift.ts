// Where a document and a route table disagree about which operations there are.
import { perWorkspace } from '../project/derive.js';
import type { Workspace } from '../project/workspace.js';
import { nameOf } from '../repo/paths.js';
import { HTTP_METHODS, needsOwner, pathShape, type Route } from '../routes/route.js';
import type { RouteTable, ServedRoute } from '../routes/table.js';
import { loadRoutes } from '../source/load-routes.js';
import type { Address } from './endpoints.js';
import { loadOutline, type ListedOperation } from './outline.js';
import { operationKey, servedKeys, withoutTrailingSlash, writtenKeys } from './pairing.js';

export interface Drift {
  /** The document. */
  file: string;
  /** Each with what the other side has if a trailing slash is ignored. */
  undocumented: { route: ServedRoute; twin?: ListedOperation }[];
  unserved: { operation: ListedOperation; twin?: ServedRoute }[];
  table: RouteTable;
}

/** Undefined where the config names no document. */
export const findDrift = perWorkspace(async (workspace: Workspace): Promise<Drift | undefined> => {
  const file = workspace.config.openapi;
  if (file === undefined) return undefined;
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
  return { file, undocumented, unserved, table };
});

/** With and without the servers' base path, which a gateway may strip before the server sees a request. */
export function keysOfOperation(operation: Address): string[] {
  return [...servedKeys(operation), ...writtenKeys(operation)];
}

/** Frameworks answer HEAD wherever they answer GET, and a socket opens with a GET. */
export function keysAnsweredBy({ method, path }: Route): string[] {
  const methods = { ALL: HTTP_METHODS, GET: ['GET', 'HEAD'], WS: ['GET'] }[method] ?? [method];
  return methods.map((answered) => operationKey({ method: answered, path }));
}

type Find<T> = (keys: readonly string[]) => T | undefined;

/** `loose` ignores a trailing slash. */
export function finder<T>(items: readonly T[], keysOf: (item: T) => string[]): Record<'exact' | 'loose', Find<T>> {
  const indexBy = (spell: (key: string) => string): Find<T> => {
    const index = new Map(items.flatMap((item) => keysOf(item).map((key) => [spell(key), item])));
    return (keys) => keys.map((key) => index.get(spell(key))).find((item) => item !== undefined);
  };
  return { exact: indexBy((key) => key), loose: indexBy(withoutTrailingSlash) };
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
