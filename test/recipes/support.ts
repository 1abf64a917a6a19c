import type { RecipeConfig } from '../../src/config/recipe-keys.js';
import type { Family, Recipe } from '../../src/map/model.js';
import type { Script } from '../../src/recipes/model.js';
import { readProgram } from '../../src/recipes/read.js';
import { shown } from '../../src/recipes/shell/values.js';

export interface Setting {
  harness?: string;
  config?: RecipeConfig;
}

type Given = string | ({ code: string } & Pick<Recipe, 'blocked' | 'knownBug'>);

/** Reads scripts as the recipes of one family. Each starts on line 1. */
export function readRecipes(scripts: Given[], { harness = 'ctl', config }: Setting = {}): Script[] {
  const recipes = scripts
    .map((given) => (typeof given === 'string' ? { code: given } : given))
    .map(({ code, ...markers }) => ({ ...markers, blocks: [{ code, line: 1, indent: 0 }] }));
  const family = { file: 'F01-pets.md', harness: harness || undefined, preconditions: [], recipes };
  return readProgram(family as unknown as Family, config).recipes;
}

export function read(code: string, setting?: Setting): Script {
  return readRecipes([code], setting)[0]!;
}

export function callsOf({ calls }: Script): string[] {
  return calls.map(({ method, path }) => shown(`${method} ${path}`));
}

/** All that a rule that is on by default could report, each as `line what`. */
export function alarmsOf(script: Script): string[] {
  const { syntaxErrors = [], badArguments = [], badMarkers = [], deadChecks = [], unsetReads = [] } = script;
  return [
    ...[...syntaxErrors, ...badArguments, ...badMarkers].map(({ span, message }) => `${span.line} ${message}`),
    ...deadChecks.map(({ span, loss, name }) => `${span.line} ${loss}: ${name}`),
    ...unsetReads.map(({ span, name }) => `${span.line} unset ${name}`),
    ...(script.sharedResources ?? []).map(({ span, name }) => `${span.line} shared ${name}`),
  ];
}
