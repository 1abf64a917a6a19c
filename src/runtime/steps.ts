// The user's commands around a server: `server.build`, `server.before` and `server.after`.
import { Background } from './background.js';
import { recipeEnvironment, serverSettings, withRecorders, type UserSetting } from './environment.js';
import { keepSecrets } from './redact.js';
import type { Run } from './run.js';

const SECONDS = { build: 1800, before: 600, after: 120 };
export const STRICT_BASH = ['bash', '-e', '-o', 'pipefail', '-c'];

export type StepName = keyof typeof SECONDS;

/** Throws where the step fails. What it leaves running stays until the run is removed. */
export async function runStep(run: Run, name: StepName, { signal, variables }: UserSetting): Promise<void> {
  const command = run.server[name];
  if (command === undefined) return;
  signal?.throwIfAborted();
  const user = { ...process.env, ...variables };
  // A migration must reach the server's database, and not one that the user's own shell names.
  const env = withRecorders(run, {
    ...recipeEnvironment(run, user),
    ...(name !== 'build' && serverSettings(run, user)),
  });
  keepSecrets(run, env);

  const step = new Background(run, 'step', name);
  const exitCode = await step.runToExit([...STRICT_BASH, command], { cwd: run.root, env }, SECONDS[name], signal);
  if (exitCode === 0) return;
  const ending = exitCode === null ? `timed out after ${SECONDS[name]} s` : `exited with ${exitCode}`;
  throw step.failure(`\`server.${name}\` ${ending}`);
}
