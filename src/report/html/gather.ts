import { basename } from 'node:path';
import { identify, isPreconditions } from '../../replay/identity.js';
import {
  provenRoutes,
  readHistory,
  readLatestRun,
  readStanding,
  recipeKey,
  type StandingResult,
} from '../../replay/results.js';
import { loadMap } from '../../map/load.js';
import type { Family } from '../../map/model.js';
import { isDriven, loadCoverage } from '../../project/coverage.js';
import type { Workspace } from '../../workspace/workspace.js';
import { parseRoute, routeKey } from '../../routes/route.js';
import { findRoutes } from '../../source/load-routes.js';
import { withEvidence } from './evidence.js';
import type { ReportData, ReportRecipe, ReportRoute } from './model.js';

const GITHUB_REMOTE = /^(?:\w+:\/\/)?(?:[^@/]*@)?github\.com[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;

/** Joins the map and the routes with the results that are stored under `.featuremap/`. */
export async function gatherReport(workspace: Workspace): Promise<ReportData> {
  const { root, git, tree } = workspace;
  const map = await loadMap(workspace);
  const standing = readStanding(root);
  const families = map.families.map((family) => {
    const { id, title, file } = family;
    return {
      id,
      title,
      recipes: recipesOf(
        family,
        standing.filter((result) => result.file === file),
      ),
    };
  });
  const results = families.flatMap(({ recipes }) => recipes.flatMap(({ result }) => result ?? []));
  const repository = GITHUB_REMOTE.exec(git?.tryText(['config', 'remote.origin.url']) ?? '')?.[1];
  return {
    project: repository ?? basename(root),
    mapFolder: map.folder,
    commit: tree.commit ?? git?.tryCommit('HEAD'),
    issuesUrl: repository && `https://github.com/${repository}/issues/`,
    subFeatures: map.families.flatMap(({ subFeatures }) => subFeatures.filter(({ retired }) => !retired)).length,
    families: withEvidence(root, families),
    routes: (await findRoutes(workspace)) && (await routesOf(workspace, results)),
    errors: readLatestRun(root)?.errors ?? [],
    history: readHistory(root),
  };
}

function recipesOf(family: Family, results: readonly StandingResult[]): ReportRecipe[] {
  const byKey = new Map(results.map((result) => [recipeKey(result), result]));
  const recipes = family.recipes.map(({ knownBug, blocked }, index): ReportRecipe => {
    const identity = identify(family, index);
    // What the map says today overrules an earlier result.
    const result = blocked ? undefined : byKey.get(recipeKey(identity));
    const standing = blocked ? 'blocked' : !result || result.status === 'skipped' ? 'unrun' : result.status;
    return { ...identity, standing, knownBug, blocked: blocked?.reason, result, evidence: [] };
  });
  const result = results.find(isPreconditions);
  return result ? [{ ...result, standing: 'fail', result, evidence: [] }, ...recipes] : recipes;
}

async function routesOf(workspace: Workspace, results: readonly StandingResult[]): Promise<ReportRoute[]> {
  const proven = new Set(
    provenRoutes(results)
      .flatMap((text) => parseRoute(text) ?? [])
      .map(routeKey),
  );
  return (await loadCoverage(workspace)).routes.map((entry) => {
    const { method, path, file, line, deprecated } = entry.route;
    return {
      ...{ method, path, file, line, deprecated },
      owners: entry.owners.map(({ id }) => id),
      excluded: entry.excluded,
      driven: isDriven(entry),
      proven: proven.has(routeKey(entry.route)),
    };
  });
}
