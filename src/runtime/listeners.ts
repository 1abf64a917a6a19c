// Which process listens on a port. An answer from a port does not show whose it is.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { unique } from '../support/collections.js';
import { environmentOf, listProcesses, processesUnder } from './groups.js';

const LISTENING = '0A';
/** The addresses that a connection to 127.0.0.1 reaches, as /proc and as lsof write them. */
const REACHABLE = /^(0+|0100007F|0{16}FFFF00000100007F|\*|127\.0\.0\.1)$/;
/** A container's published port is held by its engine, which no command of the user's started. */
const CONTAINER_ENGINE = /docker|podman|rootless|conmon|pasta|slirp4netns|vpnkit|gvproxy|orbstack|limactl|^ssh$/i;

export interface Listener {
  port: number;
  pid: number;
  program: string;
  /** A connection to 127.0.0.1 reaches it. */
  reachable: boolean;
}

/** A process group, and the run whose variables its processes inherit. */
export interface Owner {
  group: number;
  runFolder: string;
}

/** A process that listens on the port and that the group did not start. Another user's cannot be seen. */
export function strangerOn(port: number, { group, runFolder }: Owner): Listener | undefined {
  const own = processesUnder(group);
  const others = listProcesses().flatMap(({ pid }) => (own.includes(pid) ? [] : pid));
  return listenersAmong([...own, ...others], port).find(
    ({ pid, program, reachable }) =>
      reachable &&
      !own.includes(pid) &&
      !CONTAINER_ENGINE.test(program) &&
      !environmentOf(pid).includes(`FEATUREMAP_RUN=${runFolder}`),
  );
}

export function listenersOf(group: number): Listener[] {
  return listenersAmong(processesUnder(group));
}

/** A socket that several processes share is put down to the first of them. */
function listenersAmong(pids: readonly number[], port?: number): Listener[] {
  return process.platform === 'linux' ? fromProc(pids, port) : fromLsof(pids, port);
}

function fromProc(pids: readonly number[], wanted?: number): Listener[] {
  const sockets = new Map<string, Pick<Listener, 'port' | 'reachable'>>();
  for (const row of ['tcp', 'tcp6'].flatMap((table) => readOr('', `/proc/net/${table}`).split('\n'))) {
    const [, local = '', , state, , , , , , inode] = row.trim().split(/ +/);
    const [address = '', hexPort = ''] = local.split(':');
    const port = parseInt(hexPort, 16);
    if (state !== LISTENING || (wanted !== undefined && port !== wanted)) continue;
    sockets.set(`socket:[${inode}]`, { port, reachable: REACHABLE.test(address) });
  }
  const listeners: Listener[] = [];
  for (const pid of pids) {
    if (sockets.size === 0) break;
    for (const file of openFilesOf(pid)) {
      const socket = sockets.get(file);
      if (socket) listeners.push({ ...socket, pid, program: readOr('', `/proc/${pid}/comm`).trim() });
      sockets.delete(file);
    }
  }
  return listeners;
}

function openFilesOf(pid: number): string[] {
  const folder = `/proc/${pid}/fd`;
  return unlessGone([], () => readdirSync(folder)).map((name) =>
    unlessGone('', () => readlinkSync(`${folder}/${name}`)),
  );
}

function readOr(fallback: string, file: string): string {
  return unlessGone(fallback, () => readFileSync(file, 'utf8'));
}

/** Processes and their files come and go while we look, and those of other users are closed to us. */
function unlessGone<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

function fromLsof(pids: readonly number[], port?: number): Listener[] {
  const sockets = port === undefined ? '-iTCP' : `-iTCP:${port}`;
  const { stdout } = spawnSync('lsof', ['-nP', sockets, '-sTCP:LISTEN', '-Fpcn'], { encoding: 'utf8' });
  return parseLsof(stdout ?? '').filter(({ pid }) => pids.includes(pid));
}

/** Each line is a letter and a value: `p` opens a process, `c` is its program, and each `n` one of its addresses. */
export function parseLsof(output: string): Listener[] {
  return output.split(/^p/m).flatMap((record) => {
    const [pid, program] = [parseInt(record), /^c(.*)$/m.exec(record)?.[1] ?? ''];
    return unique(record.match(/(?<=^n).*:\d+$/gm) ?? []).map((address) => {
      const colon = address.lastIndexOf(':');
      return {
        port: Number(address.slice(colon + 1)),
        pid,
        program,
        reachable: REACHABLE.test(address.slice(0, colon)),
      };
    });
  });
}
