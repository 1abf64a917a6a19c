import { listIds, type IdEntry } from '../map/ids.js';
import { loadMap } from '../map/load.js';
import { loadCalls } from '../project/calls.js';
import { readText } from '../repo/tree.js';
import { formatRoute } from '../routes/route.js';
import { unique } from '../support/collections.js';
import { ifUnreadable, UsageError } from '../support/errors.js';
import { nearest } from '../support/suggest.js';
import type { Workspace } from '../workspace/workspace.js';
import { loadStandings, type SubjectStanding } from './standing.js';

export interface Proof extends SubjectStanding {
  /** The recipe as the map has it. Absent for an ID that has none. */
  text?: string;
  /** The routes that it calls. */
  routes: string[];
}

export interface ShownSubFeature extends IdEntry {
  proofs: Proof[];
}

/** A prose map may use one ID in several families, so `FAMILY/ID` names one too. */
export async function loadSubFeature(workspace: Workspace, wanted: string): Promise<ShownSubFeature> {
  const entry = onlyMatch(listIds((await loadMap(workspace)).families), wanted);
  const calls = await loadCalls(workspace).catch(ifUnreadable([]));
  const { subjects } = await loadStandings(workspace);
  const isScoped = entry.id.startsWith(`${entry.family}.`);
  const own = subjects.filter(
    ({ subject }) => subject.ids.includes(entry.id) && (isScoped || subject.family === entry.family),
  );
  const proofs = own.map((standing): Proof => {
    const { recipe, file } = standing.subject;
    const lines = (readText(workspace.tree, file) ?? '').split('\n');
    return {
      ...standing,
      text:
        recipe &&
        lines
          .slice(recipe.span.line - 1, recipe.endLine)
          .join('\n')
          .trimEnd(),
      routes: unique(calls.flatMap((call) => (recipe && call.recipe === recipe ? call.routes.map(formatRoute) : []))),
    };
  });
  return { ...entry, proofs };
}

function onlyMatch(entries: readonly IdEntry[], wanted: string): IdEntry {
  const qualified = ({ family, id }: IdEntry): string => `${family}/${id}`;
  const matches = entries.filter((entry) => entry.id === wanted || qualified(entry) === wanted);
  const [first] = matches;
  if (!first) {
    const meant = nearest(
      wanted,
      entries.map(({ id }) => id),
    );
    const help = meant ? `did you mean ${meant}?` : '`featuremap ids` lists them';
    throw new UsageError(`the map has no sub-feature ${wanted}`, help);
  }
  const names = unique(matches.map(qualified));
  if (names.length > 1) throw new UsageError(`several families have ${wanted}`, `name one of ${names.join(', ')}`);
  return first;
}
