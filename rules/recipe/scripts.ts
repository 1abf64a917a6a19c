import type { Recipe } from '../../src/map/model.js';
import { loadProgram, loadScripts, type PlacedScript } from '../../src/recipes/load.js';
import type { Mistake } from '../../src/recipes/model.js';
import type { Problem, RuleContext } from '../../src/lint/rule.js';

/** Reports what `problemsOf` finds in each script of the map. */
export async function checkScripts(
  { workspace, loadMap, report }: RuleContext,
  problemsOf: (placed: PlacedScript) => readonly (Mistake & Pick<Problem, 'related' | 'fix'>)[] | undefined,
): Promise<void> {
  const scripts = await loadScripts(workspace, await loadMap());
  const [first] = scripts;
  const shared = first && (await loadProgram(workspace, first.family)).shared;
  if (shared) {
    const problems = problemsOf({ family: first.family, script: shared.script }) ?? [];
    for (const { span, ...problem } of problems) report({ ...problem, file: shared.file, ...span });
  }
  for (const placed of scripts) {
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
