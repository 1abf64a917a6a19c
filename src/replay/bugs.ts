import { groupBy, unique } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';
import { loadStandings, STANDINGS, type Standing, type SubjectStanding } from './standing.js';

/** The recipes that are marked with one issue, or one recipe that names none. */
export interface KnownBug {
  issue?: string;
  severity?: string;
  ids: string[];
  /** The worst of its recipes'. */
  standing: Standing;
  recipes: SubjectStanding[];
}

/** In the map's order. */
export async function loadKnownBugs(workspace: Workspace): Promise<KnownBug[]> {
  const marked = (await loadStandings(workspace)).subjects.filter(({ subject }) => subject.recipe?.knownBug);
  const byIssue = groupBy(marked, (one) => one.subject.recipe?.knownBug?.issue ?? one);
  return [...byIssue].map(([issue, recipes]) => ({
    issue: typeof issue === 'string' ? issue : undefined,
    severity: recipes.map(({ subject }) => subject.recipe?.knownBug?.severity).find(Boolean),
    ids: unique(recipes.flatMap(({ subject }) => subject.ids)),
    standing: STANDINGS.find((worst) => recipes.some(({ standing }) => standing === worst)) as Standing,
    recipes,
  }));
}
