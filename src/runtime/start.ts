import { UsageError } from '../support/errors.js';
import { Background } from './background.js';
import { serverEnvironment, type UserSetting } from './environment.js';
import { probe } from './health.js';
import { freePort, LOOPBACK } from './ports.js';
import { awaitReady, onFreePort } from './readiness.js';
import { keepSecrets } from './redact.js';
import { portOf, saveRun, type Run } from './run.js';
import { runStep } from './steps.js';

/** Starts a run's server for the first time, after its `server.before`, and waits until it is ready. */
export async function launchServer(run: Run, setting: UserSetting = {}): Promise<void> {
  const start = startCommandOf(run);
  await onFreePort(Background.server(run), async () => {
    run.url = urlAt(await freePort());
    const env = settle(run, setting);
    await prepareServer(run, setting);
    await startAndWait(run, start, env, setting.signal);
  });
}

/** Starts it again, on the port that it had. */
export async function restartServer(run: Run, setting: UserSetting = {}): Promise<void> {
  try {
    await startAndWait(run, startCommandOf(run), settle(run, setting), setting.signal);
  } catch (error) {
    await Background.server(run).end();
    throw error;
  }
}

/** Runs `server.before`, once. From here on the run owes its `server.after`, even if this fails half-way. */
export async function prepareServer(run: Run, setting: UserSetting): Promise<void> {
  if (run.prepared) return;
  setting.signal?.throwIfAborted();
  run.prepared = true;
  saveRun(run);
  await runStep(run, 'before', setting);
}

export function startCommandOf({ server }: Run): string {
  if (server.start !== undefined) return server.start;
  throw new UsageError('the config does not say how to start the server', 'set `server.start` in featuremap.yaml');
}

/** Works out the server's environment, and saves what that took from the user's. */
function settle(run: Run, { variables }: UserSetting): NodeJS.ProcessEnv {
  const env = serverEnvironment(run, { ...process.env, ...variables });
  saveRun(run);
  keepSecrets(run, env, run.inputs);
  return env;
}

async function startAndWait(run: Run, start: string, env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  const server = Background.server(run);
  const child = await server.start(['bash', '-c', start], { cwd: run.root, env });
  await awaitReady(server, child, {
    subject: 'the server',
    key: 'server',
    port: portOf(run),
    readyTimeout: run.server.readyTimeout,
    whyNotReady: () => probe(run, signal),
    isReadyOn: async (port) => (await probe({ ...run, url: urlAt(port) }, signal)) === undefined,
    signal,
  });
}

const urlAt = (port: number): string => `http://${LOOPBACK}:${port}`;
