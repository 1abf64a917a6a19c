import { loadMap } from '../map/load.js';
import { sourceCovering } from '../map/sources.js';
import { loadCalls } from '../project/calls.js';
import type { Workspace } from '../workspace/workspace.js';
import { formatRoute } from '../routes/route.js';
import { familyRoutes, type FamilyRoutes } from './family-routes.js';
import { FileKinds } from './file-kinds.js';
import { usesOfFile } from './files/readers.js';
import { WaysIn } from './files/ways-in.js';
import { SymbolGraph } from './graph/graph.js';
import { loadGraph } from './graph/load.js';
import { findTable, inferredOwners, withVisits } from './inferred.js';
import { Selection } from './selection.js';
import { Tracer } from './tracer.js';

export interface Owner {
  family: string;
  /** Its own file, a `Source:` entry, a handler of its routes, what it cites, or (where there is none of those) references. */
  by: 'map' | 'source' | 'handler' | 'inferred' | 'reference';
  /** The entry, the route, or the chain of references. */
  detail: string;
}

export interface FileOwners {
  path: string;
  families: string[];
  owners: Owner[];
  /** Why a change to it can affect every family. */
  global?: string;
}

/** Plain JSON. */
export interface Owners {
  files: FileOwners[];
  /** The server's files among them that no family owns. */
  unowned: string[];
}

/** Who owns each file. A file that only the `earlier` version has is looked up there. */
export async function findOwners(workspace: Workspace, paths: readonly string[], earlier?: Workspace): Promise<Owners> {
  const map = await loadMap(workspace);
  const table = await findTable(workspace, map);
  const [calls, visiting] = [table ? await loadCalls(workspace) : [], await withVisits(workspace)];
  const inferredFor = await inferredOwners(workspace, earlier);
  const tracerAt = async (version: Workspace): Promise<Tracer> => {
    const graph = table ? await loadGraph(version) : SymbolGraph.empty();
    return new Tracer(graph, () => familyRoutes(visiting, calls, graph.table.routes), workspace.config.server?.ready);
  };
  const now = await tracerAt(workspace);
  const before = earlier && paths.some((path) => !workspace.tree.has(path)) ? await tracerAt(earlier) : now;
  const kinds = new FileKinds(workspace, map, [before.graph, now.graph]);
  const ways = await WaysIn.of(workspace, map, now.graph, kinds);
  const earlierWays = earlier && before !== now ? await WaysIn.of(earlier, map, before.graph, kinds) : ways;

  const files = paths.map((path): FileOwners => {
    const tracer = workspace.tree.has(path) ? now : before;
    const owners = tracer.families.flatMap((routes) => statedOwner(routes, path) ?? []);
    let global = ['manifest', 'settings', 'migration', 'global'].includes(kinds.of(path))
      ? 'the whole server depends on it'
      : undefined;
    if (owners.length === 0) {
      const selection = new Selection(map);
      const readers = usesOfFile(tracer === now ? ways : earlierWays, kinds, path).map(({ holder }) => holder);
      const symbols =
        tracer.graph.files.get(path)?.symbols ?? readers.flatMap((holder) => ('symbol' in holder ? holder.symbol : []));
      global ??= readers.find((holder) => 'everyone' in holder)?.everyone;
      for (const symbol of symbols) selection.addTrace(tracer.trace(symbol));
      for (const { id, reasons } of selection.families()) {
        // Calling a route does not make its code one's own.
        const owned = tracer.families.find(({ family }) => family.id === id)?.owned.map(formatRoute) ?? [];
        const reason = reasons.find(({ kind, chain }) => kind !== 'global' && owned.includes(chain.at(-1) ?? ''));
        if (reason) owners.push({ family: id, by: 'reference', detail: reason.chain.join(' -> ') });
        global ??= reasons.find(({ kind }) => kind === 'global')?.chain.join(' -> ');
      }
    }
    for (const { family, inference } of inferredFor(path)) {
      const isNew = !owners.some((owner) => owner.family === family.id);
      if (isNew) owners.push({ family: family.id, by: 'inferred', detail: inference.via.join(' -> ') });
    }
    return { path, families: owners.map(({ family }) => family), owners, ...(global !== undefined && { global }) };
  });
  const isServerFile = (path: string): boolean =>
    kinds.of(path) === 'loaded' || (['other', 'code'].includes(kinds.of(path)) && kinds.isServerFile(path));
  return {
    files,
    unowned: files.filter(({ path, families }) => families.length === 0 && isServerFile(path)).map(({ path }) => path),
  };
}

function statedOwner({ family, owned }: FamilyRoutes, path: string): Owner | undefined {
  if (family.file === path) return { family: family.id, by: 'map', detail: family.title };
  const entry = sourceCovering(family, path);
  if (entry) return { family: family.id, by: 'source', detail: entry.text };
  const route = owned.find(({ handler, file, builtin }) => handler?.file === path || (file === path && !builtin));
  return route && { family: family.id, by: 'handler', detail: formatRoute(route) };
}
