import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A child's exit code as a shell gives it, or null if a timeout or an abort comes first. */
export function exitCodeWithin(child: ChildProcess, seconds: number, signal?: AbortSignal): Promise<number | null> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      resolve(child.signalCode ? 128 + constants.signals[child.signalCode] : child.exitCode);
    };
    const timer = setTimeout(finish, signal?.aborted ? 0 : Math.min(seconds * 1000, LONGEST_TIMER_MS));
    signal?.addEventListener('abort', finish);
    child.once('exit', finish);
  });
}
