// What a change alters of the server, and whether any recipe shows that it still works.
import { findAffected, type Affected } from '../impact/affected.js';
import { loadGraph } from '../impact/graph/load.js';
import { loadMap } from '../map/load.js';
import type { Family } from '../map/model.js';
import { loadCalls, type MatchedCall } from '../project/calls.js';
import { loadCoverage } from '../project/coverage.js';
import { ranWithSame, readRunState } from '../replay/replayed-files.js';
import type { RecipeResult, RunResult } from '../replay/results.js';
import { loadStandings } from '../replay/standing.js';
import { broughtFootprints } from '../replay/merge.js';
import { changedFiles } from '../repo/changes.js';
import { formatRoute, parseRoute, routeKey } from '../routes/route.js';
import { getOrCreate, groupBy } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';
import { changedFunctions, type ChangedFunction } from './changed-functions.js';

/** `undriven`: no recipe that can run calls it. `unpassed`: one does, and has not passed with this change. */
type RouteProof = 'proven' | 'undriven' | 'unpassed';

export interface ChangedCode {
  /** Those that the change reaches, but for the ones that the index excludes. */
  routes: { route: string; proof: RouteProof }[];
  /** Empty without footprints. */
  functions: ChangedFunction[];
  /** A given run that is known to be of other code proves nothing. */
  isOfOtherCode: boolean;
}

export interface ProofOptions {
  /** The run that counts, or `stored` for the latest result of each recipe. */
  results?: RunResult | 'stored';
  footprints?: boolean;
}

/** For `coverage` and `report`, which go by the results that are stored. */
export async function changedCodeSince(
  workspace: Workspace,
  base: Workspace,
  footprints?: boolean,
): Promise<ChangedCode> {
  const affected = await findAffected(workspace, { workspace: base }, { routes: true, footprints });
  return findChangedCode(workspace, base, affected, { results: 'stored', footprints });
}

/** `affected` must have been found with the option `routes`. */
export async function findChangedCode(
  workspace: Workspace,
  base: Workspace,
  affected: Affected,
  { results, footprints = true }: ProofOptions,
): Promise<ChangedCode> {
  const { families } = await loadMap(workspace);
  const paths = changedFiles(base.tree, workspace.tree).map(({ path }) => path);
  const graph = await loadGraph(workspace);
  const named = new Set(affected.families.flatMap(({ reasons }) => reasons.map(({ file }) => file)));
  // A result holds its recipe's fingerprint, so the map's own files need not be the same.
  for (const { file } of families) named.delete(file);
  const files = paths.filter((path) => graph.files.has(path) || named.has(path));

  const given = results === 'stored' ? undefined : results;
  const isOfOtherCode = given !== undefined && ranWithSame(workspace, given, files) === false;
  const counted = results === 'stored' ? await storedPasses(workspace, files) : isOfOtherCode ? [] : given?.results;
  const passes = counted?.filter(({ status }) => status === 'pass') ?? [];
  const cleared = new Set(affected.cleared.map(({ id }) => id));
  const { driven, proven } = routeProofs(await loadCalls(workspace), passes, cleared);

  const reached = keysOf(affected.routes ?? []);
  const routes = (await loadCoverage(workspace)).routes
    .filter(({ route, excluded }) => !excluded && reached.has(routeKey(route)))
    .map(({ route }): ChangedCode['routes'][number] => {
      const key = routeKey(route);
      return {
        route: formatRoute(route),
        proof: proven.has(key) ? 'proven' : driven.has(key) ? 'unpassed' : 'undriven',
      };
    });
  const context = { workspace, base, affected, brought: broughtFootprints(given?.recording) };
  const isServers = (path: string): boolean => graph.files.has(path);
  return { routes, functions: footprints ? await changedFunctions(context, paths, isServers) : [], isOfOtherCode };
}

/** The standing passes that were reached with today's content of `files`. */
async function storedPasses(workspace: Workspace, files: readonly string[]): Promise<RecipeResult[]> {
  const isCurrent = new Map<string, boolean>();
  const ranWithThem = (id: string): boolean => {
    const run = readRunState(workspace.root, id);
    return run !== undefined && ranWithSame(workspace, run, files) === true;
  };
  return (await loadStandings(workspace)).subjects.flatMap(({ standing, result }) =>
    standing === 'pass' && result && getOrCreate(isCurrent, result.run, () => ranWithThem(result.run)) ? result : [],
  );
}

/** The runner sees the requests of `api` and `ws`. Those of curl, a client or a harness are known from the text. */
function routeProofs(
  calls: readonly MatchedCall[],
  passes: readonly RecipeResult[],
  cleared: ReadonlySet<string>,
): { driven: Set<string>; proven: Set<string> } {
  const passesOf = groupBy(passes, ({ family }) => family);
  const canRun = ({ recipes }: Family): boolean => recipes.some(({ blocked }) => !blocked);
  const runnable = calls.filter(({ family, recipe }) => (recipe ? !recipe.blocked : canRun(family)));
  const passed = runnable.filter(({ family, recipe }) => {
    // A cleared family would replay exactly as it did when it was recorded.
    if (cleared.has(family.id)) return !recipe?.knownBug;
    const isIts = ({ ids }: RecipeResult): boolean => !recipe || recipe.ids.some(({ text }) => ids.includes(text));
    return passesOf.get(family.id)?.some(isIts);
  });
  const routesOf = (some: readonly MatchedCall[]): string[] => some.flatMap(({ routes }) => routes.map(formatRoute));
  return {
    driven: keysOf(routesOf(runnable)),
    proven: keysOf([...routesOf(passed), ...passes.flatMap(({ routes }) => routes)]),
  };
}

function keysOf(routes: readonly string[]): Set<string> {
  return new Set(routes.flatMap((text) => parseRoute(text) ?? []).map(routeKey));
}
