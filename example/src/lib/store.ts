import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { config } from '../config.js';

/** Records by key, in insertion order, kept in one JSON file that is read on first use. */
export class Store<T> {
  private readonly file: string;
  private loaded?: Map<string, T>;

  constructor(name: string) {
    this.file = join(config.dataDir, `${name}.json`);
  }

  all(): T[] {
    return [...this.records().values()];
  }

  lookup(key: string): T | undefined {
    return this.records().get(key);
  }

  save(key: string, record: T): T {
    this.records().set(key, record);
    this.flush();
    return record;
  }

  remove(key: string): void {
    this.records().delete(key);
    this.flush();
  }

  private records(): Map<string, T> {
    this.loaded ??= new Map(
      existsSync(this.file) ? (JSON.parse(readFileSync(this.file, 'utf8')) as [string, T][]) : [],
    );
    return this.loaded;
  }

  // Renaming is atomic, so a killed server leaves a whole file.
  private flush(): void {
    mkdirSync(config.dataDir, { recursive: true });
    writeFileSync(`${this.file}.new`, JSON.stringify([...this.records()]), { mode: 0o600 });
    renameSync(`${this.file}.new`, this.file);
  }
}
