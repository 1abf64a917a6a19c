import type { DraftedRecipe, DraftResult } from '../draft/run/draft.js';
import { count } from '../support/text.js';
import { renderDiff, unifiedDiff } from './findings-diff.js';
import { columns, type Palette } from './terminal.js';

const STATUSES: Record<DraftedRecipe['status'], string> = {
  proven: 'proven',
  drafted: 'drafted',
  unproven: 'not proven',
  edited: 'edited by hand, and left alone',
};

export function draftJson({ families, files, routes, skipped }: DraftResult): object {
  return {
    routes: { total: routes.total, proven: routes.proven },
    families: families.map(({ id, file, recipes }) => ({
      id,
      file,
      recipes: recipes.map((recipe) => ({
        ...{ id: recipe.id, status: recipe.status, reason: recipe.reason ?? null },
        ...{ answer: recipe.answer ?? null, likelyBug: recipe.likelyBug ?? null },
        withoutLogin: recipe.withoutLogin ?? null,
      })),
    })),
    files: files.map((file) => ({ file: file.file, diff: unifiedDiff(file) })),
    skipped,
  };
}

export function renderDraft(
  result: DraftResult,
  { dryRun, tried }: { dryRun: boolean; tried: boolean },
  style: Palette,
): string[] {
  const { families, files, routes, skipped } = result;
  if (families.length === 0) return ['There is nothing to draft: no recipe is `blocked: draft`.'];
  const recipes = families.flatMap((family) => family.recipes);
  const listed = (heading: string, fits: (recipe: DraftedRecipe) => boolean): string[] => {
    const lines = recipes.filter(fits).map(({ id, reason, answer, likelyBug }) => {
      const what = [id, likelyBug && `(${likelyBug})`].filter(Boolean).join(' ');
      return `  ${style.plain(`${what}: ${reason}`)}${answer === undefined ? '' : ` ${style.dim(answer)}`}`;
    });
    return lines.length > 0 ? [heading, ...lines, ''] : [];
  };
  const rows = families.map(({ file, recipes: own }) => {
    const counts = Object.entries(STATUSES).map(([status, words]) => [
      own.filter((one) => one.status === status).length,
      words,
    ]);
    return [
      '',
      style.plain(file),
      counts
        .filter(([amount]) => amount !== 0)
        .map((pair) => pair.join(' '))
        .join(', '),
    ];
  });
  const open = recipes.flatMap(({ withoutLogin }) => (withoutLogin ? `  ${style.plain(withoutLogin)}` : []));
  const share = Math.floor((100 * routes.proven) / Math.max(1, routes.total));
  return [
    ...(dryRun ? files.flatMap((file) => [...renderDiff(file, style), '']) : []),
    ...listed('Still drafts:', ({ status, likelyBug }) => status === 'unproven' && likelyBug === undefined),
    ...listed(style.red('Likely bugs, which stay drafts:'), ({ likelyBug }) => likelyBug !== undefined),
    ...(open.length > 0 ? ['Writes that succeeded with no login:', ...open, ''] : []),
    files.length === 0 ? 'Nothing changed:' : dryRun ? 'Would write:' : 'Wrote:',
    ...columns(rows),
    '',
    ...(skipped > 0
      ? [`Left out ${count(skipped, 'request')}: other servers', static files, and bodies that are no JSON or form.`]
      : []),
    tried
      ? `${routes.proven} of ${count(routes.total, 'route')} ${dryRun ? 'would be' : 'are'} proven (${share}%). Read the recipes: they say what the server does today, right or wrong.`
      : 'Next: `featuremap draft --try` replays the drafts, and unblocks those that hold.',
  ];
}
