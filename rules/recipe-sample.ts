import { family, PETS, project, recipe } from './sample.js';

// Variations of the sample project for the recipe rules. The first label is on line 17, and its commands start on line 19.

export const LIST = 'List (`F01.list`).';

export function driving(...recipes: string[]): Record<string, string> {
  return project({ [PETS]: family({ driving: recipes.join('\n') }) });
}

export function running(...commands: string[]): Record<string, string> {
  return driving(recipe(LIST, ...commands));
}

/** A finding in the family's file, from `line:column message`. */
export function inPets(...findings: string[]): string[] {
  return findings.map((finding) => `${PETS}:${finding}`);
}
