import { type Command } from 'commander';
import { findAffected, includingUncertain, type Affected } from '../../impact/affected.js';
import { openCurrent, withMapOf } from '../../impact/current-map.js';
import { formatReason, type Reason } from '../../impact/reasons.js';
import { requireMapBase } from '../../map/base.js';
import { findMap } from '../../map/load.js';
import { footprintLines } from '../../report/footprints.js';
import { affectedJson } from '../../report/json.js';
import { cannotTell, outsideFilesNote } from '../../report/outside-files.js';
import { unique } from '../../support/collections.js';
import { count } from '../../support/text.js';
import { requireBase, type Base } from '../../workspace/base.js';
import type { Workspace } from '../../workspace/workspace.js';
import { BASE_HELP, footprintsOption, staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';

export interface AffectedOptions extends StaticOptions<'text' | 'json' | 'ids'> {
  base?: string;
  uncertain?: boolean;
  allReasons?: boolean;
  currentMap?: boolean;
  footprints?: boolean;
}

const SHOWN_REASONS = 3;

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'affected',
    summary: 'list the families that a change affects, and why',
    examples: [
      'featuremap affected --base origin/main',
      'featuremap affected --staged --format ids',
      'featuremap affected --rev HEAD~20 --current-map',
    ],
    formats: ['text', 'json', 'ids'],
  })
    .option('--base <rev>', BASE_HELP)
    .option('--uncertain', 'also select the families whose recipes make calls that cannot be seen')
    .option('--all-reasons', 'print every reason, and not the first few of each family')
    .option('--current-map', "with --rev: use the checkout's map, as for a commit that has none")
    .addOption(footprintsOption())
    .action(affected);
}

async function affected(options: AffectedOptions): Promise<void> {
  const { workspace, base } = await versionsToCompare(options);
  const found = await findAffected(workspace, base, { footprints: options.footprints });
  const result = options.uncertain ? includingUncertain(found) : found;
  if (options.format === 'json') return printJson(true, { base: base.commit ?? null, ...affectedJson(result) });
  const doubt = result.unplaced.length > 0 ? cannotTell(result.unplaced) : undefined;
  if (options.format === 'ids' && doubt) note(`note: ${doubt}`);
  if (options.format === 'ids') return print(result.families.map(({ id }) => style.plain(id)));

  const since = base.commit ? `${base.label} (${base.commit.slice(0, 8)})` : base.label;
  const share =
    result.families.length === 0
      ? `No family is${result.certain ? '' : ' known to be'}`
      : `${result.families.length} of ${count(result.total, 'family', 'families')}`;
  print([
    ...familyLines(result, options.allReasons ? Infinity : SHOWN_REASONS),
    ...footprintLines(result).map((line) => style.plain(line)),
    ...uncoveredLines(result),
    ...uncertainLines(result),
    ...unplacedLines(result),
    style.plain(
      `${share} affected by ${count(result.changedFiles, 'changed file')} since ${since}${doubt ? `; ${doubt}` : ''}`,
    ),
  ]);
  const outside = outsideFilesNote(result.outside.filter((path) => !result.unplaced.includes(path)));
  if (outside) note(outside);
}

/** A commit is judged with today's map on request, or when it has none. Its base is then its parent, unless one is named. */
async function versionsToCompare(options: AffectedOptions): Promise<{ workspace: Workspace; base: Base }> {
  const workspace = await open(options);
  if (options.rev === undefined || (!options.currentMap && (await findMap(workspace))))
    return { workspace, base: await requireMapBase(workspace, options.base) };

  const current = await openCurrent(workspace);
  const borrowing = await withMapOf(current, workspace);
  const base = await requireBase(workspace, { revision: options.base ?? `${options.rev}^` });
  if (!options.currentMap) note(`note: ${options.rev} has no feature map, so the current one is used`);
  return { workspace: borrowing, base: { ...base, workspace: await withMapOf(current, base.workspace) } };
}

/** What holds for every family is said once. */
function familyLines({ families }: Affected, limit: number): string[] {
  const block = (heading: string, reasons: Reason[], id: string): string[] => [
    heading,
    ...reasons
      .slice(0, limit)
      .map((reason) => `  ${style.dim(reason.kind.padEnd(8))}  ${style.plain(formatReason(reason, id))}`),
    ...(reasons.length > limit ? [style.dim(`  and ${reasons.length - limit} more (--all-reasons)`)] : []),
    ...unique(reasons.flatMap(({ help }) => help ?? [])).map((help) => `  help: ${style.plain(help)}`),
  ];
  const own = families.filter(({ kind }) => kind !== 'global');
  const global = families[0]?.reasons.filter(({ kind }) => kind === 'global') ?? [];
  const rest = families.filter(({ kind }) => kind === 'global').map(({ id }) => id);
  const others = rest.length > 0 ? style.plain(`: ${own.length > 0 ? 'also ' : ''}${rest.join(' ')}`) : '';
  const lines = [
    ...own.flatMap(({ id, title, reasons }) =>
      block(
        `${style.bold(id)} ${style.plain(title)}`,
        reasons.filter(({ kind }) => kind !== 'global'),
        id,
      ),
    ),
    ...(global.length > 0 ? block(style.bold('Every family') + others, global, '') : []),
  ];
  return lines.length > 0 ? [...lines, ''] : [];
}

function uncoveredLines({ uncovered }: Affected): string[] {
  if (uncovered.length === 0) return [];
  return [
    style.yellow('Changed routes that no family covers, so no replay tries them:'),
    ...uncovered.map((route) => `  ${style.plain(route)}`),
    "  help: add each to a family's Routes:, with a recipe that calls it",
    '',
  ];
}

function unplacedLines({ unplaced }: Affected): string[] {
  if (unplaced.length === 0) return [];
  return [
    style.yellow('Changed files that nothing ties to a family (--uncertain selects every family for them):'),
    ...unplaced.map((path) => `  ${style.plain(path)}`),
    "  help: list each under a family's Source:, or in the config under impact.ignore",
    '',
  ];
}

function uncertainLines({ uncertain }: Affected): string[] {
  if (uncertain.length === 0) return [];
  return [
    style.yellow('Uncertain, because their recipes may call routes that cannot be seen (--uncertain selects them):'),
    ...uncertain.flatMap(({ id, title, causes }) => [
      `${style.bold(id)} ${style.plain(title)}`,
      ...causes.map(({ name, file, line, config }) =>
        style.plain(`  ${name} (${file}:${line}): list its routes under ${config}`),
      ),
    ]),
    '',
  ];
}
