import type { Family } from '../map/model.js';
import type { RecipeName, RecipeResult } from './results.js';

/** The index that stands for a family's preconditions. */
export const PRECONDITIONS = -1;

/** And for the shared script, whose failure counts as one of the preconditions. */
export const SHARED = -2;

const PRECONDITIONS_TITLE = 'Preconditions';

export type RecipeIdentity = Pick<RecipeResult, 'family' | 'ids' | 'title' | 'file' | 'line'>;

/** How results name a family's recipe, or its preconditions. */
export function identify(family: Family, index: number): RecipeIdentity {
  const recipe = family.recipes[index];
  return {
    family: family.id,
    ids: recipe?.ids.map(({ text }) => text) ?? [],
    title: recipe?.title ?? PRECONDITIONS_TITLE,
    file: family.file,
    line: recipe?.span.line ?? family.preconditions[0]?.line ?? 1,
  };
}

export function isPreconditions({ ids, title }: RecipeName): boolean {
  return ids.length === 0 && title === PRECONDITIONS_TITLE;
}
