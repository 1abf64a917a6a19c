import { Option, type Command } from 'commander';
import { accessSync, existsSync, constants as fileModes, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { requireMapBase } from '../../map/base.js';
import { identify } from '../../replay/identity.js';
import type { Plan, ReplaySelection } from '../../replay/plan.js';
import { planReplay, replay, type ReplayOptions } from '../../replay/replay.js';
import { footprintLines } from '../../report/footprints.js';
import { renderJunit } from '../../report/junit.js';
import { outsideFilesNote } from '../../report/outside-files.js';
import { progressOn } from '../../report/run-progress.js';
import { labelOf, leftOutLines } from '../../report/run.js';
import { UsageError } from '../../support/errors.js';
import { pathWithin, writeAtomically } from '../../support/files.js';
import { count, listOf } from '../../support/text.js';
import { BASE_HELP, footprintsOption, staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { collect, seconds, shard, timeout, variable, wholeNumber } from '../option-values.js';
import { note, print, printJson, style } from '../output.js';
import { untilStopped } from '../until-stopped.js';
import { printRun, RUN_FORMATS, withoutWorkflowCommands, type RunFormat } from '../run-output.js';

export interface RunOptions
  extends
    StaticOptions<RunFormat>,
    Pick<
      ReplayOptions,
      'shard' | 'jobs' | 'delay' | 'timeout' | 'keepGoing' | 'repeat' | 'against' | 'debug' | 'record'
    > {
  tag?: string[];
  affected?: boolean;
  base?: string;
  uncertain?: boolean;
  footprints?: boolean;
  rotation?: boolean;
  var?: Record<string, string>;
  junit?: string;
  validate?: boolean;
  dryRun?: boolean;
}

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'run [selectors...]',
    summary: 'replay families or IDs, each family on a fresh server',
    formats: RUN_FORMATS,
    needsFilesOnDisk: true,
    examples: [
      'featuremap run --jobs 4',
      "featuremap run F03 'F07.blank-*' --debug",
      'featuremap run --affected --base origin/main --against origin/main',
    ],
  })
    .option('--tag <tag>', 'only recipes with this tag; repeats', collect)
    .option('--affected', 'only the families that the change affects')
    .option('--base <rev>', `with --affected: ${BASE_HELP}`)
    .option('--uncertain', 'with --affected: also the families that may be affected')
    .addOption(footprintsOption())
    .addOption(new Option('--rotation', "only today's seventh of the map").conflicts('affected'))
    .option('--shard <i/n>', 'only this part of the selection', shard)
    .option('-j, --jobs <n>', 'families at a time (default: 1)', wholeNumber)
    .option('--delay <seconds>', 'pause between families', seconds)
    .option('--timeout <seconds>', 'limit for a recipe with no Timeout: line (default: 900)', timeout)
    .option('--keep-going', "run the rest of a family's recipes after a failure")
    .option('--repeat <n>', 'replay each family this often, to find flaky recipes', wholeNumber)
    .option('--against <rev>', 'replay failures on this commit, to tell regressions from older faults')
    .option('--var <name=value>', 'set a variable for recipes and servers; repeats', variable)
    .option('--record', "keep each family's footprint: the code and files that its replay used")
    .option('--no-record', 'do not, whatever `run.record` says')
    .option('--validate', 'fail a recipe when a response contradicts the OpenAPI document')
    .option('--junit <file>', 'also write JUnit XML to this file')
    .option('--dry-run', 'list what would run, and run nothing')
    .option('--debug', 'show every exchange, and keep the state')
    .action(run);
}

export async function run(selectors: string[], options: RunOptions): Promise<void> {
  refuseIdleFlags(options);
  // The index only selects: the server runs from the files on disk.
  const workspace = await open({ ...options, staged: false });
  const settings: ReplayOptions = {
    ...options,
    selectors: selectors.map((selector) => fromRoot(workspace.root, options.C ?? '.', selector)),
    tags: options.tag,
    variables: options.var,
    rotation: options.rotation ? new Date() : undefined,
    only: options.affected ? await affectedFamilies(options) : undefined,
  };
  if (options.dryRun) return printPlan(await planReplay(workspace, settings), options.format);

  const junit = options.junit === undefined ? undefined : junitFile(options.C ?? '.', options.junit);
  const onEvent = progressOn(process.stderr, { transcripts: options.debug });
  await withoutWorkflowCommands(options.format, () =>
    untilStopped(async (signal) => {
      const result = await replay(workspace, { ...settings, signal, onEvent });
      if (options.format === 'text' && result.results.length > 0) process.stderr.write('\n');
      printRun(result, options.format);
      if (junit !== undefined) writeAtomically(junit, `${renderJunit(result)}\n`);
    }),
  );
}

function refuseIdleFlags(options: RunOptions): void {
  const idle = (['base', 'staged', 'uncertain'] as const).find((flag) => options[flag] !== undefined);
  if (idle && !options.affected) {
    throw new UsageError(`--${idle} only chooses what --affected replays`, 'add --affected');
  }
  if (options.rev !== undefined) {
    throw new UsageError(
      'run works on the files on disk',
      'check that commit out, or pass --against to compare with it',
    );
  }
  if (options.dryRun && options.format === 'junit') throw new UsageError('--dry-run prints text or json');
}

/** A path that cannot be written should stop the run before it starts. */
function junitFile(cwd: string, given: string): string {
  const path = resolve(cwd, given);
  const refuse = (): UsageError =>
    new UsageError(`--junit cannot write ${given}`, 'name a file in a folder that you may write to');
  let existing = path;
  while (!existsSync(existing)) existing = dirname(existing);
  const isFolder = statSync(existing).isDirectory();
  if (existing === path && isFolder) throw refuse();
  if (existing !== path && !isFolder) throw refuse();
  try {
    accessSync(existing, fileModes.W_OK);
  } catch {
    throw refuse();
  }
  return path;
}

/** A selector that names a file from the working folder, as a shell completes it, stands for that family. */
function fromRoot(root: string, cwd: string, selector: string): string {
  const path = resolve(cwd, selector);
  return (selector.endsWith('.md') && existsSync(path) && pathWithin(root, realpathSync(path))) || selector;
}

async function affectedFamilies(options: RunOptions): Promise<ReplaySelection['only']> {
  const { findAffected, includingUncertain } = await import('../../impact/affected.js');
  const workspace = await open(options);
  const found = await findAffected(workspace, await requireMapBase(workspace, options.base), {
    footprints: options.footprints,
  });
  for (const line of footprintLines(found).filter(Boolean)) note(line);
  const outside = outsideFilesNote(found.outside);
  if (outside) note(outside);
  if (found.uncovered.length > 0) note(`note: no family covers ${listOf(found.uncovered)}, which the change reaches`);
  const { families, uncertain } = options.uncertain ? includingUncertain(found) : found;
  return { families: families.map(({ id }) => id), uncertain: uncertain.map(({ id }) => id) };
}

function printPlan({ plans, leftOut }: Plan, format: RunFormat): void {
  const recipes = plans.flatMap(({ family, steps }) =>
    steps.map(({ index, dependency, blocked = null }) => ({ ...identify(family, index), dependency, blocked })),
  );
  if (format === 'json') return printJson(true, { recipes, leftOut });
  const lines = recipes.map(({ blocked, dependency, ...recipe }) => {
    const remark = blocked ?? (dependency ? 'needed by another' : undefined);
    const action = blocked === null ? style.green('run    ') : style.yellow('blocked');
    return `${action} ${style.plain(labelOf(recipe))}${remark === undefined ? '' : style.dim(` (${remark})`)}`;
  });
  const runnable = recipes.filter(({ blocked }) => blocked === null).length;
  const total = `Would replay ${count(runnable, 'recipe')} in ${count(plans.length, 'family', 'families')}.`;
  print([...lines, ...leftOutLines({ leftOut }).map(style.plain), total]);
}
