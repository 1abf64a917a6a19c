import picomatch from 'picomatch';
import type { Family, Recipe } from '../map/model.js';
import type { FamilyProgram } from '../recipes/model.js';
import { nameOf } from '../repo/paths.js';
import { unique } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { nearest } from '../support/suggest.js';

/** A family, and the indexes of the recipes that were asked for. */
export interface ChosenRecipes {
  family: Family;
  recipes: number[];
}

export interface Shard {
  /** From 1. */
  index: number;
  total: number;
}

type Filter = (family: Family, recipe: Recipe) => boolean;

const DAY_MS = 86_400_000;

const namesOf = (family: Family): string[] => [family.id, nameOf(family.file).replace(/\.md$/, ''), family.file];
const idsOf = (recipe: Recipe): string[] => recipe.ids.map(({ text }) => text);
const tagsOf = (family: Family, recipe: Recipe): string[] => [...family.tags, ...recipe.tags];

/** The recipes that match one of the selectors and one of the tags. An empty list asks for nothing in particular. */
export function select(
  families: readonly Family[],
  selectors: readonly string[],
  tags: readonly string[],
): ChosenRecipes[] {
  const bySelector = selectors.map((selector) =>
    matching(families, 'family or ID', selector, (family, recipe) => [...namesOf(family), ...idsOf(recipe)]),
  );
  const byTag = tags.map((tag) => matching(families, 'tag', tag, tagsOf));
  const wanted: Filter = (family, recipe) =>
    [bySelector, byTag].every((filters) => filters.length === 0 || filters.some((accepts) => accepts(family, recipe)));

  const choices = families
    .map((family) => ({ family, recipes: family.recipes.flatMap((recipe, at) => (wanted(family, recipe) ? at : [])) }))
    .filter(({ recipes }) => recipes.length > 0);
  if (choices.length > 0) return choices;
  throw tags.length > 0
    ? new UsageError(`none of ${selectors.join(', ')} has the tag ${tags.join(' or ')}`)
    : new UsageError('the map has no recipes', 'add one under "Driving it" in a family');
}

function matching(
  families: readonly Family[],
  kind: string,
  pattern: string,
  names: (family: Family, recipe: Recipe) => string[],
): Filter {
  const matches = pattern === '' ? (): boolean => false : picomatch(pattern, { nocase: true, nonegate: true });
  const known = unique(families.flatMap((family) => family.recipes.flatMap((recipe) => names(family, recipe))));
  const matched = new Set(known.filter((name) => name === pattern || matches(name)));
  if (matched.size > 0) return (family, recipe) => names(family, recipe).some((name) => matched.has(name));
  const meant = nearest(pattern, known);
  throw new UsageError(
    `no recipe has the ${kind} ${pattern}`,
    meant ? `did you mean ${meant}?` : '`featuremap run --dry-run` lists the recipes',
  );
}

/** The earlier recipes that one names under `Requires:`, or whose variables it reads. */
export function dependenciesOf(family: Family, program: FamilyProgram, index: number): number[] {
  const required = new Set(family.recipes[index]?.requires.map(({ text }) => text));
  const named = family.recipes
    .slice(0, index)
    .flatMap((recipe, at) => (idsOf(recipe).some((id) => required.has(id)) ? at : []));
  return unique([...named, ...(program.recipes[index]?.readsFrom ?? [])]);
}

/** The chosen recipes and all that they need, in file order. */
export function withDependencies({ family, recipes }: ChosenRecipes, program: FamilyProgram): number[] {
  const all = new Set(recipes);
  for (const index of all) for (const dependency of dependenciesOf(family, program, index)) all.add(dependency);
  return [...all].sort((a, b) => a - b);
}

/** Every seventh family, starting one further each UTC day. */
export function rotationOf(families: readonly Family[], date: Date): Family[] {
  const day = Math.floor(date.getTime() / DAY_MS);
  return families.filter((_, index) => index % 7 === day % 7);
}

/** Deals out whole families, largest first, each to the lightest shard. Every machine of a matrix gets the same deal. */
export function shardOf(choices: readonly ChosenRecipes[], { index, total }: Shard): ChosenRecipes[] {
  const loads = new Array<number>(Math.min(total, choices.length)).fill(0);
  const ours = new Set<ChosenRecipes>();
  for (const choice of choices.toSorted((a, b) => b.recipes.length - a.recipes.length)) {
    const least = Math.min(...loads);
    const lightest = loads.indexOf(least);
    loads[lightest] = least + choice.recipes.length;
    if (lightest === index - 1) ours.add(choice);
  }
  return choices.filter((choice) => ours.has(choice));
}
