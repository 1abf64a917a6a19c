// What the text and the markdown form of `coverage` have in common.
import type { Drive } from '../project/coverage.js';
import { count } from '../support/text.js';
import { percentOf, type CoverageSummary, type FamilyCoverage } from './coverage-summary.js';

type Detail = CoverageSummary['details'][number];

export interface CoverageGap {
  heading: string;
  routes: Detail[];
}

export const MENTIONS_NOTE =
  'This map has no Routes lines, so coverage counts mentions: a route counts when a family names it, whether or not anything calls it.';

const BAR_WIDTH = 12;
const WEAK: [Drive, string][] = [
  ['none', 'Not driven'],
  ['blocked', 'Only in a blocked recipe'],
  ['other-family', 'Only by another family'],
  ['known-bug', 'Only in a known-bug recipe'],
  ['refusals', 'Only refusals'],
];

/** The kinds of shortfall that occur, worst first. */
export function gapsOf({ basis, details, multipleOwners }: CoverageSummary): CoverageGap[] {
  const owned = details.filter(({ owners }) => owners.length > 0);
  const contested = new Set(multipleOwners);
  return [
    {
      heading: basis === 'mentions' ? 'Not mentioned' : 'Not owned',
      routes: details.filter(({ owners, excluded }) => owners.length === 0 && !excluded),
    },
    { heading: 'Claimed more than once', routes: owned.filter(({ route }) => contested.has(route)) },
    ...WEAK.map(([weak, heading]) => ({ heading, routes: owned.filter(({ drive }) => drive === weak) })),
  ].filter(({ routes }) => routes.length > 0);
}

/** The headings and the cells of the table's columns of figures. */
export function figuresOf(summary: CoverageSummary): {
  headings: string[];
  cells: (family: FamilyCoverage) => string[];
} {
  if (summary.basis === 'mentions') return { headings: ['Mentioned'], cells: ({ routes }) => [String(routes)] };
  return {
    headings: ['Routes', 'Driven', 'Success', ...(summary.proven === null ? [] : ['Proven'])],
    cells: (family) =>
      [family.routes, family.driven, successesOf(summary, family), family.proven].flatMap((figure) =>
        figure === null ? [] : String(figure),
      ),
  };
}

/** Three stretches: driven to success, driven less well, and not driven. Where mentions count, of all the routes. */
export function barOf(summary: CoverageSummary, family: FamilyCoverage): [string, string, string] {
  const mentions = summary.basis === 'mentions';
  const whole = mentions ? summary.routes - summary.excluded : family.routes;
  if (whole === 0) return ['', '', ''];
  // Anything shows as something, and only everything fills the bar.
  const widthOf = (part: number): number => (part === 0 ? 0 : Math.max(1, Math.floor((BAR_WIDTH * part) / whole)));
  const [strong, driven] = [widthOf(mentions ? family.routes : successesOf(summary, family)), widthOf(family.driven)];
  return ['█'.repeat(strong), '▒'.repeat(driven - strong), '·'.repeat(BAR_WIDTH - driven)];
}

export const BAR_LEGEND = '█ success expected  ▒ driven less well  · not driven';

export function totalsOf({ basis, routes, excluded, owned, driven, proven }: CoverageSummary): string {
  const share = (part: number, word: string): string => `${part} ${word} (${percentOf(part, routes - excluded)}%)`;
  const shares = basis === 'mentions' ? [share(owned, 'mentioned')] : [share(owned, 'owned'), share(driven, 'driven')];
  if (proven !== null) shares.push(share(proven, 'proven'));
  return `${count(routes, 'route')}${excluded > 0 ? `, ${excluded} excluded` : ''}: ${shares.join(', ')}`;
}

function successesOf({ details }: CoverageSummary, { id }: FamilyCoverage): number {
  return details.filter(({ owners, drive }) => drive === 'success' && owners.includes(id)).length;
}
