import { EnvironmentError, messageOf } from './errors.js';
import { library } from './libraries.js';

/** A holder renews its lock while it lives, so one that has not been renewed for this long is a dead process's. */
const STALE_MS = 10_000;
const RETRIES = { retries: 300, factor: 1.3, minTimeout: 10, maxTimeout: 200, randomize: true };

/** Runs `work` while no other process is inside `withLock` for the same path. The lock is the folder `PATH.lock`. */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const lockfile = library('proper-lockfile');
  // By default a lock that was taken over throws from a timer, where nothing can catch it.
  const options = { realpath: false, stale: STALE_MS, retries: RETRIES, onCompromised: () => undefined };
  const release = await lockfile.lock(path, options).catch((error: unknown) => {
    throw new EnvironmentError(`cannot lock ${path}: ${messageOf(error)}`, 'let the other run end, and try again');
  });
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}
