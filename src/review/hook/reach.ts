import { check } from '../../check/check.js';
import { findAffected, type Affected, type ImpactOptions } from '../../impact/affected.js';
import { FileKinds } from '../../impact/file-kinds.js';
import { WaysIn } from '../../impact/files/ways-in.js';
import { loadGraph } from '../../impact/graph/load.js';
import { loadMap } from '../../map/load.js';
import { withinParsingLimit } from '../../source/modules/parsing-limit.js';
import type { Base } from '../../workspace/base.js';
import type { Workspace } from '../../workspace/workspace.js';

/** Characters of source, which take about a second. A clock would give a busy machine another answer. */
const MOST_PARSED = 750_000;

/** What a commit affects, or undefined where too much of the server has yet to be read for a commit to wait. */
export function affectedInTime(
  workspace: Workspace,
  base: Base,
  options: ImpactOptions,
): Promise<Affected | undefined> {
  return withinParsingLimit(workspace.cache, MOST_PARSED, () => findAffected(workspace, base, options));
}

/** Fills the cache with what the next commit's hook will ask for. */
export async function readAhead(workspace: Workspace): Promise<void> {
  await check(workspace);
  const [map, graph] = [await loadMap(workspace), await loadGraph(workspace)];
  for (const symbol of graph.symbols) graph.uses(symbol);
  await WaysIn.of(workspace, map, graph, new FileKinds(workspace, map, [graph]));
}
