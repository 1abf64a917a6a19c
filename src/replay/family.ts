import { EnvironmentError, withHelp } from '../support/errors.js';
import { isRunnable, type FamilyPlan, type ReplayContext } from './context.js';
import { PRECONDITIONS, SHARED } from './identity.js';
import { replayRecipe, unrunResult, type StepOutcome } from './recipe.js';
import type { SkipCause } from './results.js';
import { withSession, type Session } from './session.js';

export interface FamilyOutcome {
  /** By the step's index, in order. */
  steps: Map<number, StepOutcome>;
  /** Why the server would not start. */
  error?: string;
  /** How `server.after` failed. */
  unclean?: string[];
}

/** Replays a family once, on a fresh server. After an abort, it returns what there is. */
export async function replayFamily(context: ReplayContext, plan: FamilyPlan, evidence: string): Promise<FamilyOutcome> {
  const steps = new Map<number, StepOutcome>();
  let reason = 'it did not run';
  let cause: SkipCause = 'failure';
  let error: string | undefined;
  const unclean: string[] = [];
  try {
    if (isRunnable(plan)) {
      context.signal.throwIfAborted();
      if (context.backing?.error) throw new EnvironmentError(context.backing.error);
      context.report({ kind: 'started', family: plan.family.id, label: `${plan.family.id} starting` });
      const work = (session: Session): Promise<string> => runSteps(context, session, plan, steps);
      reason = await withSession(context, plan.family, evidence, work, (trouble) => unclean.push(trouble));
    }
  } catch (thrown) {
    if (context.signal.aborted) [reason, cause] = ['the run was stopped', 'stop'];
    else if (thrown instanceof EnvironmentError) {
      [reason, cause] = ['the server would not start', 'start'];
      error = withHelp(thrown);
    } else throw thrown;
  } finally {
    context.report({ kind: 'left', family: plan.family.id });
  }
  return { steps: withTheRest(context, plan, steps, reason, cause), error, unclean };
}

/** Adds a result for each step that did not run. */
export function withTheRest(
  context: ReplayContext,
  { family, steps }: FamilyPlan,
  done: Map<number, StepOutcome>,
  whySkipped: string,
  cause: SkipCause,
): Map<number, StepOutcome> {
  for (const { index, blocked } of steps.filter((step) => !done.has(step.index))) {
    const result =
      blocked === undefined
        ? { ...unrunResult(family, index, 'skipped', whySkipped), cause }
        : unrunResult(family, index, 'blocked', blocked);
    done.set(index, { result, transcript: '' });
    context.report({ kind: 'ended', result, transcript: '' });
  }
  return done;
}

/** Fills `done`, and returns why any steps that remain were skipped. */
async function runSteps(
  context: ReplayContext,
  session: Session,
  plan: FamilyPlan,
  done: Map<number, StepOutcome>,
): Promise<string> {
  const { family } = plan;
  const record = (index: number, outcome: StepOutcome): void => {
    // A whole run's transcripts would not fit in memory. Each is in its evidence.
    done.set(index, { ...outcome, transcript: '' });
    context.report({ kind: 'ended', result: outcome.result, transcript: outcome.transcript });
  };

  const openings = [
    ...(plan.program.shared ? [SHARED] : []),
    ...(family.preconditions.length > 0 ? [PRECONDITIONS] : []),
  ];
  for (const opening of openings) {
    const outcome = await replayRecipe(context, session, plan, opening);
    if (outcome.result.status === 'fail') {
      record(PRECONDITIONS, outcome);
      return 'the preconditions failed';
    }
    if (context.debug) context.report({ kind: 'note', text: `${family.id} preconditions\n${outcome.transcript}` });
  }
  for (const { index, blocked } of plan.steps) {
    const unrun = unrunResult(family, index, 'blocked', blocked);
    const label = unrun.ids[0] ?? `${family.id} ${unrun.title}`;
    context.report({ kind: 'started', family: family.id, label });
    const outcome =
      blocked === undefined ? await replayRecipe(context, session, plan, index) : { result: unrun, transcript: '' };
    record(index, outcome);
    if (outcome.result.status === 'fail' && !context.keepGoing) return `${label} failed`;
  }
  return 'it did not run';
}
