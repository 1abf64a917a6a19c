import { groupBy } from '../support/collections.js';
import type { Family, Recipe } from './model.js';

/** What the map offers as proof of a sub-feature. */
export type IdStatus = 'runnable' | 'known-bug' | 'blocked' | 'unproven' | 'retired' | 'prose';

export interface IdEntry {
  id: string;
  family: string;
  file: string;
  line: number;
  description: string;
  status: IdStatus;
}

/** The sub-features of the given families, in file order. */
export function listIds(families: readonly Family[]): IdEntry[] {
  const labels = families.flatMap(({ recipes }) =>
    recipes.flatMap((recipe) => recipe.ids.map(({ text }) => ({ text, recipe }))),
  );
  const byId = groupBy(labels, ({ text }) => text);
  return families.flatMap(({ id: family, file, style, subFeatures }) =>
    subFeatures.map(({ id, span, description, retired }): IdEntry => {
      const recipes = byId.get(id)?.map(({ recipe }) => recipe) ?? [];
      const status = retired ? 'retired' : style === 'prose' ? 'prose' : statusOf(recipes);
      return { id, family, file, line: span.line, description, status };
    }),
  );
}

function statusOf(recipes: readonly Recipe[]): IdStatus {
  if (recipes.length === 0) return 'unproven';
  if (recipes.some(({ knownBug }) => knownBug)) return 'known-bug';
  const open = recipes.filter(({ blocked }) => !blocked);
  if (open.length === 0) return 'blocked';
  // Inline code never runs.
  return open.some(({ blocks }) => blocks.length > 0) ? 'runnable' : 'prose';
}
