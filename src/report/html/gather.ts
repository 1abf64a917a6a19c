import { basename } from 'node:path';
import { loadMap } from '../../map/load.js';
import { loadCalls } from '../../project/calls.js';
import { isDriven, loadCoverage } from '../../project/coverage.js';
import { readHistory, type StandingResult } from '../../replay/results.js';
import { loadProvenRoutes, loadStandings, type SubjectStanding } from '../../replay/standing.js';
import type { Subject } from '../../replay/subjects.js';
import { changedCodeSince } from '../../review/changed-code.js';
import { unprovenOf } from '../../review/unproven.js';
import { formatRoute, parseRoute, routeKey } from '../../routes/route.js';
import { findDescribedRoutes } from '../../project/described-routes.js';
import { getOrCreate, groupBy, unique } from '../../support/collections.js';
import type { Base } from '../../workspace/base.js';
import type { Workspace } from '../../workspace/workspace.js';
import { summariseCoverage } from '../coverage-summary.js';
import { withEvidence } from './evidence.js';
import type { ReportData, ReportRecipe, ReportRoute } from './model.js';

const GITHUB_REMOTE = /^(?:\w+:\/\/)?(?:[^@/]*@)?github\.com[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;

/** Joins the map and the routes with the results that are stored under `.featuremap/`. */
export async function gatherReport(
  workspace: Workspace,
  since?: { base: Base; footprints?: boolean },
): Promise<ReportData> {
  const { root, git, tree } = workspace;
  const [map, table] = [await loadMap(workspace), await findDescribedRoutes(workspace)];
  const { subjects, errors } = await loadStandings(workspace);
  const calls = groupBy(table ? await loadCalls(workspace) : [], ({ recipe }) => recipe);
  const recipes = subjects
    .filter(({ subject, result, unreplayed }) => subject.kind === 'recipe' || (result ?? unreplayed?.outside))
    .map((one) => {
      const written = (one.subject.recipe && calls.get(one.subject.recipe)) ?? [];
      return recipeOf(
        one,
        written.flatMap(({ routes }) => routes.map(formatRoute)),
      );
    });
  const byFile = groupBy(recipes, ({ file }) => file);
  const families = map.families.map(({ id, title, file }) => ({ id, title, recipes: byFile.get(file) ?? [] }));
  const repository = GITHUB_REMOTE.exec(git?.tryText(['config', 'remote.origin.url']) ?? '')?.[1];
  const changed = table && since && (await changedCodeSince(workspace, since.base.workspace, since.footprints));
  return {
    project: repository ?? basename(root),
    mapFolder: map.folder,
    commit: tree.commit ?? git?.tryCommit('HEAD'),
    issuesUrl: repository && `https://github.com/${repository}/issues/`,
    subFeatures: map.families.flatMap(({ subFeatures }) => subFeatures.filter(({ retired }) => !retired)).length,
    families: withEvidence(root, families),
    routes: table && (await routesOf(workspace, recipes)),
    unresolved: table?.unresolved.map(({ file, line }) => ({ file, line })) ?? [],
    unproven: changed && { since: since.base.label, ...unprovenOf(changed, { hasResults: true }) },
    errors,
    history: readHistory(root),
  };
}

function recipeOf({ subject, ...state }: SubjectStanding, called: readonly string[]): ReportRecipe {
  const { family, ids, title, file, line, recipe } = subject;
  const { result, edited } = state;
  return {
    ...{ family, ids, title, file, line, ...state },
    knownBug: recipe?.knownBug,
    blocked: recipe?.blocked?.reason,
    failureLine: result && presentLine(subject, result, edited),
    routes: unique([...called, ...(result && !edited ? result.routes : [])]).sort(),
    evidence: [],
  };
}

/** The line that reads as the failed one did, and is nearest to where that has moved with its label. */
function presentLine({ line, blocks }: Subject, result: StandingResult, edited: boolean): number | undefined {
  const { failure } = result;
  if (!failure?.command) return undefined;
  const text = failure.command.split('\n')[failure.line - (failure.firstLine ?? failure.line)]?.trim();
  const expected = failure.line + line - result.line;
  const alike = blocks.flatMap((block) =>
    block.code.split('\n').flatMap((code, index) => (code.trim() === text ? block.line + index : [])),
  );
  const [nearest] = alike.sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected));
  // A redacted command reads like no line.
  return nearest ?? (edited ? undefined : expected);
}

/** Counted by the code of `coverage`, so that the two cannot disagree. */
async function routesOf(workspace: Workspace, recipes: readonly ReportRecipe[]): Promise<ReportRoute[]> {
  const coverage = await loadCoverage(workspace);
  const { details } = summariseCoverage(coverage, await loadProvenRoutes(workspace));
  const callers = callersByRoute(recipes);
  return coverage.routes.map((entry, index) => {
    const { method, path, file, line, deprecated } = entry.route;
    return {
      ...{ method, path, file, line, deprecated },
      owners: entry.owners.map(({ id }) => id),
      excluded: entry.excluded,
      driven: isDriven(entry),
      proven: details[index]?.proven ?? false,
      callers: (callers.get(routeKey(entry.route)) ?? []).sort((a, b) => Number(b.proves) - Number(a.proves)),
    };
  });
}

function callersByRoute(recipes: readonly ReportRecipe[]): Map<string, ReportRoute['callers']> {
  const keysOf = (routes: readonly string[]): string[] =>
    routes.flatMap((text) => parseRoute(text) ?? []).map(routeKey);
  const callers = new Map<string, ReportRoute['callers']>();
  for (const { family, ids, title, file, line, standing, result, routes } of recipes) {
    const proven = keysOf(standing === 'pass' || standing === 'xfail' ? (result?.routes ?? []) : []);
    for (const key of unique(keysOf(routes))) {
      getOrCreate(callers, key, () => []).push({
        recipe: { family, ids, title, file, line },
        proves: proven.includes(key),
      });
    }
  }
  return callers;
}
