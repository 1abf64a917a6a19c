import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { EnvironmentError } from '../support/errors.js';
import { pause } from './pause.js';

const KILL_MS = 5000;

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** It has ended, and nobody has collected it. In a container without an init, nobody ever does. */
  zombie: boolean;
  /** Tells the process from a later one with the same id. */
  started: string;
}

/** Without process groups we could start a server, and never be sure to end it. */
export function requireProcessGroups(): void {
  if (process.platform !== 'win32') return;
  throw new EnvironmentError(
    'servers and recipes cannot be run on Windows itself, not even from Git Bash',
    'run this inside WSL or a Linux container; `check` and the other commands that only read work here',
  );
}

/** Asks a process group to end, kills it after `graceMs`, and waits until it is gone. No grace kills at once. */
export async function endGroup(group: number, graceMs: number): Promise<void> {
  if (graceMs > 0 && signalGroup(group, 'SIGTERM') && (await emptiesWithin(group, graceMs))) return;
  if (signalGroup(group, 'SIGKILL')) await emptiesWithin(group, KILL_MS);
}

export function isGroupAlive(group: number): boolean {
  if (!signalGroup(group, 0)) return false;
  const isMember = (entry: ProcessEntry): boolean => entry.group === group && !entry.zombie;
  return listProcesses(group).some(isMember) || listProcesses().some(isMember);
}

/** Undefined when there is no such process. */
export function startTimeOf(pid: number): string | undefined {
  return listProcesses(pid)[0]?.started;
}

/** Tells a process from a later one with the same id. */
export interface ProcessIdentity {
  pid: number;
  started?: string;
}

export function identityOf(pid: number): ProcessIdentity {
  return { pid, started: startTimeOf(pid) };
}

export function isAlive({ pid, started }: ProcessIdentity): boolean {
  return listProcesses(pid).some((entry) => entry.started === started && !entry.zombie);
}

/** Differs where a process id means another process: on another host, in another container, or after a reboot. */
export function processTableId(): string {
  if (process.platform !== 'linux') return hostname();
  try {
    return `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()} ${readlinkSync('/proc/self/ns/pid')}`;
  } catch {
    return hostname();
  }
}

/** The members of a group, and their descendants that have left it. */
export function processesUnder(group: number): number[] {
  const all = listProcesses();
  const found = new Set(all.filter((entry) => entry.group === group).map(({ pid }) => pid));
  for (const ancestor of found) for (const { pid, parent } of all) if (parent === ancestor) found.add(pid);
  return [...found];
}

/** The `NAME=VALUE` entries that a process started with. None where the system does not show them. */
export function environmentOf(pid: number): string[] {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
  } catch {
    return [];
  }
}

async function emptiesWithin(group: number, ms: number): Promise<boolean> {
  const start = performance.now();
  do {
    await pause(start);
    if (!isGroupAlive(group)) return true;
  } while (performance.now() - start < ms);
  return false;
}

/** False when the group is gone, or is not ours to signal. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  // To `kill`, group 0 is our own and group 1 is every process.
  if (!Number.isInteger(group) || group <= 1) throw new RangeError(`${group} is not a process group`);
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** One process, or all. Slim Linux images have no `ps`, and macOS has no /proc. */
export function listProcesses(pid?: number): ProcessEntry[] {
  if (process.platform !== 'linux') return listWithPs(pid);
  return (pid === undefined ? readdirSync('/proc').map(Number).filter(Boolean) : [pid]).flatMap(readStat);
}

function readStat(pid: number): ProcessEntry[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const [state, parent, group] = fields;
    return [{ pid, parent: Number(parent), group: Number(group), zombie: state === 'Z', started: fields[19] ?? '' }];
  } catch {
    return [];
  }
}

function listWithPs(pid?: number): ProcessEntry[] {
  const which = pid === undefined ? ['-A'] : ['-p', String(pid)];
  const env = { LC_ALL: 'C', TZ: 'UTC' };
  const { stdout } = spawnSync('ps', [...which, '-o', 'pid=,ppid=,pgid=,stat=,lstart='], { encoding: 'utf8', env });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(.*)$/gm)].map(
    ([, id, parent, group, state = '', started = '']) => ({
      pid: Number(id),
      parent: Number(parent),
      group: Number(group),
      zombie: state.startsWith('Z'),
      started: started.trim(),
    }),
  );
}
