import { derive } from '../project/derive.js';
import type { Workspace } from '../project/workspace.js';
import type { ServedRoute } from '../routes/table.js';
import { loadDocument } from './document.js';
import { endpointsOf } from './endpoints.js';

/** The operations of an OpenAPI document as routes, each placed at its line in the document. */
export function routesFromOpenApi(workspace: Workspace, file: string): Promise<ServedRoute[]> {
  return derive(workspace, ['openapi-routes', file], async ({ tree }) =>
    endpointsOf(await loadDocument(tree, file)).map(({ method, path, node, locate }) => ({
      method,
      path,
      ...locate(),
      deprecated: node.deprecated === true,
      conditional: false,
      hidden: false,
      builtin: false,
      registrations: [],
      scope: [],
      mounts: [],
    })),
  );
}
