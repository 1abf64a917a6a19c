import type { Family, Recipe } from '../map/model.js';
import { loadMap } from '../map/load.js';
import type { Workspace } from '../workspace/workspace.js';
import { loadProgram } from '../recipes/load.js';
import { blocksOf } from '../recipes/shared.js';
import { UsageError } from '../support/errors.js';
import type { FamilyPlan, Step } from './context.js';
import type { BashLimit } from './old-bash.js';
import type { RunResult } from './results.js';
import {
  dependenciesOf,
  rotationOf,
  select,
  shardOf,
  withDependencies,
  type ChosenRecipes,
  type Shard,
} from './selection.js';

export interface ReplaySelection {
  /** Families, IDs and globs of either. Default: the whole map. */
  selectors?: readonly string[];
  tags?: readonly string[];
  /** Keeps to these families, as `--affected` does. The uncertain ones are named where they are left out. */
  only?: { families: readonly string[]; uncertain: readonly string[] };
  /** Keeps to this day's seventh of the map. */
  rotation?: Date;
  shard?: Shard;
}

export interface Plan extends Pick<RunResult, 'leftOut'> {
  plans: FamilyPlan[];
}

type Unmet = (word: string) => Promise<string | undefined>;

export async function makePlan(
  workspace: Workspace,
  selection: ReplaySelection,
  unmet: Unmet,
  bash?: BashLimit,
): Promise<Plan> {
  const { families, folder } = await loadMap(workspace);
  if (families.length > 0 && families.every(({ style }) => style === 'prose')) {
    throw new UsageError(
      `${folder} is a prose map, and has no recipes to run`,
      'docs/map-format.md shows how to write one',
    );
  }
  const { only, rotation, shard } = selection;
  const asked = select(families, selection.selectors ?? [], selection.tags ?? []);
  const limit = only?.families ?? (rotation && rotationOf(families, rotation).map(({ id }) => id));
  const kept = asked.filter(({ family }) => limit?.includes(family.id) ?? true);
  const dropped = asked.filter((choice) => !kept.includes(choice)).map(({ family }) => family.id);

  const plans: FamilyPlan[] = [];
  for (const choice of shard ? shardOf(kept, shard) : kept)
    plans.push(await planFamily(workspace, choice, unmet, bash));
  const leftOut = limit && { families: dropped, uncertain: dropped.filter((id) => only?.uncertain.includes(id)) };
  return { plans, leftOut };
}

async function planFamily(
  workspace: Workspace,
  choice: ChosenRecipes,
  unmet: Unmet,
  bash?: BashLimit,
): Promise<FamilyPlan> {
  const { family } = choice;
  const program = await loadProgram(workspace, family);
  const { shared } = program;
  const opening = (shared && bash?.(shared.file, blocksOf(shared))) ?? bash?.(family.file, family.preconditions);
  const steps = new Map<number, Step>();
  for (const index of withDependencies(choice, program)) {
    const obstacle = dependenciesOf(family, program, index).find((other) => steps.get(other)?.blocked !== undefined);
    const inherited =
      obstacle === undefined ? undefined : `needs ${nameOf(recipeAt(family, obstacle))}, which is blocked`;
    const recipe = recipeAt(family, index);
    const blocked =
      (await whyBlocked(family, recipe, unmet)) ?? opening ?? bash?.(family.file, recipe.blocks) ?? inherited;
    steps.set(index, { index, dependency: !choice.recipes.includes(index), blocked });
  }
  return { family, program, steps: [...steps.values()] };
}

async function whyBlocked(family: Family, recipe: Recipe, unmet: Unmet): Promise<string | undefined> {
  if (recipe.blocked) return recipe.blocked.reason ?? 'marked as blocked';
  const idle = idleLineIn(family, recipe);
  if (idle !== undefined)
    return `the commands at line ${idle} would not run: tag their fence \`sh\`, or \`text\` to leave them out`;
  if (recipe.blocks.length === 0) return 'it has no shell block';
  for (const { text } of [...family.needs, ...recipe.needs]) {
    const reason = await unmet(text);
    if (reason !== undefined) return reason;
  }
  return undefined;
}

/** Where the recipe or the preconditions have commands in a fence that does not run. A pass would not cover them. */
function idleLineIn({ idleFences = [], recipes }: Family, recipe: Recipe): number | undefined {
  const lines = idleFences.filter(({ holdsCommands }) => holdsCommands).map(({ span }) => span.line);
  return lines.find((line) => (recipes.findLast(({ span }) => span.line < line) ?? recipe) === recipe);
}

export function recipeAt(family: Family, index: number): Recipe {
  return family.recipes[index] as Recipe;
}

const nameOf = (recipe: Recipe): string => recipe.ids[0]?.text ?? `"${recipe.title}"`;
