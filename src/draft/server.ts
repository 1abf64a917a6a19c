import type { Route } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { loadRoutes } from '../source/load-routes.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Server } from './family-draft.js';
import { accountsOf } from './plan/account.js';
import { Resources } from './plan/resources.js';
import { loadShapes } from './shapes.js';
import { callable } from './stub.js';

/** What the source, the document and the config tell of the server. Reading the shapes takes seconds. */
export async function loadServer(workspace: Workspace, { withShapes = true } = {}): Promise<Server> {
  const { routes } = await loadRoutes(workspace);
  const { identities = {}, server } = workspace.config;
  const served = new Map<Route, ServedRoute>(routes.map((route) => [callable(route, routes), route]));
  const shapes = withShapes ? await loadShapes(workspace, routes) : undefined;
  return {
    resources: new Resources([...served.keys()]),
    shapeOf: (route) => shapes?.get(served.get(route) as ServedRoute) ?? {},
    identities: Object.keys(identities),
    accounts: accountsOf(workspace),
    hasKey: JSON.stringify([server?.env, server?.start]).includes('FEATUREMAP_KEY'),
  };
}
