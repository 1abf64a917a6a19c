import { portVariableOf } from '../config/variables.js';
import type { Family, FeatureMap, Recipe } from '../map/model.js';
import { perWorkspace } from '../workspace/derive.js';
import type { Workspace } from '../workspace/workspace.js';
import { getOrCreate } from '../support/collections.js';
import type { FamilyProgram, Script } from './model.js';
import { sharedScriptOf } from './shared.js';

/** A script and where it belongs. */
export interface PlacedScript {
  family: Family;
  /** Absent for the preconditions. */
  recipe?: Recipe;
  script: Script;
}

const programs = perWorkspace(() => new WeakMap<Family, Promise<FamilyProgram>>());

/** What the shell of one of the workspace's families does. The shell parser loads only when the cache has no answer. */
export function loadProgram(workspace: Workspace, family: Family): Promise<FamilyProgram> {
  const { cache, tree, config } = workspace;
  return getOrCreate(programs(workspace), family, () => {
    const servicePorts = Object.keys(config.services ?? {}).map(portVariableOf);
    const recipes = { ...config.recipes, variables: [...(config.recipes?.variables ?? []), ...servicePorts] };
    const shared = sharedScriptOf(workspace);
    const key = ['program', family.file, tree.hash(family.file), recipes, config.identities, shared];
    return cache.rememberAsync(key, async () =>
      (await import('./read.js')).readProgram(family, recipes, config.identities, shared),
    );
  });
}

/** The preconditions and recipes of every executable family, in the map's order. */
export async function loadScripts(workspace: Workspace, { families }: FeatureMap): Promise<PlacedScript[]> {
  const scripts: PlacedScript[] = [];
  for (const family of families.filter(({ style }) => style === 'executable')) {
    const { preconditions, recipes } = await loadProgram(workspace, family);
    scripts.push({ family, script: preconditions });
    for (const [index, script] of recipes.entries()) scripts.push({ family, recipe: family.recipes[index], script });
  }
  return scripts;
}
