import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RouteMatcher } from '../routes/match.js';
import { formatRoute } from '../routes/route.js';
import type { RouteTable } from '../routes/table.js';
import { resultsFolder } from '../runtime/create.js';
import { requireProcessGroups } from '../runtime/groups.js';
import { reclaim } from '../runtime/reclaim.js';
import { findRoutes } from '../source/load-routes.js';
import { ifUnreadable, UsageError } from '../support/errors.js';
import { requireFilesOnDisk, requireGit, type Workspace } from '../workspace/workspace.js';
import { compareWithCommit, type Replayed } from './against.js';
import { withBacking } from './backing.js';
import { isRunnable, type FamilyPlan, type ReplayContext, type RunEvent } from './context.js';
import { replayFamily, withTheRest, type FamilyOutcome } from './family.js';
import { notingLastingData } from './lasting-data.js';
import { needChecker } from './needs.js';
import { bashLimit } from './old-bash.js';
import { makePlan, type Plan, type ReplaySelection } from './plan.js';
import { withRecording } from './recording.js';
import { readStoredStanding } from './recover.js';
import { uncommittedFiles } from './replayed-files.js';
import { isBad, RESULTS_VERSION, summarise, type RunResult } from './results.js';
import { evidenceFolder, newRunId } from './run-id.js';
import { storeRun } from './store.js';
import { fingerprinter } from './subjects.js';
import { combineRounds, markStale } from './verdicts.js';

const DEFAULT_TIMEOUT_SECONDS = 900;

export interface ReplayOptions extends ReplaySelection {
  /** Families at a time. */
  jobs?: number;
  /** Seconds between families. */
  delay?: number;
  /** Seconds for a recipe with no `Timeout:` line. */
  timeout?: number;
  keepGoing?: boolean;
  repeat?: number;
  /** A revision on which failures are replayed. */
  against?: string;
  /** For recipes, and for `${NAME}` in the server's config. */
  variables?: Record<string, string>;
  /** Puts whole exchanges in the transcripts, and keeps each server's state. */
  debug?: boolean;
  /** Keeps each family's footprint. Default: `run.record` in the config. */
  record?: boolean;
  /** Fails a recipe when a response contradicts the OpenAPI document. */
  validate?: boolean;
  /** Stops the run, which then cleans up and returns what it has. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
}

/** What `replay` would run. Nothing of the user's is executed, so a need's `check` counts as met. */
export function planReplay(workspace: Workspace, options: ReplayOptions = {}): Promise<Plan> {
  return planFor(workspace, options, { execute: false });
}

/** Replays the selected recipes, each family on a fresh server, and stores the result under `.featuremap/`. */
export async function replay(workspace: Workspace, options: ReplayOptions = {}): Promise<RunResult> {
  requireFilesOnDisk(workspace, 'run');
  const { root, git } = workspace;
  const start = new Date();
  const id = newRunId(start);
  const against =
    options.against === undefined ? undefined : requireGit(workspace, '--against').commit(options.against);
  const commit = git?.tryCommit('HEAD') ?? null;
  const dirty = git !== undefined && git.text(['status', '--porcelain']) !== '';
  const uncommitted = dirty ? uncommittedFiles(workspace, commit) : undefined;
  const { plans, leftOut } = await planFor(workspace, options);
  requireServer(workspace, plans);
  // Stored results that cannot be read should stop the run now, and not after it.
  readStoredStanding(root);
  const withFingerprint = await fingerprinter(workspace);
  resultsFolder(root);
  for (const text of await reclaim(root)) options.onEvent?.({ kind: 'note', text });

  const table = plans.length > 0 ? await routeTable(workspace) : undefined;
  const context = contextOf(workspace, options, table);
  if (options.validate ?? workspace.config.run?.validate)
    context.validation = await (await import('./validation.js')).validationFor(workspace, context);
  const evidence = join(root, evidenceFolder(id));
  const replayPlans = (backed: ReplayContext): Promise<Replayed[]> => replayAll(backed, plans, evidence, options);
  const inParallel = Math.min(jobsOf(context, options), plans.filter(isRunnable).length) > 1;
  const replayIn = (given: ReplayContext): Promise<Replayed[]> =>
    plans.some(isRunnable)
      ? withBacking(given, evidence, (backed) => notingLastingData(backed, { inParallel }, () => replayPlans(backed)))
      : replayPlans(given);
  const { replayed, recording } = await withRecording(workspace, { ...options, context, table }, replayIn);
  if (table) for (const { plan, outcome } of replayed) await markStale(workspace, context, table, plan, outcome);
  if (against) await compareWithCommit(workspace, context, { commit: against, evidence }, replayed);

  const results = replayed.flatMap(({ outcome }) =>
    [...outcome.steps.values()].map(({ result }) => withFingerprint(result)),
  );
  const errors = replayed.flatMap(({ plan: { family }, outcome: { error, unclean = [] } }) => [
    ...(error ? [{ family: family.id, message: error }] : []),
    ...unclean.map((message) => ({ family: family.id, message, step: 'after' as const })),
  ]);
  const run: RunResult = {
    version: RESULTS_VERSION,
    ok: !context.signal.aborted && errors.length === 0 && !results.some(({ status }) => isBad(status)),
    ...{ id, startedAt: start.toISOString(), durationMs: Date.now() - start.getTime(), commit, dirty },
    ...(context.signal.aborted && { stopped: true }),
    ...{ summary: summarise(results), shard: options.shard, leftOut, errors, results, uncommitted, recording },
  };
  await storeRun(workspace, run);
  return run;
}

async function planFor(workspace: Workspace, options: ReplayOptions, { execute = true } = {}): Promise<Plan> {
  requireProcessGroups();
  const setting = settingOf(workspace, options);
  return makePlan(workspace, options, needChecker(setting, { execute }), await bashLimit(setting));
}

function settingOf(
  { root, config }: Workspace,
  { variables = {}, signal = new AbortController().signal }: ReplayOptions,
): Pick<ReplayContext, 'cwd' | 'config' | 'variables' | 'signal'> {
  return { cwd: root, config, variables, signal };
}

export function contextOf(workspace: Workspace, options: ReplayOptions, table: RouteTable | undefined): ReplayContext {
  const matcher = new RouteMatcher(table?.routes ?? []);
  const { config, map, entry } = workspace.options;
  const flags = { config: config && workspace.configFile, map, entry, timeout: options.timeout };
  return {
    ...settingOf(workspace, options),
    root: workspace.root,
    timeoutSeconds: options.timeout ?? workspace.config.run?.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    keepGoing: options.keepGoing ?? false,
    debug: options.debug ?? false,
    replayFlags: [
      ...(options.validate ? ['--validate'] : []),
      ...Object.entries(flags).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)])),
      ...Object.entries(options.variables ?? {}).flatMap(([name, value]) => ['--var', `${name}=${value}`]),
    ],
    routeOf: (method, path) => matcher.match(method, path).map(formatRoute)[0],
    report: options.onEvent ?? (() => undefined),
  };
}

function requireServer({ config, configFile }: Workspace, plans: readonly FamilyPlan[]): void {
  if (plans.some(isRunnable) && config.harness === undefined && config.server?.start === undefined) {
    throw new UsageError(
      'the config does not say how to start the server',
      `set \`server.start\` or \`harness\` in ${configFile}`,
    );
  }
}

/** A replay works without one. */
function routeTable(workspace: Workspace): Promise<RouteTable | undefined> {
  return findRoutes(workspace).catch(ifUnreadable(undefined));
}

function jobsOf({ config }: ReplayContext, { jobs }: ReplayOptions): number {
  return jobs ?? config.run?.jobs ?? 1;
}

/** Runs `jobs` families at a time. An error in one stops the others, and is thrown once all have cleaned up. */
async function replayAll(
  outer: ReplayContext,
  plans: readonly FamilyPlan[],
  evidence: string,
  options: ReplayOptions,
): Promise<Replayed[]> {
  const { repeat = 1, delay = 0 } = options;
  const jobs = jobsOf(outer, options);
  const broken = new AbortController();
  const context = { ...outer, signal: AbortSignal.any([outer.signal, broken.signal]) };
  setMaxListeners(0, context.signal);
  context.report({ kind: 'planned', recipes: repeat * plans.reduce((sum, { steps }) => sum + steps.length, 0) });

  // One family is enough to show that the build or a service failed.
  const isDoomed = context.backing?.error !== undefined;
  let unstartable: string | undefined;
  let pause: Promise<void> | undefined;
  // Pauses queue up, so that parallel jobs start apart too. An abort only cuts one short.
  const takeTurn = (): Promise<void> =>
    (pause =
      pause?.then(() => sleep(delay * 1000, undefined, { signal: context.signal }).catch(() => undefined)) ??
      Promise.resolve());

  async function replayRounds(plan: FamilyPlan): Promise<FamilyOutcome> {
    if (unstartable)
      return { steps: withTheRest(context, plan, new Map(), `the server of ${unstartable} would not start`, 'start') };
    const rounds: FamilyOutcome[] = [];
    do {
      if (isRunnable(plan)) await takeTurn();
      const folder = join(evidence, plan.family.id, repeat > 1 ? `round-${rounds.length + 1}` : '');
      rounds.push(await replayFamily(context, plan, folder));
    } while (rounds.length < repeat && !rounds.at(-1)?.error && !context.signal.aborted);
    if (rounds.at(-1)?.error && (!context.keepGoing || isDoomed)) unstartable = plan.family.id;
    return combineRounds(rounds);
  }

  const replayed: Replayed[] = [];
  const queue = plans.entries();
  const work = async (): Promise<void> => {
    for (const [at, plan] of queue) replayed[at] = { plan, outcome: await replayRounds(plan) };
  };
  const workers = Array.from({ length: isDoomed ? 1 : Math.min(jobs, plans.length) }, () =>
    work().catch((error) => broken.abort(error)),
  );
  await Promise.all(workers);
  broken.signal.throwIfAborted();
  return replayed;
}
