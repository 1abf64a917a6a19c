import { constants } from 'node:os';
import { STOP_SIGNALS } from '../support/signals.js';

/** A signal aborts `work`, which cleans up before we exit as that signal would. Further signals do not cut that short. */
export async function untilStopped(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  let received: NodeJS.Signals | undefined;
  const stop = (name: NodeJS.Signals): void => {
    received ??= name;
    controller.abort();
  };
  for (const name of STOP_SIGNALS) process.on(name, stop);
  // Dying on a closed terminal or pipe would leave the servers running.
  process.stderr.on('error', () => undefined);
  try {
    await work(controller.signal);
  } catch (error) {
    if (!received) throw error;
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, stop);
  }
  if (received) process.exitCode = 128 + constants.signals[received];
}
