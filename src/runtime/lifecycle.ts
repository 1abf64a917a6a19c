import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { UsageError } from '../support/errors.js';
import { writeAtomically } from '../support/files.js';
import { Background, endingOf } from './background.js';
import { runVariables, serverEnvironment } from './environment.js';
import { probe } from './health.js';
import { pause } from './pause.js';
import { keepSecrets, redactorFor } from './redact.js';
import { isRunFolder, readRun, RUN_PREFIX, saveRun, type Run } from './run.js';

const READY_SECONDS = 60;
const PORT_ATTEMPTS = 3;
/** What `keepState` spares. The rest holds keys and unredacted recordings. */
const STATE_FOLDERS = ['home', 'state', 'tmp'];

export interface StartOptions {
  signal?: AbortSignal;
  /** Laid over the user's environment, for `${NAME}` in the server's settings. */
  variables?: NodeJS.ProcessEnv;
}

/** Starts the server, on the port that it had before if there is one, and waits until it is ready. */
export async function startServer(run: Run, options: StartOptions = {}): Promise<void> {
  const server = Background.server(run);
  const fixedPort = run.url === undefined ? undefined : Number(new URL(run.url).port);
  for (let attempt = 1; ; attempt++) {
    const earlierOutput = server.output().length;
    try {
      return await startOn(fixedPort ?? (await freePort()), server, options);
    } catch (error) {
      await server.end();
      // Between our choice of a port and the server's claim, another process may take it.
      const lostPort = /EADDRINUSE|address already in use/i.test(server.output().slice(earlierOutput));
      if (!lostPort || fixedPort !== undefined || attempt === PORT_ATTEMPTS) throw error;
    }
  }
}

async function startOn(port: number, server: Background, { signal, variables }: StartOptions): Promise<void> {
  const { run } = server;
  const { start, readyTimeout = READY_SECONDS } = run.server;
  if (start === undefined) {
    throw new UsageError('the config does not say how to start the server', 'set `server.start` in featuremap.yaml');
  }
  signal?.throwIfAborted();
  run.url = `http://127.0.0.1:${port}`;
  const env = serverEnvironment(run, port, { ...process.env, ...variables });
  saveRun(run);
  keepSecrets(run, env, run.inputs);

  // The command line may use the run's variables, but the server does not inherit them.
  const shellOnly = Object.entries(runVariables(run)).filter(([name]) => !(name in env));
  const command = `export -n _ ${shellOnly.map(([name]) => name).join(' ')}; ${start}`;
  const child = await server.start(['bash', '-c', command], {
    cwd: run.root,
    env: { ...Object.fromEntries(shellOnly), ...env },
  });

  const began = performance.now();
  for (let trouble; (trouble = await probe(run, signal)); await pause(began, signal)) {
    const ending = endingOf(child);
    if (ending && !server.running) {
      throw server.failure(`the server ${ending} before it was ready`, 'check `server.start` and `server.env`');
    }
    if (performance.now() - began > readyTimeout * 1000) {
      throw server.failure(
        `the server was not ready after ${readyTimeout} s: ${trouble}`,
        'it must listen on 127.0.0.1:$PORT; check `server.ready`, or raise `server.readyTimeout`',
      );
    }
  }
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

/** The runs that `launch --new` and `attach --new` added to this one. */
export function addedRuns({ dir }: Run): Run[] {
  return readdirSync(dir)
    .map((name) => join(dir, name))
    .filter(isRunFolder)
    .map(readRun);
}

/** Ends every process of the run. The server goes first, since it may call a stub as it shuts down. */
export async function endProcesses(run: Run): Promise<void> {
  await Promise.all([Background.server(run).end(), ...addedRuns(run).map(endProcesses)]);
  await Promise.all(Background.all(run).map((each) => each.end()));
}

/** Ends the run's processes, keeps the server's redacted log as evidence, and deletes the private folder. */
export async function removeRun(run: Run, { keepState = false } = {}): Promise<void> {
  if (!existsSync(run.dir)) return;
  await endProcesses(run);
  try {
    keepLogs(run);
  } finally {
    if (!keepState) removeFolder(run.dir);
    else for (const name of readdirSync(run.dir)) if (!STATE_FOLDERS.includes(name)) removeFolder(join(run.dir, name));
  }
}

function keepLogs(run: Run): void {
  const log = Background.server(run).output();
  const name = run.dir === run.top ? 'server.log' : `${basename(run.dir).replace(RUN_PREFIX, 'server-')}.log`;
  if (log !== '') writeAtomically(join(run.evidence, name), redactorFor(run).text(log));
  addedRuns(run).forEach(keepLogs);
}

function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // Some tools, such as Go's, make their folders under HOME read-only.
    makeWritable(folder);
    rmSync(folder, { recursive: true, force: true });
  }
}

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
  }
}
