import { EnvironmentError } from '../support/errors.js';
import { STOP_SIGNALS } from '../support/signals.js';

/** Turns Ctrl-C and its kin into an abort, so that `work` can end what it started in a process group of its own. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (name: NodeJS.Signals): void => controller.abort(new EnvironmentError(`interrupted by ${name}`));
  for (const name of STOP_SIGNALS) process.on(name, abort);
  try {
    return await work(controller.signal);
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, abort);
  }
}
