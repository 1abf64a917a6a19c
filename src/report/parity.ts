import { listSome } from '../contract/compare/change.js';
import type { Parity } from '../contract/parity/judge.js';
import { groupBy } from '../support/collections.js';
import { count } from '../support/text.js';
import { columns, type Palette } from './terminal.js';

/** What fails, then what is left to do, then how far the port has come. */
export function parityText(parity: Parity, style: Palette): string[] {
  const { dispositions, unlistedExtra, stale, pin, notes } = parity;
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [heading, ...lines.map((line) => `  ${style.plain(line)}`), ''] : [];
  const unlisted = parity.gaps.filter(({ allowed }) => !allowed);
  const gaps = [...groupBy(unlisted, ({ routes }) => listSome(routes, 3))].flatMap(([routes, group]) => [
    routes,
    ...group.map(({ message }) => `  ${message}`),
  ]);
  const moved =
    pin && pin.expected !== pin.actual
      ? [`pinned ${pin.expected}`, `actual ${pin.actual}`, 'review what changed upstream, then update upstream.sha256']
      : [];
  return [
    ...section(style.red('The upstream document is not the one that the policy pins'), moved),
    ...section(style.red('Missing, and not in the policy'), dispositions.unlisted),
    ...section(style.red('Extra, and not in the policy'), unlistedExtra),
    ...section(style.red('Gaps that are not in the policy'), gaps),
    ...section(
      style.red('Policy entries that no longer apply'),
      stale.map(({ section: name, route, gap }) => `${name}: ${route}${gap === undefined ? '' : `  ${gap}`}`),
    ),
    ...section(style.yellow('Required, and still missing'), dispositions.required),
    ...section(
      style.cyan('Notes'),
      notes.map(({ route, message }) => `${route}  ${message}`),
    ),
    ...totals(parity),
  ];
}

function totals({ shared, missing, extra, gaps, dispositions, unlistedExtra, summary, ours }: Parity): string[] {
  const { required, later, unwanted, unlisted } = dispositions;
  const unlistedGaps = gaps.filter(({ allowed }) => !allowed).length;
  const inside =
    ours === 'routes'
      ? 'a route table shows no gaps'
      : `${summary.identical} without gaps; ${count(gaps.length, 'gap')}, ${unlistedGaps} unlisted`;
  const percent = summary.needed === 0 ? 100 : Math.floor((summary.ready / summary.needed) * 100);
  return [
    ...columns([
      [`${shared.length} shared`, inside],
      [
        `${missing.length} missing`,
        `${required.length} required, ${later.length} later, ${unwanted.length} unwanted, ${unlisted.length} unlisted`,
      ],
      [`${extra.length} extra`, `${unlistedExtra.length} unlisted`],
    ]),
    `As a replacement: ${summary.ready} of ${count(summary.needed, 'needed operation')} ready (${percent}%)`,
  ];
}
