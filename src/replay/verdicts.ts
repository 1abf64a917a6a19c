import { loadCalls } from '../project/calls.js';
import { UNKNOWN_PART } from '../routes/match.js';
import type { Route } from '../routes/route.js';
import { isBelowAny, type RouteTable } from '../routes/table.js';
import { getOrCreate, unique } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';
import type { FamilyPlan, ReplayContext } from './context.js';
import type { FamilyOutcome } from './family.js';
import type { StepOutcome } from './recipe.js';
import { isBad, type Status } from './results.js';

/** The round whose result stands for all. */
const WORST_FIRST: Status[] = ['fail', 'xpass', 'xfail', 'pass', 'blocked', 'skipped'];

/** One outcome for the rounds of `--repeat`. A recipe whose rounds disagree is flaky. */
export function combineRounds(rounds: readonly FamilyOutcome[]): FamilyOutcome {
  const [only] = rounds;
  if (only && rounds.length === 1) return only;
  const byStep = new Map<number, StepOutcome[]>();
  for (const { steps } of rounds) for (const [index, one] of steps) getOrCreate(byStep, index, () => []).push(one);

  const combine = (index: number, outcomes: StepOutcome[]): StepOutcome => {
    const rank = ({ result }: StepOutcome): number => WORST_FIRST.indexOf(result.status);
    const worst = outcomes.reduce((a, b) => (rank(b) < rank(a) ? b : a));
    // Preconditions that pass have no result.
    const attempts = rounds.map(({ steps, error }) => steps.get(index)?.result.status ?? (error ? 'skipped' : 'pass'));
    const flaky = isBad(worst.result.status) && unique(attempts.filter((status) => status !== 'skipped')).length > 1;
    const verdict = flaky ? { verdict: 'flaky' as const, reason: `the rounds ended ${attempts.join(', ')}` } : {};
    return { ...worst, result: { ...worst.result, attempts, ...verdict } };
  };
  const steps = [...byStep].sort(([a], [b]) => a - b).map(([index, all]) => [index, combine(index, all)] as const);
  const unclean = unique(rounds.flatMap((round) => round.unclean ?? []));
  return { steps: new Map(steps), error: rounds.find(({ error }) => error)?.error, unclean };
}

/** The failures that have no verdict yet. */
export function openFailures({ steps }: FamilyOutcome): [index: number, outcome: StepOutcome][] {
  return [...steps].filter(([, { result }]) => result.status === 'fail' && result.verdict === null);
}

/** Marks the failed recipes that call a route which the server does not serve. */
export async function markStale(
  workspace: Workspace,
  context: ReplayContext,
  table: RouteTable,
  { family }: FamilyPlan,
  outcome: FamilyOutcome,
): Promise<void> {
  for (const [index, failure] of openFailures(outcome)) {
    // A table with gaps may lack a route that is served, so then only the server's own refusal counts.
    const calls = table.unresolved.length > 0 ? [] : await loadCalls(workspace);
    const written = calls.find((one) => one.stray && one.family === family && one.recipe === family.recipes[index]);
    const stale = refusedRequest(failure, context, table) ?? written?.call;
    if (!stale) continue;
    failure.result.verdict = 'stale-recipe';
    failure.result.reason = `the server does not serve ${stale.method} ${stale.path.replaceAll(UNKNOWN_PART, '*')}`;
  }
}

/** The request that a recipe failed on, where the server refused it and no route matches it. */
function refusedRequest({ refusal }: StepOutcome, context: ReplayContext, table: RouteTable): Route | undefined {
  if (!refusal || ![404, 405].includes(refusal.status)) return undefined;
  const { method, path } = refusal;
  const mounted = isBelowAny(table.opaqueMounts, path);
  return !mounted && !context.routeOf(method, path) ? refusal : undefined;
}
