import type { Config } from '../config/schema.js';
import type { Family, Recipe, ShellBlock } from '../map/model.js';

/** The keys that decide how the server is found and started, and what recipes get. */
const SERVER_KEYS = ['server', 'harness', 'services', 'identities', 'entry', 'settings'] as const;

/** Whether a replay of the family would run or judge anything differently. Prose around the recipes does not count. */
export function recipesDiffer(before: Family | undefined, after: Family): boolean {
  return after.style === 'prose' || (before && replayed(before)) !== replayed(after);
}

export function changedServerKeys(before: Config, after: Config): string[] {
  const keys = SERVER_KEYS.filter((name) => canonical(before[name]) !== canonical(after[name]));
  return before.recipes?.shared === after.recipes?.shared ? keys : [...keys, 'recipes.shared'];
}

/** Whether a shell command names the file, by its path from the root. */
export function namesFile(shell: string, path: string): boolean {
  const escaped = path.replace(/[^\w/]/g, '\\$&');
  return (
    shell.includes(path) &&
    new RegExp(String.raw`(^|[\s"'=@<(:]|\./|\$\{?\w+\}?"?/)${escaped}($|[\s"';)|&>])`).test(shell)
  );
}

export function shellOf({ launch, preconditions, recipes }: Family): string {
  return [
    launch?.text ?? '',
    ...[...preconditions, ...recipes.flatMap(({ blocks }) => blocks)].map(({ code }) => code),
  ].join('\n');
}

/** JSON that is equal whatever the order of keys. */
export function canonical(value: unknown): string | undefined {
  return JSON.stringify(value, (_, part: unknown) =>
    typeof part === 'object' && part !== null && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );
}

/** Undefined where nothing runs, as in a draft. */
export function replayed({ launch, needs, preconditions, recipes: all, harness }: Family): string | undefined {
  const recipes = all.filter(({ blocked }) => !blocked);
  if (recipes.length === 0) return undefined;
  const texts = (words: { text: string }[]): string[] => words.map(({ text }) => text);
  const code = (blocks: ShellBlock[]): string[] => blocks.map((block) => block.code);
  const run = (recipe: Recipe): unknown[] => [
    [texts(recipe.ids), texts(recipe.requires), texts(recipe.needs), code(recipe.blocks)],
    [Boolean(recipe.knownBug), recipe.timeoutSeconds],
  ];
  return JSON.stringify([harness, launch?.text, texts(needs), code(preconditions), recipes.map(run)]);
}
