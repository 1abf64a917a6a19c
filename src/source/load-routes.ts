import { perWorkspace } from '../project/derive.js';
import { compareRoutes, parseRoute } from '../routes/route.js';
import type { RouteTable } from '../routes/table.js';
import { UsageError } from '../support/errors.js';

/** The route table. Throws a UsageError when there is no server, or several and no choice. */
export const loadRoutes = perWorkspace(async ({ config, configFile }): Promise<RouteTable> => {
  await Promise.resolve();
  if (!config.routes) throw new UsageError('found no server', 'set `entry` or `routes` in featuremap.yaml');
  const flags = { deprecated: false, conditional: false, hidden: false, builtin: false };
  const routes = config.routes
    .flatMap((text) => parseRoute(text) ?? [])
    .map((route) => ({ ...route, file: configFile, line: 1, ...flags, registrations: [], scope: [], mounts: [] }));
  return { routes: routes.sort(compareRoutes), unresolved: [], opaqueMounts: [], loadedFiles: [] };
});
