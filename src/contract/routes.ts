import type { Workspace } from '../workspace/workspace.js';
import type { ServedRoute } from '../routes/table.js';
import { loadOutline } from './outline.js';

/** The operations of an OpenAPI document as routes, each placed at its line in the document. */
export async function routesFromOpenApi(workspace: Workspace, entry: string): Promise<ServedRoute[]> {
  const { operations } = await loadOutline(workspace, entry);
  return operations.map(({ method, path, file, line, deprecated }) => ({
    ...{ method, path, file, line, deprecated },
    conditional: false,
    hidden: false,
    builtin: false,
    registrations: [],
    scope: [],
    mounts: [],
  }));
}
