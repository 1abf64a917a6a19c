import { listSome, type ContractChange } from '../contract/compare/change.js';
import { changesBeyondRoutes, withoutRenames, type Comparison, type RouteChange } from '../project/compare.js';
import { groupGuards, type GuardChange } from '../project/guard-changes.js';
import { compareText, groupBy } from '../support/collections.js';
import { count } from '../support/text.js';
import { columns, type Palette } from './terminal.js';

function changeLines({ route, routes, breaks, breaking, message }: ContractChange, style: Palette): string[] {
  const verdict = breaking ? style.red('breaking') : style.green('safe    ');
  if (routes.length === 1) return [`${verdict}  ${style.bold(route)}  ${style.plain(message)}`];
  const spared = routes.filter((other) => !breaks.includes(other));
  const list = (verb: string, some: readonly string[]): string[] =>
    some.length > 0 ? [style.dim(`          ${verb} ${listSome(some, 3)}`)] : [];
  return [`${verdict}  ${style.plain(message)}`, ...list('breaks', breaks), ...list('reaches', spared)];
}

function changeTotals(changes: readonly ContractChange[]): string {
  return `${count(changes.length, 'contract change')}, ${changes.filter(({ breaking }) => breaking).length} breaking`;
}

export function contractDiffText(changes: readonly ContractChange[], style: Palette): string[] {
  if (changes.length === 0) return ['No contract changes.'];
  return [...changes.flatMap((change) => changeLines(change, style)), '', changeTotals(changes)];
}

function guardLines(guards: readonly GuardChange[], style: Palette): string[] {
  return groupGuards(guards).map(({ change, name, routes }) => {
    const verb = change === 'removed' ? style.red('lost  ') : style.green('gained');
    return `${verb}  ${style.bold(name)}  ${style.plain(listSome(routes))}`;
  });
}

export function comparisonText(comparison: Comparison, style: Palette): string[] {
  const { deprecated, renamed, guards, unresolved, notes } = comparison;
  const { added, removed } = withoutRenames(comparison);
  const rows = (sign: string, routes: readonly RouteChange[], remark = ''): string[][] =>
    routes.map(({ route, owner, file, line }) => [
      `${sign} ${style.bold(route)}${remark}`,
      style.plain(owner ?? 'unowned'),
      style.dim(`${file}:${line}`),
    ]);
  const routes = columns([
    ...rows(style.green('+'), added),
    ...rows(style.red('-'), removed),
    ...renamed.flatMap((rename) => rows(style.yellow('>'), [rename], style.plain(` (renamed from ${rename.from})`))),
    ...rows(style.yellow('~'), deprecated, ' (deprecated)'),
  ]);
  const changes = changesBeyondRoutes(comparison);
  const families = [...groupBy(changes, ({ owners }) => owners.join(', ') || 'unowned')]
    .sort(([a], [b]) => compareText(a, b))
    .map(([owners, group]) => [
      style.bold(owners),
      ...group.flatMap((change) => changeLines(change, style)).map((line) => `  ${line}`),
    ]);
  const remarks = [
    ...unresolved.map(
      ({ file, line, message }) => `${style.yellow('unresolved')} ${style.plain(`${file}:${line}  ${message}`)}`,
    ),
    ...notes.map((note) => `${style.cyan('note')}: ${style.plain(note)}`),
  ];
  const totals = [
    `${count(added.length, 'route')} added, ${removed.length} removed, ${deprecated.length} deprecated`,
    ...(renamed.length > 0 ? [`${renamed.length} renamed`] : []),
    ...(guards.length > 0 ? [`${guards.length} with other guards`] : []),
  ].join(', ');
  return [
    ...[routes, guardLines(guards, style), ...families, remarks].flatMap((block) =>
      block.length > 0 ? [...block, ''] : [],
    ),
    changes.length > 0 ? `${totals}; ${changeTotals(changes)}` : totals,
  ];
}
