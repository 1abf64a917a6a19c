import type { ChildProcess } from 'node:child_process';
import { unique } from '../support/collections.js';
import type { EnvironmentError } from '../support/errors.js';
import { endingOf, type Background } from './background.js';
import { listenersOf, strangerOn } from './listeners.js';
import { pause } from './pause.js';

const READY_SECONDS = 60;
const PORT_ATTEMPTS = 3;
/** A server may open a port for metrics before its own, so one that is ready elsewhere gets this long to open ours. */
const ELSEWHERE_MS = 8000;
const LOOK_ELSEWHERE_AFTER_MS = 2000;
const PORT_IN_USE = /EADDRINUSE|address already in use/i;

/** A process that should come up on a port. */
export interface Awaited {
  /** For messages: `the server`, and `server`. */
  subject: string;
  key: string;
  port: number;
  readyTimeout?: number;
  whyNotReady(): Promise<string | undefined>;
  /** Whether it is ready on another port of its own. */
  isReadyOn?: (port: number) => Promise<boolean>;
  signal?: AbortSignal;
}

/** The failures after which another port is worth a try. */
const lostPorts = new WeakSet<object>();

/** Between our choice of a port and the claim, another process may take it. Then `start` is called again. */
export async function onFreePort(
  started: Background,
  start: () => Promise<void>,
  attempts = PORT_ATTEMPTS,
): Promise<void> {
  try {
    await start();
  } catch (error) {
    await started.end();
    if (attempts === 1 || !lostPorts.has(error as object)) throw error;
    await onFreePort(started, start, attempts - 1);
  }
}

/** Returns once the process is ready and the port is its own. */
export async function awaitReady(started: Background, child: ChildProcess, awaited: Awaited): Promise<void> {
  const { subject, key, readyTimeout, signal } = awaited;
  const group = child.pid as number;
  const began = performance.now();
  let readyElsewhereSince: number | undefined;

  for (; ; await pause(began, signal)) {
    const trouble = await awaited.whyNotReady();
    // A command that ends well may have left the server running in the background.
    const hasFailed = endingOf(child) !== undefined && (child.exitCode !== 0 || !started.running);
    if (trouble === undefined) requireOwnPort(started, group, awaited);
    if (hasFailed) throw endedEarly(started, child, awaited);
    if (trouble === undefined) return;

    const waited = performance.now() - began;
    if (waited > (readyTimeout ?? READY_SECONDS) * 1000) {
      const help = `it must listen on 127.0.0.1:$PORT; check \`${key}.ready\`, or raise \`${key}.readyTimeout\``;
      const late = `${subject} was not ready after ${readyTimeout ?? READY_SECONDS} s: ${trouble}`;
      throw listensElsewhere(started, group, awaited) ?? started.failure(late, help);
    }
    if (readyTimeout !== undefined || waited < LOOK_ELSEWHERE_AFTER_MS) continue;
    if (readyElsewhereSince === undefined) {
      if (await isReadyElsewhere(group, awaited)) readyElsewhereSince = waited;
    } else if (waited - readyElsewhereSince > ELSEWHERE_MS) {
      const elsewhere = listensElsewhere(started, group, awaited);
      if (elsewhere) throw elsewhere;
    }
  }
}

async function isReadyElsewhere(group: number, { port, isReadyOn }: Awaited): Promise<boolean> {
  if (!isReadyOn) return false;
  const others = listenersOf(group).filter((one) => one.reachable && one.port !== port);
  return (await Promise.all(others.map((one) => isReadyOn(one.port)))).includes(true);
}

function requireOwnPort(started: Background, group: number, { subject, port }: Awaited): void {
  const stranger = strangerOn(port, { group, runFolder: started.run.dir });
  if (!stranger) return;
  const failure = started.failure(
    `${stranger.program} (process ${stranger.pid}) answers on port ${port}, and it is not ${subject} that was started`,
    'the start command must itself start the process that listens on $PORT',
  );
  lostPorts.add(failure);
  throw failure;
}

function endedEarly(started: Background, child: ChildProcess, { subject, key, port }: Awaited): EnvironmentError {
  const message = `${subject} ${endingOf(child)} before it was ready`;
  const log = started.recentOutput(started.lastStartMark);
  if (!PORT_IN_USE.test(log)) {
    return started.failure(message, `check \`${key}.start\`${key === 'server' ? ' and `server.env`' : ''}`);
  }
  const failure = started.failure(
    message,
    `it found its port taken, so it may ignore $PORT (${port}): ${howToPass(key)}`,
  );
  lostPorts.add(failure);
  return failure;
}

/** The failure of a process that listens, but not where we call it. */
function listensElsewhere(started: Background, group: number, awaited: Awaited): EnvironmentError | undefined {
  const { subject, key, port } = awaited;
  const listeners = listenersOf(group);
  const onPort = listeners.filter((one) => one.port === port);
  if (listeners.length === 0 || onPort.some(({ reachable }) => reachable)) return undefined;
  if (onPort.length > 0) {
    return started.failure(
      `${subject} listens on port ${port}, but not at 127.0.0.1`,
      'give it 127.0.0.1 as its host; `localhost` may stand for ::1',
    );
  }
  const ports = unique(listeners.map((one) => one.port)).join(' and ');
  return started.failure(
    `${subject} ignores $PORT: it listens on port ${ports}, and not on ${port}`,
    `${howToPass(key)}; if it only opens that port later, raise \`${key}.readyTimeout\``,
  );
}

function howToPass(key: string): string {
  const bySetting = key === 'server' ? ', or under its own name in `server.env`, as in APP_PORT: ${PORT}' : '';
  return `pass the port in \`${key}.start\`, as in --port "$PORT"${bySetting}`;
}
