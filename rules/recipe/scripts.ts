import type { Recipe } from '../../src/map/model.js';
import { loadScripts, type PlacedScript } from '../../src/recipes/load.js';
import type { Mistake } from '../../src/recipes/model.js';
import type { Problem, RuleContext } from '../../src/lint/rule.js';

/** Reports what `problemsOf` finds in each script of the map. */
export async function checkScripts(
  { workspace, loadMap, report }: RuleContext,
  problemsOf: (placed: PlacedScript) => readonly (Mistake & Pick<Problem, 'related' | 'fix'>)[] | undefined,
): Promise<void> {
  for (const placed of await loadScripts(workspace, await loadMap())) {
    const { family, recipe } = placed;
    for (const { span, tentative, ...problem } of problemsOf(placed) ?? []) {
      // A blocked recipe does not run, and may be a sketch.
      report({ ...problem, file: family.file, ...span, family: family.id, tentative: tentative || !!recipe?.blocked });
    }
  }
}

export function nameOf({ ids, title }: Recipe): string {
  return ids[0]?.text ?? `"${title}"`;
}
