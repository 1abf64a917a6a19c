import { Coverage } from './coverage.js';
import { Log } from './log.js';
import { Reporter } from './reporter.js';
import { passOnToChildren, watchEndings, watchMessages, watchReads } from './watch.js';

/** Records this thread in `folder`. A failure costs the footprint, and the program goes on. */
export function record(recorders: string, folder: string): void {
  const log = new Log(folder);
  try {
    const reporter = new Reporter(log, new Coverage(log));
    watchReads(log);
    watchMessages(reporter);
    watchEndings(reporter, log);
    passOnToChildren(reporter, recorders, folder);
  } catch (error) {
    log.write({ kind: 'failed', message: String(error) });
  }
}
