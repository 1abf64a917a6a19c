import { join } from 'node:path';
import { Background } from '../../runtime/background.js';
import { newKey } from '../../runtime/create.js';
import { forgetCurrent } from '../../runtime/current.js';
import { serverEnvironment } from '../../runtime/environment.js';
import { probe } from '../../runtime/health.js';
import { addedRuns, endProcesses, removeRun } from '../../runtime/lifecycle.js';
import { noteRestart } from '../../runtime/logins.js';
import { keepSecrets, redactorFor } from '../../runtime/redact.js';
import { freePort } from '../../runtime/ports.js';
import { appendRecord, readRecords, type Run } from '../../runtime/run.js';
import { restartServer } from '../../runtime/start.js';
import { EnvironmentError, UsageError } from '../../support/errors.js';
import type { VerbCall } from '../call.js';
import { interruptible } from '../interruption.js';
import { unless, type Fields, type VerbOutcome } from '../outcome.js';
import { readLines } from './named.js';

export function describeRun(run: Run): Fields {
  const { dir, url, key, name, servicePorts, attached, evidence } = run;
  const { pid } = Background.server(run);
  return { run: dir, url, key, name, servicePorts, attached, pid, state: join(dir, 'state'), evidence };
}

export async function doctor({ run }: VerbCall): Promise<VerbOutcome> {
  const trouble = await probe(run);
  const processes = Background.all(run).map(({ kind, name, pid }) => ({ kind, name, pid, running: pid !== undefined }));
  const isRunning = run.attached || Background.server(run).running;
  return {
    result: {
      ...describeRun(run),
      healthy: isRunning && !trouble,
      processes,
      runs: addedRuns(run).map(({ dir }) => dir),
    },
    failures: [
      ...unless(isRunning, 'server process', 'running', 'ended'),
      ...unless(!trouble, 'health', 'ready', trouble ?? ''),
    ],
  };
}

export async function restart(call: VerbCall): Promise<VerbOutcome> {
  const server = ownServer(call, 'restart');
  const { run } = server;
  Object.assign(run.env, Object.fromEntries(call.pairs('env')));
  // Settings that cannot be expanded are refused while the server still runs.
  serverEnvironment(run, call.surroundings.env);
  await server.end({ hard: call.has('hard') });
  noteRestart(run);
  if (call.has('rotate-key')) Object.assign(run, { key: newKey(), previousKey: run.key || undefined });
  await interruptible((signal) => restartServer(run, { signal, variables: call.surroundings.env }));
  return { result: describeRun(run) };
}

export async function stop(call: VerbCall): Promise<VerbOutcome> {
  const run = call.findRun();
  if (!run) return { result: { stopped: false } };
  keepSecrets(run, call.surroundings.env);
  // The list of secrets goes with the run.
  const result = redactorFor(run).json({ stopped: true, run: run.dir, evidence: run.evidence });
  // A replay has yet to read its run's records, and removes the folder itself.
  if (run.managed) await endProcesses(run);
  const troubles = run.managed ? [] : await removeRun(run, { variables: call.surroundings.env });
  forgetCurrent(run);
  if (troubles.length > 0) throw new EnvironmentError(troubles.join('\n'), 'the run has ended all the same');
  return { result };
}

/** A port stays free until the recipe uses it, so a run remembers those that it has handed out. */
export async function sparePort(call: VerbCall): Promise<VerbOutcome> {
  const run = call.findRun();
  const file = run && join(run.top, 'ports.jsonl');
  const port = await freePort(file ? readRecords<number>(file) : []);
  if (file) appendRecord(file, port);
  return { result: { port } };
}

export function logs(call: VerbCall): Promise<VerbOutcome> {
  return readLines(call, ownServer(call, 'read the log of'));
}

function ownServer({ run }: VerbCall, action: string): Background {
  const server = Background.server(run);
  if (server.exists) return server;
  throw new UsageError(`cannot ${action} a server that featuremap did not start`, 'use `featuremap launch`');
}
