import { derive } from '../workspace/derive.js';
import type { Workspace } from '../workspace/workspace.js';
import { METHODS } from '../routes/route.js';
import type { Place } from '../support/position.js';
import type { Address } from './endpoints.js';

export interface ListedOperation extends Address, Place {
  deprecated: boolean;
}

/** What most questions need of a document, small enough to cache. */
export interface DocumentOutline {
  operations: ListedOperation[];
  sha256: string;
}

export function loadOutline(workspace: Workspace, file: string): Promise<DocumentOutline> {
  return derive(workspace, ['openapi-outline', file], async ({ tree }) => {
    const [{ loadDocument }, { endpointsOf }] = await Promise.all([import('./document.js'), import('./endpoints.js')]);
    const document = await loadDocument(tree, file);
    const operations = endpointsOf(document)
      .filter(({ method }) => METHODS.includes(method))
      .map(({ method, path, writtenPath, basePaths, node, locate }) => ({
        ...{ method, path, writtenPath, basePaths },
        ...locate(),
        deprecated: node.deprecated === true,
      }));
    return { operations, sha256: document.sha256 };
  });
}

/** The server's OpenAPI document: `openapi` in the config, or else an `entry` that is one. */
export function documentFile({ config: { openapi, entry } }: Workspace): string | undefined {
  return openapi ?? (entry !== undefined && /\.(json|ya?ml)$/i.test(entry) ? entry : undefined);
}
