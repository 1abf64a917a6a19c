import { inferSources, type Inference } from '../citations/sources.js';
import { demandsOwners } from '../map/claims.js';
import { loadCitations, loadMap } from '../map/load.js';
import { isScripted, type Family, type FeatureMap, type RouteMention } from '../map/model.js';
import { PAGE } from '../routes/kinds.js';
import { UNKNOWN_PART } from '../routes/match.js';
import { isBelow } from '../repo/paths.js';
import type { RouteTable } from '../routes/table.js';
import { findRoutes, loadRoutes } from '../source/load-routes.js';
import { ifUnreadable } from '../support/errors.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Change } from './change.js';
import { meaningDiffers } from './file-changes.js';

// Impact where the map does not state it: a family's sources are inferred from what its text cites.

/** Whether a person or an agent drives the whole map from its text. It then makes no claim to cover the server. */
function isDrivenByHand(map: FeatureMap): boolean {
  return !map.families.some(isScripted) && !demandsOwners(map);
}

/** The server's table. A map that does not depend on one does without, also where there are several and no choice. */
export function findTable(workspace: Workspace, map: FeatureMap): Promise<RouteTable | undefined> {
  if (workspace.config.entry !== undefined) return loadRoutes(workspace);
  if (!demandsOwners(map)) return findRoutes(workspace).catch(ifUnreadable(undefined));
  return map.families.some(({ sources }) => sources.length > 0) ? findRoutes(workspace) : loadRoutes(workspace);
}

/** The map with each address that a family visits among its mentions, so that a page which the server renders is traced. */
export async function withVisits(workspace: Workspace): Promise<FeatureMap> {
  const families = [...(await loadCitations(workspace))].map(([family, citations]): Family => {
    const visits = citations.flatMap(({ kind, text: path, span, firm }): RouteMention[] => {
      if (kind !== 'address' || (!firm && path === '/')) return [];
      return [firm ? 'GET' : UNKNOWN_PART, PAGE].map((method) => ({ method, path, span }));
    });
    return visits.length === 0 ? family : { ...family, mentions: [...family.mentions, ...visits] };
  });
  return { ...(await loadMap(workspace)), families };
}

/** Finds the families that a file is inferred to be behind, in `workspace` or, with today's map, in `earlier`. */
export async function inferredOwners(
  workspace: Workspace,
  earlier?: Workspace,
): Promise<(path: string) => { family: Family; inference: Inference }[]> {
  const cited = await loadCitations(workspace);
  const versions = [await inferSources(workspace, cited), ...(earlier ? [await inferSources(earlier, cited)] : [])];
  return (path) =>
    [...cited.keys()].flatMap((family) => {
      const inference = versions.map((sources) => sources.get(family)?.get(path)).find(Boolean);
      return inference ? { family, inference } : [];
    });
}

/** Selects the families behind the changed files. Gives the files that did so, and those that nothing ties to any family. */
export async function selectInferred(
  { selection, kinds, unaccounted }: Change,
  [before, after]: [Workspace, Workspace],
  paths: readonly string[],
): Promise<{ inferred: string[]; unplaced: string[] }> {
  const map = await loadMap(after);
  // Nobody drives every family by hand for a file that may not matter, so such a file is named instead.
  if (isDrivenByHand(map)) selection.dropGlobal(unaccounted.splice(0));
  const changed = paths.filter((path) => !['ignored', 'map', 'config', 'manifest'].includes(kinds.of(path)));
  const ownersOf = changed.length > 0 ? await inferredOwners(after, before) : () => [];
  const isOpenEnded =
    isDrivenByHand(map) || map.families.some(({ style, sources }) => style === 'prose' && sources.length === 0);
  const placed = new Set(selection.families().flatMap(({ reasons }) => reasons.map(({ file }) => file)));
  const unplaced: string[] = [];
  for (const path of changed) {
    const owners = ownersOf(path);
    const mayMatter =
      isOpenEnded &&
      !placed.has(path) &&
      !isBelow(path, map.folder) &&
      ['loaded', 'code', 'other'].includes(kinds.of(path));
    if ((owners.length === 0 && !mayMatter) || !(await meaningDiffers(path, before, after))) continue;
    if (owners.length === 0) unplaced.push(path);
    for (const { family, inference } of owners)
      selection.add(family.id, {
        kind: inference.kind === 'own' ? 'direct' : 'indirect',
        chain: [path, ...inference.via],
        file: path,
      });
  }
  return { inferred: changed.filter((path) => ownersOf(path).length > 0), unplaced };
}
