import type { PhrasingContent, RootContent } from 'mdast';
import type { ChangedCode } from '../review/changed-code.js';
import { unprovenOf, unprovenRows } from '../review/unproven.js';
import { code, folded, list, paragraph, plain, prose, stringify, strong, table } from '../support/markdown.js';
import { changedTotals } from './coverage-changed.js';
import { BAR_LEGEND, barOf, figuresOf, gapsOf, MENTIONS_NOTE, totalsOf } from './coverage-layout.js';
import type { CoverageSummary } from './coverage-summary.js';

export function coverageMarkdown(summary: CoverageSummary, changed?: ChangedCode): string {
  const { headings, cells } = figuresOf(summary);
  const rows = summary.families.map((family): PhrasingContent[][] => {
    const bar = barOf(summary, family).join('');
    return [
      prose(family.id),
      prose(family.title),
      ...cells(family).map((cell) => [plain(cell)]),
      bar ? [code(bar)] : [],
    ];
  });
  const gaps = gapsOf(summary).flatMap(({ heading, routes }) =>
    folded(`${heading} (${routes.length})`, [
      list(
        routes.map(({ route, owners }) => [
          code(route),
          ...(owners.length > 0 ? [plain(' '), ...prose(owners.join(', '))] : []),
        ]),
      ),
    ]),
  );
  return stringify([
    { type: 'heading', depth: 2, children: [plain('Route coverage')] },
    paragraph(strong(totalsOf(summary))),
    ...(changed ? changedBlocks(changed) : []),
    table(['Family', 'Title', ...headings, ''], rows),
    paragraph(plain(summary.basis === 'mentions' ? MENTIONS_NOTE : BAR_LEGEND)),
    ...gaps,
  ]).trimEnd();
}

function changedBlocks(changed: ChangedCode): RootContent[] {
  const items = unprovenRows(unprovenOf(changed, { hasResults: true })).map(({ name, why, file, line }) => [
    code(name),
    ...(file === undefined ? [] : [plain(' at '), code(`${file}:${line}`)]),
    plain(': '),
    ...prose(why),
  ]);
  return [paragraph(strong(changedTotals(changed))), ...(items.length > 0 ? [list(items)] : [])];
}
