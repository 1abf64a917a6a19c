import { accessSync, constants as fileModes, existsSync, realpathSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import { dirname, resolve } from 'node:path';
import { identify } from '../../replay/identity.js';
import type { Plan, Selection } from '../../replay/plan.js';
import { planReplay, replay, type ReplayOptions } from '../../replay/replay.js';
import { requireMapBase } from '../../map/base.js';
import { renderJunit } from '../../report/junit.js';
import { outsideFilesNote } from '../../report/outside-files.js';
import { progressOn } from '../../report/run-progress.js';
import { labelOf, leftOutLines } from '../../report/run.js';
import { UsageError } from '../../support/errors.js';
import { pathWithin, writeAtomically } from '../../support/files.js';
import { count } from '../../support/text.js';
import type { StaticOptions } from '../define.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';
import { printRun, withoutWorkflowCommands, type RunFormat } from '../run-output.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface RunOptions
  extends
    StaticOptions<RunFormat>,
    Pick<ReplayOptions, 'shard' | 'jobs' | 'delay' | 'timeout' | 'keepGoing' | 'repeat' | 'against' | 'debug'> {
  tag?: string[];
  affected?: boolean;
  base?: string;
  uncertain?: boolean;
  rotation?: boolean;
  var?: Record<string, string>;
  junit?: string;
  dryRun?: boolean;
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
  try {
    let existing = path;
    while (!existsSync(existing)) existing = dirname(existing);
    accessSync(existing, fileModes.W_OK);
    if (statSync(existing).isDirectory() !== (existing === path)) return path;
  } catch {
    // Reported below.
  }
  throw new UsageError(`--junit cannot write ${given}`, 'name a file in a folder that you may write to');
}

/** A selector that names a file from the working folder, as a shell completes it, stands for that family. */
function fromRoot(root: string, cwd: string, selector: string): string {
  const path = resolve(cwd, selector);
  return (selector.endsWith('.md') && existsSync(path) && pathWithin(root, realpathSync(path))) || selector;
}

async function affectedFamilies(options: RunOptions): Promise<Selection['only']> {
  const { findAffected, includingUncertain } = await import('../../impact/affected.js');
  const workspace = await open(options);
  const found = await findAffected(workspace, await requireMapBase(workspace, options.base));
  const outside = outsideFilesNote(found.outside);
  if (outside) note(outside);
  const { families, uncertain } = options.uncertain ? includingUncertain(found) : found;
  return { families: families.map(({ id }) => id), uncertain: uncertain.map(({ id }) => id) };
}

/** A signal aborts `work`, which cleans up before we exit as that signal would. Further signals do not cut that short. */
async function untilStopped(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  let received: NodeJS.Signals | undefined;
  const stop = (name: NodeJS.Signals): void => {
    received ??= name;
    controller.abort();
  };
  for (const name of STOP_SIGNALS) process.on(name, stop);
  // Dying on a closed terminal or pipe would leave the servers running.
  process.stderr.on('error', () => undefined);
  try {
    await work(controller.signal);
  } catch (error) {
    if (!received) throw error;
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, stop);
  }
  if (received) process.exitCode = 128 + constants.signals[received];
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
