import fs from 'node:fs';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { LOG_SUFFIX, REQUEST_FILE, type Note } from '../protocol.js';

const { appendFileSync, existsSync, readFileSync } = fs;

/** One thread's notes. The folder goes when the recording ends, which must not disturb the program. */
export class Log {
  /** While set, the files that are opened are the recorder's own business. */
  busy = false;

  constructor(private readonly folder: string) {}

  write(note: Note, thread = threadId): void {
    const file = join(this.folder, `${process.pid}-${thread}${LOG_SUFFIX}`);
    this.quietly(() => appendFileSync(file, `${JSON.stringify(note)}\n`));
  }

  /** The runner's latest request for a report. */
  request(): string {
    const file = join(this.folder, REQUEST_FILE);
    return (existsSync(file) && this.read(file)) || '';
  }

  read(file: string): string | undefined {
    return this.quietly(() => readFileSync(file, 'utf8'));
  }

  private quietly<T>(work: () => T): T | undefined {
    this.busy = true;
    try {
      return work();
    } catch {
      return undefined;
    } finally {
      this.busy = false;
    }
  }
}
