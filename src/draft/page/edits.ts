// Puts recipes into a family's file, and leaves every other line as it is.
import { lineReader } from '../../lint/lines.js';
import type { Edit } from '../../lint/rule.js';
import type { Family, MapIndex, Recipe } from '../../map/model.js';
import type { Tree } from '../../repo/tree.js';
import type { Route } from '../../routes/route.js';
import { freeName } from '../names.js';
import { featureName, harnessOf, stubCommand } from '../stub.js';
import { bulletText, labelFor, routeCode } from './bullet.js';

const END_OF_LINE = Number.MAX_SAFE_INTEGER;

/** A row of `## Sub-features`. */
export interface Feature {
  id: string;
  description: string;
}

export interface Rewrite {
  /** The drafts that go. */
  replaced: readonly Recipe[];
  /** The text of the recipes that come, in order. */
  bullets: readonly string[];
  features: readonly Feature[];
  /** The recipe that they must stand before. Default: after the last. */
  before?: Recipe;
}

/** Whether it has the rows and recipes that new ones can follow. */
export function canGrow({ subFeatures, recipes }: Family): boolean {
  return subFeatures.length > 0 && recipes.length > 0;
}

export function takenIds({ subFeatures, recipes }: Family): Set<string> {
  return new Set([...subFeatures.map(({ id }) => id), ...recipes.flatMap(({ ids }) => ids.map(({ text }) => text))]);
}

export function rewriteEdits(tree: Tree, family: Family, { replaced, bullets, features, before }: Rewrite): Edit[] {
  const { file, recipes, subFeatures } = family;
  const read = lineReader(tree);
  const lineAt = (line: number): string | undefined => read({ file, line });
  const edit = (line: number, column: number, endLine: number, endColumn: number, text: string): Edit => ({
    file,
    span: { line, column, endLine, endColumn },
    text,
  });
  const after = (line: number, text: string): Edit => edit(line, END_OF_LINE, line, END_OF_LINE, text);
  // A recipe goes with the blank lines above it, so that those around the list stay.
  const endAbove = ({ span }: Recipe): number => {
    let line = span.line - 1;
    while (line > 1 && lineAt(line)?.trim() === '') line--;
    return line;
  };

  const last = recipes.at(-1) as Recipe;
  const gap = endAbove(last) < last.span.line - 1 ? '\n\n' : '\n';
  const marker = /^\s*([-*+]) /.exec(lineAt(last.span.line) ?? '')?.[1] ?? '-';
  const text = bullets.map((bullet) => gap + marker + bullet.slice(1)).join('');
  let lastRow = subFeatures.at(-1)?.span.line ?? 1;
  const rowMarker = /^([-*+]) /.exec(lineAt(lastRow) ?? '')?.[1] ?? '-';
  while (/^(?!#)\s*\S/.test(lineAt(lastRow + 1) ?? '')) lastRow++;
  return [
    ...replaced.map((recipe) => edit(endAbove(recipe), END_OF_LINE, recipe.endLine, END_OF_LINE, '')),
    after(before ? endAbove(before) : last.endLine, text),
    ...features.map(({ id, description }) => after(lastRow, `\n${rowMarker} \`${id}\`: ${description}`)),
  ];
}

/** A sub-feature and a first recipe for a route that the family has just claimed. `taken` gains its ID. */
export function stubEdits(
  tree: Tree,
  family: Family,
  route: Route,
  served: readonly Route[],
  taken: Set<string>,
): Edit[] {
  if (!canGrow(family)) return [];
  const id = freeName(`${family.id}.${featureName(route, family.routes)}`, taken);
  const script = [stubCommand(route, served, harnessOf(family))];
  const bullet = bulletText({
    label: labelFor(`Call ${routeCode(route)}`, id),
    isDraft: true,
    prose: [],
    requires: [],
    script,
  });
  const features = [{ id, description: `${routeCode(route)} answers.` }];
  return rewriteEdits(tree, family, { replaced: [], bullets: [bullet], features });
}

/** Raises the index's counts by what each family has gained. */
export function countEdits({ file, tables, total }: MapIndex, gained: ReadonlyMap<string, number>): Edit[] {
  const rows = tables
    .flatMap(({ rows: own }) => own)
    .map(({ id, count }) => ({ count, more: gained.get(id.text) ?? 0 }));
  const all = [...gained.values()].reduce((sum, more) => sum + more, 0);
  return [...rows, { count: total, more: all }].flatMap(({ count, more }) =>
    count && more > 0 ? { file, span: count.span, text: String(count.value + more) } : [],
  );
}
