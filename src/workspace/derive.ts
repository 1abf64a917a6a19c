import { editsSince, observeAgain, RecordingTree, type FileEdit, type Observation } from '../repo/recording-tree.js';
import { getOrCreate, unique } from '../support/collections.js';
import { fingerprint } from '../support/hash.js';
import type { Workspace } from './workspace.js';

/** Enough for a base, an index and a work tree on a few branches. */
const REMEMBERED_VERSIONS = 8;

/**
 * Caches a JSON result by every file that `compute` read or looked for, in the workspace that it is handed.
 * `key` names the result and holds its other inputs, such as the config keys that matter.
 * `carryOver` may turn the result for the nearest version into the very one that `compute` would give.
 */
export async function derive<T>(
  workspace: Workspace,
  key: readonly unknown[],
  compute: (recorded: Workspace) => T | Promise<T>,
  carryOver?: (earlier: T, edits: FileEdit[]) => Promise<T | undefined>,
): Promise<T> {
  const { cache, tree } = workspace;
  const versions = cache.get<string[]>(['versions', ...key]) ?? [];
  const putFirst = (version: string): void =>
    cache.set(['versions', ...key], unique([version, ...versions]).slice(0, REMEMBERED_VERSIONS));
  const keep = (result: T, inputs: Observation[]): T => {
    const version = fingerprint(JSON.stringify([key, inputs]));
    cache.set(['result', version], result);
    cache.set(['inputs', version], inputs);
    putFirst(version);
    return result;
  };

  const nearest = nearestVersion(workspace, versions, carryOver ? Infinity : 0);
  const earlier = nearest && cache.get<T>(['result', nearest.version]);
  if (nearest && earlier !== undefined) {
    if (nearest.edits.length === 0) {
      // A base that is asked for at every commit must not be pushed out by the edits. The first two take turns.
      if (versions.indexOf(nearest.version) > 1) putFirst(nearest.version);
      return earlier;
    }
    const carried = await carryOver?.(earlier, nearest.edits);
    if (carried !== undefined) return keep(carried, observeAgain(nearest.inputs, tree));
  }
  const recording = new RecordingTree(tree);
  const result = await compute({ ...workspace, tree: recording });
  return keep(result, recording.observations);
}

interface Nearest {
  version: string;
  inputs: Observation[];
  edits: FileEdit[];
}

/** The first of those that are the fewest edits away. */
function nearestVersion(
  { cache, tree }: Workspace,
  versions: readonly string[],
  maxEdits: number,
): Nearest | undefined {
  let nearest: Nearest | undefined;
  for (const version of versions) {
    const inputs = cache.get<Observation[]>(['inputs', version]);
    const edits = inputs && editsSince(inputs, tree, nearest ? nearest.edits.length - 1 : maxEdits);
    if (edits) nearest = { version, inputs, edits };
    if (edits?.length === 0) break;
  }
  return nearest;
}

/** Makes `load` run once for each workspace. */
export function perWorkspace<T>(load: (workspace: Workspace) => T): (workspace: Workspace) => T {
  const loaded = new WeakMap<Workspace, T>();
  return (workspace) => getOrCreate(loaded, workspace, () => load(workspace));
}
