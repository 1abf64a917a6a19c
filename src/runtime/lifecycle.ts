// How a run ends. start.ts is how it begins.
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { portVariableOf } from '../config/variables.js';
import { FeaturemapError, withHelp } from '../support/errors.js';
import { writeAtomically } from '../support/files.js';
import { Background } from './background.js';
import type { UserSetting } from './environment.js';
import { MEGABYTE } from './log-file.js';
import { redactorFor } from './redact.js';
import { isRunFolder, readRun, RUN_PREFIX, saveRun, type Run } from './run.js';
import { runStep } from './steps.js';

const KEPT_LOG_BYTES = 8 * MEGABYTE;
/** What `keepState` spares. The rest holds keys and unredacted recordings. */
const STATE_FOLDERS = ['home', 'state', 'tmp'];

export interface RemoveOptions extends Pick<UserSetting, 'variables'> {
  keepState?: boolean;
}

/** The runs that `launch --new` and `attach --new` added to this one. */
export function addedRuns({ dir }: Run): Run[] {
  return readdirSync(dir)
    .map((name) => join(dir, name))
    .filter(isRunFolder)
    .map(readRun);
}

/** `server.after` may still need it. */
const isBacking = ({ kind }: Background): boolean => kind === 'service' || kind === 'step';

/** Ends the run's servers and what recipes started. The server goes first, since it may call a stub as it shuts down. */
export async function endProcesses(run: Run): Promise<void> {
  await Promise.all([Background.server(run).end(), ...addedRuns(run).map(endProcesses)]);
  const rest = Background.all(run).filter((each) => !isBacking(each));
  await Promise.all(rest.map((each) => each.end()));
}

/**
 * Ends the run's processes, runs `server.after`, keeps the redacted logs as evidence, and deletes the private folder.
 * Returns how each `server.after` failed, which stops none of this.
 */
export async function removeRun(run: Run, { keepState = false, variables }: RemoveOptions = {}): Promise<string[]> {
  if (!isRunFolder(run.dir)) return [];
  try {
    await endProcesses(run);
    const troubles = await tearDown(readRun(run.dir), variables);
    keepLogs(run);
    return troubles;
  } finally {
    if (!keepState) removeFolder(run.dir);
    else for (const name of readdirSync(run.dir)) if (!STATE_FOLDERS.includes(name)) removeFolder(join(run.dir, name));
  }
}

/** Undoes things in the reverse of their order: added runs, `server.after`, and the services from last to first. */
async function tearDown(run: Run, variables: UserSetting['variables']): Promise<string[]> {
  const troubles: string[] = [];
  for (const added of addedRuns(run)) troubles.push(...(await tearDown(added, variables)));
  try {
    if (run.prepared) {
      saveRun({ ...run, prepared: false });
      await runStep(run, 'after', { variables });
    }
  } catch (error) {
    if (!(error instanceof FeaturemapError)) throw error;
    troubles.push(withHelp(error));
  } finally {
    const order = Object.keys(run.servicePorts ?? {});
    const turnOf = ({ kind, name }: Background): number =>
      kind === 'service' ? order.indexOf(portVariableOf(name)) : order.length;
    for (const each of Background.all(run).sort((a, b) => turnOf(b) - turnOf(a))) await each.end();
  }
  return troubles;
}

function keepLogs(run: Run): void {
  const suffix = run.dir === run.top ? '' : basename(run.dir).replace(RUN_PREFIX, '-');
  for (const each of Background.all(run)) {
    const stem = { server: 'server', service: `service-${each.name}`, step: each.name }[each.kind as string];
    const log = stem === undefined ? '' : each.recentOutput(0, KEPT_LOG_BYTES);
    if (log !== '') writeAtomically(join(run.evidence, `${stem}${suffix}.log`), redactorFor(run).text(log));
  }
  addedRuns(run).forEach(keepLogs);
}

export function removeFolder(folder: string): void {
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
