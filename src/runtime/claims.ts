// Each private folder says which process is using it, so that a later run can clear up after one that was killed.
import { lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isRecord } from '../support/collections.js';
import { writeAtomically } from '../support/files.js';
import { parseJson } from '../support/json.js';
import { identityOf, isAlive, processTableId, type ProcessIdentity } from './groups.js';
import { appendRecord, readRecords } from './run.js';

const CLAIM_VERSION = 1;
export const CLAIM_FILE = 'claim.json';
const OWED_FILE = 'owed.jsonl';

interface Claim {
  version: typeof CLAIM_VERSION;
  owner: ProcessIdentity;
  /** Where the owner's process id means something. */
  table: string;
  /** Only a run of this project may clear up, since that runs the project's commands. */
  project?: string;
  /** Counts the owner's claims. */
  turn: number;
}

/** What must be done if the owner dies: a process group to end, or a command to run. */
export type Debt = { group: ProcessIdentity } | { command: string[]; cwd: string; env: NodeJS.ProcessEnv };

let turns = 0;

export function claimFolder(folder: string, project?: string): void {
  const claim: Claim = { version: CLAIM_VERSION, owner: identityOf(process.pid), table: processTableId(), project, turn: turns++ };
  writeAtomically(join(folder, CLAIM_FILE), JSON.stringify(claim), 0o600);
}

/** For a folder that is meant to outlive this process. */
export function releaseFolder(folder: string): void {
  rmSync(join(folder, CLAIM_FILE), { force: true });
}

export function owe(folder: string, debt: Debt): void {
  appendRecord(join(folder, OWED_FILE), debt);
}

export function debtsOf(folder: string): Debt[] {
  return readRecords(join(folder, OWED_FILE));
}

/** This user's private folders whose owner has died, those that were claimed last first. */
export function abandonedFolders(project: string): string[] {
  const folders = namesIn(tmpdir()).flatMap((name) => (name.startsWith('featuremap-') ? join(tmpdir(), name) : []));
  return folders
    .flatMap((folder) => {
      const claim = claimOn(folder);
      return claim && isAbandoned(claim, project) ? { folder, turn: claim.turn } : [];
    })
    .sort((a, b) => b.turn - a.turn)
    .map(({ folder }) => folder);
}

function isAbandoned({ owner, table, project: claimed }: Claim, project: string): boolean {
  return (claimed ?? project) === project && table === processTableId() && !isAlive(owner);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Anyone may put a folder among the temporary ones, but none that is ours and closed to all others. */
function claimOn(folder: string): Claim | undefined {
  try {
    const stats = lstatSync(folder);
    if (!stats.isDirectory() || stats.uid !== process.getuid?.() || (stats.mode & 0o077) !== 0) return undefined;
    const claim = parseJson(readFileSync(join(folder, CLAIM_FILE), 'utf8'));
    return isRecord(claim) && claim.version === CLAIM_VERSION ? (claim as unknown as Claim) : undefined;
  } catch {
    return undefined;
  }
}
