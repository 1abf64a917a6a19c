import { BAR_LEGEND, barOf, figuresOf, gapsOf, MENTIONS_NOTE, totalsOf, type CoverageGap } from './coverage-layout.js';
import type { CoverageSummary } from './coverage-summary.js';
import { columns, type Palette } from './terminal.js';

const MAX_LISTED = 10;
const MAX_TITLE = 40;

/** Without `all`, long lists of routes are cut short. */
export function coverageText(summary: CoverageSummary, style: Palette, all: boolean): string[] {
  const { headings, cells } = figuresOf(summary);
  const rows = summary.families.map((family) => {
    const [strong, weak, missing] = barOf(summary, family);
    const title = family.title.length > MAX_TITLE ? `${family.title.slice(0, MAX_TITLE - 1)}…` : family.title;
    const figures = cells(family).map((cell, index) => cell.padStart(headings[index]?.length ?? 0));
    const bar = style.green(strong) + style.yellow(weak) + style.dim(missing);
    return [style.bold(family.id), style.plain(title), ...figures, bar];
  });
  return [
    ...columns([['Family', '', ...headings].map((heading) => style.dim(heading)), ...rows]),
    '',
    style.dim(summary.basis === 'mentions' ? MENTIONS_NOTE : BAR_LEGEND),
    ...gapsOf(summary).flatMap((gap) => gapLines(gap, style, all ? Infinity : MAX_LISTED)),
    '',
    style.bold(totalsOf(summary)),
  ];
}

function gapLines({ heading, routes }: CoverageGap, style: Palette, limit: number): string[] {
  const listed = routes
    .slice(0, limit)
    .map(({ route, owners }) => ['', style.plain(route), style.dim(owners.join(', '))]);
  const more = routes.length > limit ? [style.dim(`  and ${routes.length - limit} more; --all lists them`)] : [];
  return ['', `${style.yellow(heading)} (${routes.length})`, ...columns(listed), ...more];
}
