import { perWorkspace } from '../../workspace/derive.js';
import { findRoutes } from '../../source/load-routes.js';
import { Templates } from '../files/templates.js';
import { importLayoutOf, loadServerFiles, loadTypeFiles } from './files.js';
import { SymbolGraph } from './graph.js';
import type { Snapshot } from './links.js';

/** Writing a snapshot costs about as much as patching this many files. */
const MOST_PATCHED = 24;

/**
 * The graph of a version that has no server is empty. One cache entry holds a recent version for each layout of the
 * repository, so a commit that edits a few files outlines, resolves and links only those.
 */
export const loadGraph = perWorkspace(async (workspace): Promise<SymbolGraph> => {
  const table = await findRoutes(workspace);
  if (!table) return SymbolGraph.empty();
  const { cache, tree } = workspace;
  const key = ['server-files', table.entry, importLayoutOf(tree)];
  const stored = cache.get<Snapshot>(key);
  const sources = await loadServerFiles(workspace, table, stored?.files ?? []);
  const typeSources = await loadTypeFiles(workspace, sources, stored?.files ?? []);
  const files = [...sources, ...typeSources];
  const known = new Set(stored?.files);
  const snapshot = stored && files.filter((file) => !known.has(file)).length <= MOST_PATCHED ? stored : { files };
  if (snapshot !== stored) cache.set(key, snapshot);
  const store = { snapshot, replace: (next: Snapshot): void => cache.set(key, next) };
  return new SymbolGraph(table, sources, { typeSources, store, templates: new Templates(tree) });
});
