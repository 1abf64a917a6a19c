import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../support/errors.js';
import { withLock } from '../support/lock.js';
import { Background } from './background.js';
import { abandonedFolders, debtsOf } from './claims.js';
import { withoutGitVariables } from './environment.js';
import { endGroup, environmentOf, isAlive, processesUnder, type ProcessIdentity } from './groups.js';
import { addedRuns, removeFolder, removeRun } from './lifecycle.js';
import { resultsFolder } from './create.js';
import { isRunFolder, readRun, type Run } from './run.js';

const GRACE_MS = 2000;
const COMMAND_MS = 120_000;

/** Ends and removes what killed runs of this project have left. Returns what there is to say about that. */
export async function reclaim(project: string): Promise<string[]> {
  if (abandonedFolders(project).length === 0) return [];
  const clearUp = async (): Promise<string[]> => {
    const folders = abandonedFolders(project).map((folder) => realpathSync(folder));
    const troubles: string[] = [];
    // A recipe that still runs could start anew what we end.
    const groups = folders.flatMap(debtsOf).flatMap((debt) => ('group' in debt ? debt.group : []));
    await Promise.all(groups.filter((group) => isOurs(group, folders)).map(({ pid }) => endGroup(pid, GRACE_MS)));
    for (const folder of folders) troubles.push(...(await clearFolder(folder, folders)));
    return folders.length === 0 ? [] : ['Cleared up after a run that was killed', ...troubles];
  };
  // What an earlier run left is no reason to fail this one.
  return withLock(join(resultsFolder(project), 'reclaim'), clearUp).catch((error: unknown) => [
    `Cannot clear up after a run that was killed: ${messageOf(error)}`,
  ]);
}

async function clearFolder(folder: string, abandoned: readonly string[]): Promise<string[]> {
  for (const debt of debtsOf(folder)) {
    if ('group' in debt) continue;
    const [program = '', ...args] = debt.command;
    const env = { ...withoutGitVariables(process.env), ...debt.env };
    spawnSync(program, args, { cwd: debt.cwd, env, stdio: 'ignore', timeout: COMMAND_MS });
  }
  if (!isRunFolder(folder)) {
    removeFolder(folder);
    return [];
  }
  const run = readRun(folder);
  for (const each of processesOf(run)) {
    const { identity } = each;
    if (identity && !isOurs(identity, abandoned)) each.disown();
  }
  return removeRun(run);
}

function processesOf(run: Run): Background[] {
  return [...Background.all(run), ...addedRuns(run).flatMap(processesOf)];
}

/** After so long, a group's id may be another's. It is ours while its leader lives, or a member names one of our runs. */
function isOurs(leader: ProcessIdentity, folders: readonly string[]): boolean {
  const namesOurRun = (entry: string): boolean => folders.some((folder) => entry.startsWith(`FEATUREMAP_RUN=${folder}`));
  return isAlive(leader) || processesUnder(leader.pid).some((pid) => environmentOf(pid).some(namesOurRun));
}
