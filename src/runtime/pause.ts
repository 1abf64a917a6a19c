import { setTimeout as sleep } from 'node:timers/promises';

const SHORTEST_MS = 5;
const LONGEST_MS = 250;

/** Between two looks at a process: a tenth of the wait so far, so that a slow one is not slowed by the looking. */
export function pause(waitingSince: number, signal?: AbortSignal): Promise<void> {
  return sleep(Math.min(SHORTEST_MS + (performance.now() - waitingSince) / 10, LONGEST_MS), undefined, { signal });
}
