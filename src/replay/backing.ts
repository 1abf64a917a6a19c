import { createRun } from '../runtime/create.js';
import { removeRun } from '../runtime/lifecycle.js';
import type { Run } from '../runtime/run.js';
import { provide } from '../runtime/services.js';
import { EnvironmentError, withHelp } from '../support/errors.js';
import type { ReplayContext } from './context.js';

/** What the servers of one replay share. */
export interface Backing {
  /** Holds the services. Absent where the config asks for no build and no service. */
  run?: Run;
  /** Why the build or a service failed. No server can start then. */
  error?: string;
}

/** Builds and starts the services for `work`, which hands the result to each family. Ends them however `work` ends. */
export async function withBacking<T>(
  context: ReplayContext,
  evidence: string,
  work: (backed: ReplayContext) => Promise<T>,
): Promise<T> {
  const { cwd, config, variables, signal } = context;
  const services = config.services ?? {};
  const steps = [...(config.server?.build === undefined ? [] : ['server.build']), ...Object.keys(services)];
  if (steps.length === 0) return work({ ...context, backing: {} });

  const run = createRun({ root: cwd, project: context.root, config, evidence, managed: true, variables });
  try {
    context.report({ kind: 'note', text: `Starting ${steps.join(', ')}` });
    const error = await provide(run, services, { signal, variables }).then(
      () => undefined,
      (thrown: unknown) => {
        if (signal.aborted) return undefined;
        if (thrown instanceof EnvironmentError) return withHelp(thrown);
        throw thrown;
      },
    );
    return await work({ ...context, backing: { run, error } });
  } finally {
    await removeRun(run);
  }
}
