import { findMap, loadMap } from '../map/load.js';
import { loadCalls } from '../project/calls.js';
import { changedFiles } from '../repo/changes.js';
import { loadRoutes } from '../source/load-routes.js';
import { ifUnreadable } from '../support/errors.js';
import type { Base } from '../workspace/base.js';
import type { Workspace } from '../workspace/workspace.js';
import { Change } from './change.js';
import { familyRoutes } from './family-routes.js';
import { SymbolGraph } from './graph/graph.js';
import { loadGraph } from './graph/load.js';
import type { Reason } from './reasons.js';
import type { AffectedFamily } from './selection.js';
import { Tracer } from './tracer.js';
import { findUncertain, type UncertainFamily } from './uncertain.js';

/** What to replay after a change, and why. Plain JSON. */
export interface Affected {
  /** Direct first, then indirect, then global. */
  families: AffectedFamily[];
  /** Not among `families`. */
  uncertain: UncertainFamily[];
  /** Changed server files that neither references nor `Source:` account for. Each selects every family. */
  unaccounted: string[];
  /** Changed files outside the server's folders that nothing names, docs and tests aside. They select no family. */
  outside: string[];
  /** How many families the map has. */
  total: number;
  changedFiles: number;
}

/** The families whose recipes may behave differently in `workspace` than at `base`. */
export async function findAffected(workspace: Workspace, base: Pick<Base, 'workspace'>): Promise<Affected> {
  const map = await loadMap(workspace);
  const changes = changedFiles(base.workspace.tree, workspace.tree);
  const paths = changes.map(({ path }) => path);
  const counts = { total: map.families.length, changedFiles: paths.length };
  await loadRoutes(workspace);
  if (paths.length === 0) return { families: [], uncertain: [], unaccounted: [], outside: [], ...counts };

  const earlierMap = await findMap(base.workspace).catch(ifUnreadable(undefined));
  const [earlierGraph, graph] = [
    await loadGraph(base.workspace).catch(ifUnreadable(SymbolGraph.empty())),
    await loadGraph(workspace),
  ];
  const calls = await loadCalls(workspace);
  const ready = workspace.config.server?.ready;
  const change = new Change(
    {
      workspace: base.workspace,
      map: earlierMap,
      server: new Tracer(
        earlierGraph,
        () => familyRoutes(map, calls, earlierGraph.table.routes, earlierMap ?? map),
        ready,
      ),
    },
    { workspace, map, server: new Tracer(graph, () => familyRoutes(map, calls, graph.table.routes), ready) },
  );
  for (const path of paths) await change.addFile(path);
  change.addSymbols(new Set(paths));
  change.addMoves(changes);
  if (paths.some((path) => /\.(json|ya?ml)$/.test(path))) {
    const { contractChanges } = await import('../project/compare.js');
    change.addContract(await contractChanges(base.workspace, workspace).catch(ifUnreadable([])));
  }

  const families = change.selection.families();
  const left = map.families.filter((family) => !families.some(({ id }) => id === family.id));
  const uncertain = change.selection.touchesServer ? await findUncertain(workspace, left) : [];
  return { families, uncertain, unaccounted: change.unaccounted.sort(), outside: change.outside.sort(), ...counts };
}

/** Moves the uncertain families into the selection. */
export function includingUncertain(affected: Affected): Affected {
  const added = affected.uncertain.map(({ id, title, causes }): AffectedFamily => {
    const reasons = causes.map(({ name, file, line }): Reason => ({
      kind: 'indirect',
      chain: [name],
      file,
      line,
      note: 'it may call any route',
    }));
    return { id, title, kind: 'indirect', reasons };
  });
  return { ...affected, families: [...affected.families, ...added], uncertain: [] };
}
