import { freeName } from '../draft/names.js';
import { featureName, stubCommand } from '../draft/stub.js';
import { inFolder } from '../repo/paths.js';
import type { ServedRoute } from '../routes/table.js';
import { unique } from '../support/collections.js';
import { groupRoutes } from './group.js';

export interface DraftFamily {
  id: string;
  file: string;
  title: string;
  sources: string[];
  features: { id: string; route: ServedRoute; command: string }[];
}

/** Families that own every one of `routes`, with a sub-feature and a first command for each. */
export function draftFamilies(folder: string, routes: readonly ServedRoute[]): DraftFamily[] {
  const groups = groupRoutes(routes);
  return groups.map(({ name, routes: owned }, index) => {
    const id = `F${String(index + 1).padStart(Math.max(2, String(groups.length).length), '0')}`;
    const taken = new Set<string>();
    return {
      id,
      file: inFolder(folder, `${id}-${name}.md`),
      title: name
        .replaceAll('-', ' ')
        .replace(/\bapi\b/, 'API')
        .replace(/^./, (initial) => initial.toUpperCase()),
      sources: unique(owned.flatMap(({ file, handler }) => [file, handler?.file ?? file])).sort(),
      features: owned.map((route) => ({
        id: freeName(`${id}.${featureName(route, owned)}`, taken),
        route,
        command: stubCommand(route, routes),
      })),
    };
  });
}
