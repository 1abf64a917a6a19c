import { randomBytes } from 'node:crypto';
import { RESULTS_FOLDER } from '../runtime/results-folder.js';

/** Sorts by time: `20260102T030405678-1a2b`. */
export function newRunId(start: Date): string {
  return `${start.toISOString().replace(/[-:.Z]/g, '')}-${randomBytes(2).toString('hex')}`;
}

export function isRunId(name: string): boolean {
  return /^\d{8}T\d{9}-[\da-f]{4}$/.test(name);
}

/** From the repository root. */
export function evidenceFolder(runId: string): string {
  return `${RESULTS_FOLDER}/runs/${runId}`;
}

export function resultFile(runId: string): string {
  return `${evidenceFolder(runId)}/result.json`;
}
