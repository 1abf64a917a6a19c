import type { PhrasingContent, RootContent } from 'mdast';
import { withoutRenames } from '../project/compare.js';
import { groupGuards } from '../project/guard-changes.js';
import { STATUSES } from '../replay/results.js';
import { count } from '../support/text.js';
import { code, folded, list, output, paragraph, plain, prose, strong, table } from '../support/markdown.js';
import type { Review } from './model.js';
import { NOTHING_UNPROVEN, unprovenRows, unprovenTotals } from './unproven.js';

/** A longer list folds away. */
const MAX_OPEN_ROWS = 8;
const MAX_REASONS = 3;
const MAX_GUARDED = 12;

export interface Layout {
  /** No list shows more rows. */
  maxRows: number;
  /** The address of a file, or of one of its lines. */
  urlOf: (file: string, line?: number) => string;
}

/** The parts of the comment between its verdict and its command, most urgent first. */
export function sections(review: Review, layout: Layout): RootContent[] {
  return [findings, replay, guards, unproven, families, unplaced, routes, breaking, unowned, coverage].flatMap((part) =>
    part(review, layout),
  );
}

function section<T>(
  title: string,
  items: readonly T[],
  { maxRows }: Layout,
  render: (shown: readonly T[]) => RootContent[],
): RootContent[] {
  if (items.length === 0) return [];
  const left = items.length - maxRows;
  const content = [
    ...(maxRows > 0 ? render(items.slice(0, maxRows)) : []),
    ...(left > 0 ? [paragraph(plain(`… and ${left} more, left out to fit the size limit of a comment.`))] : []),
  ];
  return items.length > MAX_OPEN_ROWS ? folded(`<b>${title}</b>`, content) : [paragraph(strong(title)), ...content];
}

function link(url: string, ...children: PhrasingContent[]): PhrasingContent {
  return { type: 'link', url, children };
}

function placeLink({ file, line }: { file: string; line: number }, { urlOf }: Layout): PhrasingContent {
  return link(urlOf(file, line), code(`${file}:${line}`));
}

function findings(review: Review, layout: Layout): RootContent[] {
  return (['error', 'warn'] as const).flatMap((severity) => {
    const found = review.findings.filter((finding) => finding.severity === severity);
    return section(count(found.length, severity === 'error' ? 'new error' : 'new warning'), found, layout, (shown) => [
      table(
        ['Rule', 'Finding', 'Where'],
        shown.map((finding) => [[code(finding.rule)], prose(finding.message), [placeLink(finding, layout)]]),
      ),
    ]);
  });
}

function unplaced({ unplaced: files = [] }: Review, layout: Layout): RootContent[] {
  return section(`${count(files.length, 'changed file')} that nothing ties to a family`, files, layout, (shown) => [
    list(shown.map((file) => [link(layout.urlOf(file), code(file))])),
  ]);
}

function replay({ replay: run }: Review, layout: Layout): RootContent[] {
  if (!run) return [];
  const counts = STATUSES.filter((status) => run.summary[status] > 0).map(
    (status) => `${run.summary[status]} ${status}`,
  );
  const unstarted = `${count(run.errors.length, 'family', 'families')} could not be replayed`;
  return [
    paragraph(strong('Replay:'), plain(` ${counts.join(', ') || 'no recipe ran'}`)),
    ...section(unstarted, run.errors, layout, (shown) => [
      list(shown.map(({ family, message }) => [code(family), plain(': '), ...prose(message)])),
    ]),
    ...section(count(run.failures.length, 'failed recipe'), run.failures, layout, (shown) =>
      shown.flatMap((failure) => [
        paragraph(
          code(failure.label),
          plain(' at '),
          placeLink(failure, layout),
          plain(', '),
          ...prose(`${failure.outcome}: ${failure.message}`),
        ),
        ...(failure.output.trim() === '' ? [] : folded('Output', [output(failure.output)])),
      ]),
    ),
  ];
}

function families(review: Review, layout: Layout): RootContent[] {
  const { families: touched, uncertain, cleared = [], mapped } = review;
  const why = (reasons: readonly string[]): PhrasingContent[] => {
    const more = reasons.length > MAX_REASONS ? [[plain(`and ${reasons.length - MAX_REASONS} more`)]] : [];
    const parts = [...reasons.slice(0, MAX_REASONS).map(prose), ...more];
    return parts.flatMap((part, index) => (index === 0 ? part : [plain('; '), ...part]));
  };
  return [
    ...section(`${touched.length} of ${count(mapped, 'family', 'families')} touched`, touched, layout, (shown) => [
      table(
        ['Family', 'Why'],
        shown.map(({ id, title, file, reasons }) => [
          [link(layout.urlOf(file), ...prose(`${id} ${title}`))],
          why(reasons),
        ]),
      ),
    ]),
    ...section(
      `${count(uncertain.length, 'more family', 'more families')} may be touched`,
      uncertain,
      layout,
      (shown) => [paragraph(...codeList(shown))],
    ),
    ...section(`${count(cleared.length, 'family', 'families')} cleared by footprints`, cleared, layout, (shown) => [
      paragraph(...codeList(shown)),
    ]),
  ];
}

/** `2 routes added, 1 removed`; empty when none changed. */
export function routeTotals(review: Review): string {
  const lists = routeLists(review);
  return (['added', 'removed', 'renamed', 'deprecated'] as const)
    .filter((change) => lists[change].length > 0)
    .map((change, index) => `${index === 0 ? count(lists[change].length, 'route') : lists[change].length} ${change}`)
    .join(', ');
}

type RouteRow = Review['added'][number] & { from?: string };

function routeLists(review: Review): Record<'added' | 'removed' | 'renamed' | 'deprecated', RouteRow[]> {
  const { deprecated, renamed = [] } = review;
  return { ...withoutRenames({ ...review, renamed }), renamed, deprecated };
}

/** `2 routes lost a guard, 1 gained one`; empty when none did. */
export function guardTotals({ guards: changes = [] }: Review): string {
  const [lost = 0, gained = 0] = (['removed', 'added'] as const).map(
    (side) => changes.filter((one) => one[side].length > 0).length,
  );
  if (lost === 0) return gained === 0 ? '' : `${count(gained, 'route')} gained a guard`;
  return `${count(lost, 'route')} lost a guard${gained > 0 ? `, ${gained} gained one` : ''}`;
}

function guards(review: Review, layout: Layout): RootContent[] {
  return section(guardTotals(review), groupGuards(review.guards ?? []), layout, (shown) => [
    table(
      ['Change', 'Guard', 'Routes'],
      shown.map(({ change, name, routes: guarded }) => [
        [plain(change === 'removed' ? 'lost' : 'gained')],
        [code(name)],
        codeList(guarded, MAX_GUARDED),
      ]),
    ),
  ]);
}

function unproven({ unproven: found = NOTHING_UNPROVEN }: Review, layout: Layout): RootContent[] {
  return section(unprovenTotals(found), unprovenRows(found), layout, (shown) => [
    table(
      ['Changed', 'Why'],
      shown.map(({ name, why, file, line = 1 }) => [
        [code(name), ...(file === undefined ? [] : [plain(' at '), placeLink({ file, line }, layout)])],
        prose(why),
      ]),
    ),
  ]);
}

/** The first `limit` names as code, and how many more there are. */
export function codeList(names: readonly string[], limit = names.length): PhrasingContent[] {
  const shown = names.slice(0, limit).flatMap((name, index) => [...(index > 0 ? [plain(', ')] : []), code(name)]);
  return names.length > limit ? [...shown, plain(` and ${names.length - limit} more`)] : shown;
}

function routes(review: Review, layout: Layout): RootContent[] {
  // What clients lose comes first, so that a cut keeps it.
  const lists = routeLists(review);
  const rows = (['removed', 'renamed', 'deprecated', 'added'] as const).flatMap((change) =>
    lists[change].map((route) => ({ ...route, change })),
  );
  return section(routeTotals(review), rows, layout, (shown) => [
    table(
      ['Change', 'Route', 'Owner'],
      shown.map(({ change, from, route, owner }) => [
        [plain(change)],
        [...(from === undefined ? [] : [code(from), plain(' → ')]), code(route)],
        owner === null ? [plain('none')] : prose(owner),
      ]),
    ),
  ]);
}

function breaking(review: Review, layout: Layout): RootContent[] {
  return section(count(review.breaking.length, 'breaking change'), review.breaking, layout, (shown) => [
    table(
      ['Route', 'Change'],
      shown.map(({ route, message }) => [[code(route)], prose(message)]),
    ),
  ]);
}

function unowned({ unowned: files }: Review, layout: Layout): RootContent[] {
  return section(`${count(files.length, 'changed server file')} that no family owns`, files, layout, (shown) => [
    list(shown.map((file) => [code(file)])),
  ]);
}

function coverage({ coverage: counts }: Review): RootContent[] {
  if (!counts) return [];
  const share = (side: typeof counts.before, key: 'owned' | 'driven'): PhrasingContent[] => {
    if (!side) return [plain('no map')];
    const total = side.routes - side.excluded;
    return [plain(`${side[key]} of ${total}${total > 0 ? ` (${Math.floor((100 * side[key]) / total)}%)` : ''}`)];
  };
  const row = (label: string, key: 'owned' | 'driven'): PhrasingContent[][] => [
    [plain(label)],
    share(counts.before, key),
    share(counts.after, key),
  ];
  const rows = counts.mentions
    ? [row('Routes mentioned', 'owned')]
    : [row('Routes owned', 'owned'), row('Routes driven', 'driven')];
  return [table(['Coverage', 'Before', 'After'], rows)];
}
