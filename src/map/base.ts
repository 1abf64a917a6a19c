import { findMap } from './load.js';
import { findBase, requireBase, type Base, type BaseRequest } from '../workspace/base.js';
import type { Workspace } from '../workspace/workspace.js';

/** `findBase`, with the index's maintenance baseline as the first implicit choice. `revision` is `--base`. */
export function findMapBase(workspace: Workspace, revision?: string): Promise<Base | undefined> {
  return findBase(workspace, requestFor(workspace, revision));
}

/** For commands that mean nothing without a base. */
export function requireMapBase(workspace: Workspace, revision?: string): Promise<Base> {
  return requireBase(workspace, requestFor(workspace, revision));
}

function requestFor(workspace: Workspace, revision: string | undefined): BaseRequest {
  return { revision, baseline: async () => (await findMap(workspace))?.index?.baseline?.commit };
}
