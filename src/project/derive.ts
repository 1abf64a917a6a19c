import { RecordingTree, stillHold, type Observation } from '../repo/recording-tree.js';
import { getOrCreate } from '../support/collections.js';
import { fingerprint } from '../support/hash.js';
import type { Workspace } from './workspace.js';

/** Enough for a base, an index and a work tree on a few branches. */
const REMEMBERED_VERSIONS = 8;

/**
 * Caches a JSON result by every file that `compute` read or looked for, in the workspace that it is handed.
 * `key` names the result and holds its other inputs, such as the config keys that matter.
 */
export async function derive<T>(
  workspace: Workspace,
  key: readonly unknown[],
  compute: (recorded: Workspace) => T | Promise<T>,
): Promise<T> {
  const { cache, tree } = workspace;
  const versions = cache.get<string[]>(['versions', ...key]) ?? [];
  for (const version of versions) {
    const inputs = cache.get<Observation[]>(['inputs', version]);
    const result = inputs && stillHold(inputs, tree) ? cache.get<T>(['result', version]) : undefined;
    if (result !== undefined) return result;
  }

  const recording = new RecordingTree(tree);
  const result = await compute({ ...workspace, tree: recording });
  const inputs = recording.observations;
  const version = fingerprint(JSON.stringify([key, inputs]));
  cache.set(['result', version], result);
  cache.set(['inputs', version], inputs);
  cache.set(
    ['versions', ...key],
    [version, ...versions.filter((other) => other !== version)].slice(0, REMEMBERED_VERSIONS),
  );
  return result;
}

/** Makes `load` run once for each workspace. */
export function perWorkspace<T>(load: (workspace: Workspace) => T): (workspace: Workspace) => T {
  const loaded = new WeakMap<Workspace, T>();
  return (workspace) => getOrCreate(loaded, workspace, () => load(workspace));
}
