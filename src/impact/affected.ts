import { footprintsFile } from '../footprints/store.js';
import { findMap, loadMap } from '../map/load.js';
import { isScripted, type FeatureMap } from '../map/model.js';
import { loadCalls } from '../project/calls.js';
import { changedFiles } from '../repo/changes.js';
import { ifUnreadable } from '../support/errors.js';
import type { Base } from '../workspace/base.js';
import type { Workspace } from '../workspace/workspace.js';
import { Change } from './change.js';
import { familyRoutes, routeStoodFor, withEachRoute, withUncovered, type FamilyRoutes } from './family-routes.js';
import { Narrowing, type FootprintUse } from './footprints/narrowing.js';
import { changesBeyond } from './files/beyond.js';
import { SymbolGraph } from './graph/graph.js';
import { loadGraph } from './graph/load.js';
import { findTable, selectInferred, withVisits } from './inferred.js';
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
  /** Those that references select, and that a footprint rules out. */
  cleared: { id: string }[];
  /** Absent where there are no footprints, or they were not asked for. */
  footprints?: FootprintUse;
  /** With the option `routes`: all that the change reaches, in either version. */
  routes?: string[];
  /** Changed server files that no reference accounts for. Each selects every family. */
  unaccounted: string[];
  /** Changed files that nothing links to the server, docs and tests aside. They select no family. */
  outside: string[];
  /** Changed files that may matter to a prose family, and that nothing ties to one. They select no family. */
  unplaced: string[];
  /** The families that those may affect. */
  open: Pick<AffectedFamily, 'id' | 'title'>[];
  /** Routes that the change reaches, and that no family owns or calls. */
  uncovered: string[];
  /** Whether it is known that the change leaves every other family alone, and reaches no route outside the map. */
  certain: boolean;
  /** How many families the map has. */
  total: number;
  changedFiles: number;
}

export interface ImpactOptions {
  /** False goes by references alone. */
  footprints?: boolean;
  /** Also lists the routes that the change reaches, which takes longer. */
  routes?: boolean;
}

/** The families whose recipes may behave differently in `workspace` than at `base`. */
export async function findAffected(
  workspace: Workspace,
  base: Pick<Base, 'workspace'>,
  options: ImpactOptions = {},
): Promise<Affected> {
  const map = await loadMap(workspace);
  const changes = changedFiles(base.workspace.tree, workspace.tree).filter(
    ({ path }) => path !== footprintsFile(workspace),
  );
  const paths = changes.map(({ path }) => path);
  const beyond = changesBeyond(base.workspace, workspace);
  const counts = { total: map.families.length, changedFiles: paths.length + (beyond?.paths.length ?? 0) };
  const table = await findTable(workspace, map);
  if (counts.changedFiles === 0)
    return {
      families: [],
      cleared: [],
      uncertain: [],
      unaccounted: [],
      outside: [],
      unplaced: [],
      open: [],
      uncovered: [],
      certain: true,
      ...counts,
    };

  const earlierMap = await findMap(base.workspace).catch(ifUnreadable(undefined));
  const [earlierGraph, graph] = [
    await loadGraph(base.workspace).catch(ifUnreadable(SymbolGraph.empty())),
    table ? await loadGraph(workspace) : SymbolGraph.empty(),
  ];
  const calls = table ? await loadCalls(workspace) : [];
  const visiting = await withVisits(workspace);
  const tracerOf = (version: SymbolGraph, claims?: FeatureMap): Tracer => {
    const { routes } = version.table;
    const findFamilies = (): FamilyRoutes[] =>
      withEachRoute(withUncovered(familyRoutes(visiting, calls, routes, claims), routes), options.routes ? routes : []);
    return new Tracer(version, findFamilies, workspace.config.server?.ready);
  };
  const change = new Change(
    { workspace: base.workspace, map: earlierMap, server: tracerOf(earlierGraph, earlierMap ?? map) },
    { workspace, map, server: tracerOf(graph) },
  );
  for (const path of paths) await change.addFile(path);
  await change.addPackages(paths);
  await change.addSymbols(new Set(paths));
  change.addMoves(changes);
  if (beyond) await change.addBeyond(beyond);
  if (table && paths.some((path) => /\.(json|ya?ml)$/.test(path))) {
    const { contractChanges } = await import('../project/compare.js');
    change.addContract(await contractChanges(base.workspace, workspace).catch(ifUnreadable([])));
  }

  const { selection, kinds, unaccounted } = change;
  const { unplaced, inferred } = await selectInferred(change, [base.workspace, workspace], paths);
  const outside = change.outside.filter((path) => !inferred.includes(path));
  const earlier = { workspace: base.workspace, map: earlierMap, table: earlierGraph.table };
  const footprints = options.footprints === false ? undefined : await Narrowing.of(earlier, workspace, paths, kinds);
  const cleared = footprints ? selection.narrow(footprints) : [];
  const families = selection.families();
  const left = map.families.filter(
    (family) => !families.some(({ id }) => id === family.id) && !footprints?.rulesOutAll(family.id),
  );
  const uncertain = selection.touchesServer ? await findUncertain(workspace, left) : [];
  const open = unplaced.length > 0 ? left.filter((family) => !isScripted(family)) : [];
  const uncovered = selection.uncovered();
  // Code that the server cannot load is known to do nothing, unless the server was not read in full.
  const isReadInFull = graph.table.unresolved.length === 0;
  const certain =
    uncertain.length + uncovered.length + unplaced.length === 0 &&
    outside.every((path) => kinds.of(path) === 'code') &&
    (isReadInFull || !paths.some((path) => ['loaded', 'code'].includes(kinds.of(path))));
  return {
    families,
    cleared: cleared.map((id) => ({ id })),
    footprints: footprints?.use,
    routes: options.routes ? [...selection.reached].flatMap((id) => routeStoodFor(id) ?? []) : undefined,
    uncertain,
    unaccounted: unaccounted.sort(),
    outside: outside.sort(),
    unplaced,
    open: open.map(({ id, title }) => ({ id, title })),
    uncovered,
    certain,
    ...counts,
  };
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
  const reasons = affected.unplaced.map((file): Reason => ({
    kind: 'indirect',
    chain: [file],
    file,
    note: 'nothing ties it to a family',
  }));
  for (const family of affected.open) added.push({ ...family, kind: 'indirect', reasons });
  const cleared = affected.cleared.filter(({ id }) => !added.some((family) => family.id === id));
  return { ...affected, families: [...affected.families, ...added], cleared, uncertain: [], open: [] };
}
