import { setImmediate as nextTurn } from 'node:timers/promises';

/** The signals after which we clean up. */
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

/** Holds Ctrl-C and its kin back until `work` is done, so that it leaves no half-written file. */
export async function uninterrupted(work: () => void): Promise<void> {
  let received: NodeJS.Signals | undefined;
  const hold = (name: NodeJS.Signals): void => void (received ??= name);
  for (const name of STOP_SIGNALS) process.on(name, hold);
  try {
    work();
  } finally {
    // Node hands a signal over when it next polls, which may be after the first of these turns.
    await nextTurn();
    await nextTurn();
    for (const name of STOP_SIGNALS) process.off(name, hold);
    if (received && process.listenerCount(received) === 0) process.kill(process.pid, received);
  }
}
