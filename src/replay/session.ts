import { parseLaunchFlags } from '../grammar/launch-flags.js';
import type { Family } from '../map/model.js';
import { UsageError } from '../support/errors.js';
import { userEnvironment, withScratch, type ReplayContext } from './context.js';
import { OutsideHarness } from './harness.js';
import { createRun } from '../runtime/create.js';
import { recipeEnvironment } from '../runtime/environment.js';
import { removeRun } from '../runtime/lifecycle.js';
import { openRecording, sealRecording } from '../runtime/recording.js';
import { redactorFor } from '../runtime/redact.js';
import type { Run } from '../runtime/run.js';
import { endedService } from '../runtime/services.js';
import { launchServer, prepareServer } from '../runtime/start.js';
import { runBash } from './shell.js';

/** A family's healthy server. */
export interface Session {
  run: Run;
  /** Private, and gone with the session. */
  folder: string;
  /** Absolute. */
  evidence: string;
  /** Ask before each recipe: the last one may have rotated the key. */
  environment(): NodeJS.ProcessEnv;
}

/**
 * Starts a fresh server for `work`, and leaves nothing of it behind however that ends. `onUnclean` hears of each
 * `server.after` that fails.
 */
export function withSession<T>(
  context: ReplayContext,
  family: Family,
  evidence: string,
  work: (session: Session) => Promise<T>,
  onUnclean?: (trouble: string) => void,
): Promise<T> {
  const { cwd, config, variables, signal } = context;
  const backing = context.backing?.run;
  const note = (text: string): void => context.report({ kind: 'note', text: `${family.id}: ${text}` });
  return withScratch(async (folder) => {
    const lost = backing && endedService(backing);
    if (lost) throw lost;
    const flags = await launchWords(context, family, folder);
    const launch = config.harness ? {} : parseFlags(family, flags);
    const recording = context.recordingOf && openRecording(context.recordingOf(family));
    const run = createRun({
      root: cwd,
      project: context.root,
      config,
      evidence,
      managed: true,
      backing,
      recording,
      variables,
      ...launch,
    });
    const ownEnvironment = (): NodeJS.ProcessEnv => recipeEnvironment(run, userEnvironment(variables));
    let harness: OutsideHarness | undefined;
    try {
      if (config.harness) {
        await prepareServer(run, { signal, variables });
        const redact = (text: string): string => redactorFor(run).text(text);
        harness = new OutsideHarness(config.harness, { cwd, env: ownEnvironment(), folder }, redact);
        await harness.start(flags, signal).finally(() => harness?.oweStop(run.dir));
      } else await launchServer(run, { signal, variables });
      const environment = (): NodeJS.ProcessEnv => harness?.environment() ?? ownEnvironment();
      return await work({ run, folder, evidence, environment }).finally(() => sealRecording(run));
    } finally {
      try {
        const trouble = await harness?.stop();
        if (trouble) note(trouble);
      } finally {
        for (const trouble of await removeRun(run, { keepState: context.debug, variables }))
          (onUnclean ?? note)(trouble);
        if (context.debug) note(`the state is kept in ${run.dir}`);
      }
    }
  }, context.root);
}

/** `Launch:` is shell text, so bash splits it, and it may name variables. */
async function launchWords(context: ReplayContext, family: Family, folder: string): Promise<string[]> {
  if (!family.launch) return [];
  const shell = {
    ...context,
    env: userEnvironment({ ...context.backing?.run?.servicePorts, ...context.variables }),
    folder,
  };
  const { exitCode, output } = await runBash(
    ['-fc', `printf '%s\\0' - ${family.launch.text.replaceAll('\n', ' ')}`],
    shell,
  );
  if (exitCode === 0) return output.split('\0').slice(1, -1);
  throw new UsageError(`${launchPlace(family)}: bash cannot read the \`Launch:\` flags`, 'check their quotes');
}

function parseFlags(family: Family, flags: string[]): ReturnType<typeof parseLaunchFlags> {
  try {
    return parseLaunchFlags(flags);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`${launchPlace(family)}: ${error.message}`, error.help);
  }
}

const launchPlace = ({ file, launch }: Family): string => `${file}:${launch?.span.line ?? 1}`;
