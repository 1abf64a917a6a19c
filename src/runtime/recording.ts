// The runner's side of a recording: the processes of a run load a recorder, which keeps logs in a folder.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LOG_SUFFIX, REQUEST_FILE, type Note } from '../recorders/protocol.js';
import { writeAtomically } from '../support/files.js';
import { pause } from './pause.js';
import { readRecords, type Run } from './run.js';

/** A thread that owes nothing may be blocked for good, as an idle worker of a pool is. */
const PATIENCE_MS = { owing: 10_000, settled: 300 };

/** Makes the folder for the logs of one server's life. `sealRecording` leaves them in another one below `parent`. */
export function openRecording(parent: string): string {
  const folder = join(parent, 'open');
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Has every recorded thread write down what it has run. Call it before ending one. */
export async function requestReports({ recording }: Pick<Run, 'recording'>): Promise<void> {
  if (recording === undefined || !existsSync(recording)) return;
  const request = randomUUID();
  writeAtomically(join(recording, REQUEST_FILE), request);
  const began = performance.now();
  const isAwaited = (name: string): boolean => {
    if (!isAlive(parseInt(name))) return false;
    const notes = readRecords<Note>(join(recording, name));
    const hasAnswered = notes.some((note) => note.kind === 'reported' && note.request === request);
    if (hasAnswered || notes[0]?.kind !== 'started' || notes.some(({ kind }) => kind === 'ended')) return false;
    return performance.now() - began < PATIENCE_MS[owesReport(notes) ? 'owing' : 'settled'];
  };
  let awaited = logsIn(recording);
  while ((awaited = awaited.filter(isAwaited)).length > 0) await pause(began);
}

/** Ends the recording before the run's processes end: what they do on the way out decides no recipe. */
export async function sealRecording({ recording }: Pick<Run, 'recording'>): Promise<void> {
  if (recording === undefined) return;
  await requestReports({ recording });
  renameSync(recording, join(dirname(recording), randomUUID()));
}

/** The notes of each thread, from all sealed recordings below `parent`. */
export function readRecordings(parent: string): Note[][] {
  const folders = existsSync(parent) ? readdirSync(parent).map((name) => join(parent, name)) : [];
  return folders.flatMap((folder) => logsIn(folder).map((name) => readRecords<Note>(join(folder, name))));
}

export function owesReport(notes: readonly Note[]): boolean {
  const last = notes.findLast(({ kind }) => kind === 'started' || kind === 'owing' || kind === 'reported');
  return last !== undefined && last.kind !== 'reported';
}

function logsIn(folder: string): string[] {
  return readdirSync(folder).filter((name) => name.endsWith(LOG_SUFFIX));
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
