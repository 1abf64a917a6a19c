import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { EnvironmentError } from '../support/errors.js';

export const LOOPBACK = '127.0.0.1';
/** Below the ports that systems hand out by themselves, so that none is given to another program while a server starts. */
const [FIRST_PORT, END_PORT] = [20_000, 32_768];
const DRAWS = 200;
const REMEMBERED = 4000;
const CONNECT_MS = 5000;

/** A port stays free until its server has started, so this process must not draw it again meanwhile. */
const drawn: number[] = [];

/** A port on which nothing listens, and which is not among `taken`. */
export async function freePort(taken: readonly number[] = []): Promise<number> {
  for (let draw = 0; draw < DRAWS; draw++) {
    const port = randomInt(FIRST_PORT, END_PORT);
    if (drawn.includes(port) || taken.includes(port)) continue;
    if (drawn.push(port) > REMEMBERED) drawn.shift();
    if (await isFree(port)) return port;
  }
  throw new EnvironmentError(`cannot listen on ${LOOPBACK}, at any port from ${FIRST_PORT} to ${END_PORT - 1}`);
}

async function isFree(port: number): Promise<boolean> {
  const listener = createServer().listen(port, LOOPBACK);
  try {
    await once(listener, 'listening');
  } catch {
    return false;
  }
  await once(listener.close(), 'close');
  return true;
}

export async function acceptsConnections(port: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK);
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
