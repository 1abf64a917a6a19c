import { join } from 'node:path';
import { secretsRedactor } from '../runtime/redact.js';
import { ifUnreadable } from '../support/errors.js';
import { workspaceAtRevision, type Workspace } from '../workspace/workspace.js';
import { withBacking } from './backing.js';
import { checkOut } from './checkout.js';
import { userEnvironment, withScratch, type FamilyPlan, type ReplayContext } from './context.js';
import { replayFamily, type FamilyOutcome } from './family.js';
import { PRECONDITIONS } from './identity.js';
import type { StepOutcome } from './recipe.js';
import { describeEnding, runBash, tail } from './shell.js';
import { openFailures } from './verdicts.js';

const SETUP_SECONDS = 1800;
const SETUP_HELP = 'help: if the server must be built first, set `server.build` or `run.setup` in the config';

export interface Replayed {
  plan: FamilyPlan;
  outcome: FamilyOutcome;
}

/** Replays the failed recipes on another commit, with today's map, and marks each a regression or pre-existing. */
export async function compareWithCommit(
  workspace: Workspace,
  context: ReplayContext,
  { commit, evidence }: { commit: string; evidence: string },
  replayed: readonly Replayed[],
): Promise<void> {
  const failed = replayed.filter(({ outcome }) => openFailures(outcome).length > 0);
  if (failed.length === 0 || context.signal.aborted) return;
  const name = commit.slice(0, 8);
  context.report({ kind: 'note', text: `Replaying the failures on ${name}` });

  await withScratch(async (folder) => {
    const checkout = checkOut(context.root, commit, join(folder, 'checkout'), userEnvironment({}), folder);
    const cwd = checkout.root;
    try {
      const config = await configAt(workspace, commit);
      const there = { ...context, cwd, config, keepGoing: true, debug: false, report: () => undefined };
      const setup = workspace.config.run?.setup;
      if (setup === undefined) checkout.linkDependencies();
      const trouble = setup === undefined ? undefined : await prepare(there, setup, folder);
      const isUnbuilt = setup === undefined && config.server?.build === undefined;
      const replayThere = async (backed: ReplayContext): Promise<void> => {
        for (const { plan, outcome } of failed) {
          const failures = openFailures(outcome);
          const earlier = await replayFamily(backed, upTo(plan, failures), join(evidence, plan.family.id, 'against'));
          if (earlier.error && isUnbuilt) earlier.error += `\n${SETUP_HELP}`;
          for (const text of earlier.unclean ?? []) context.report({ kind: 'note', text: `On ${name}, ${text}` });
          for (const [index, failure] of failures) decide(failure, index, earlier, name);
        }
      };
      if (trouble) await replayThere({ ...there, backing: { error: trouble } });
      else await withBacking(there, join(evidence, 'against'), replayThere);
    } catch (error) {
      if (!context.signal.aborted) throw error;
    } finally {
      checkout.remove();
    }
  }, context.root);
}

/** The commit's own way to start the server, where it has one. */
async function configAt(workspace: Workspace, commit: string): Promise<Workspace['config']> {
  const { config } = await workspaceAtRevision(workspace, commit).catch(ifUnreadable(workspace));
  const startable = config.harness !== undefined || config.server?.start !== undefined;
  if (!startable) return workspace.config;
  // A commit from before `server.build` was written down still has to be built.
  const build = workspace.config.run?.setup === undefined ? workspace.config.server?.build : undefined;
  const server = { build, ...config.server };
  return { ...workspace.config, server, services: config.services, harness: config.harness };
}

/** Returns what went wrong, if anything. */
async function prepare(there: ReplayContext, setup: string, folder: string): Promise<string | undefined> {
  const env = userEnvironment({ ...there.variables, FEATUREMAP_ROOT: there.root });
  const result = await runBash(['-ec', setup], { ...there, env, folder, timeoutSeconds: SETUP_SECONDS });
  if (result.exitCode === 0) return undefined;
  return `\`run.setup\` ${describeEnding(result)}:\n${tail(secretsRedactor(there.config, env).text(result.output))}`;
}

/** The steps before a failure run too, since they made the state that it met. */
function upTo(plan: FamilyPlan, failures: readonly [number, StepOutcome][]): FamilyPlan {
  const firstRunnable = plan.steps.find(({ blocked }) => blocked === undefined)?.index ?? 0;
  const last = Math.max(firstRunnable, ...failures.map(([index]) => index));
  return { ...plan, steps: plan.steps.filter(({ index }) => index <= last) };
}

function decide({ result }: StepOutcome, index: number, earlier: FamilyOutcome, commit: string): void {
  const before = earlier.steps.get(index)?.result;
  const ran = [...earlier.steps.values()].some((one) => !['skipped', 'blocked'].includes(one.result.status));
  const status = before?.status ?? (index === PRECONDITIONS && ran ? 'pass' : 'skipped');
  let finding = `no verdict from ${commit}: ${earlier.error ?? before?.reason ?? 'the run was stopped'}`;
  if (status === 'fail') {
    result.verdict = 'pre-existing';
    finding = `it fails on ${commit} too, at line ${before?.failure?.line}`;
  } else if (status !== 'skipped') {
    result.verdict = 'regression';
    finding = `on ${commit} it ends as ${status}`;
  }
  result.reason = [result.reason, finding].filter(Boolean).join('; ');
  result.evidence.push(...(before?.evidence.slice(0, 1) ?? []));
}
