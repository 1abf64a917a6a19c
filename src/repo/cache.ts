import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../support/hash.js';
import { readSealed, writeSealed } from '../support/sealed-file.js';

export const MAX_CACHE_BYTES = 256 * 1024 * 1024;
const ENTRY_NAME = /^[0-9a-f]{24}\.entry/;

/**
 * JSON values by key, in memory and (given a folder) on disk. A key must name everything that its value depends on;
 * the tool's build is added here. Values are shared, so nobody may change one.
 * The disk only saves time: an entry that is damaged, or cannot be read or written, is a miss.
 */
export class Cache {
  private readonly memory = new Map<string, unknown>();
  private writable = true;

  constructor(
    readonly folder?: string,
    private readonly maxBytes = MAX_CACHE_BYTES,
  ) {}

  /** Whether what is set now will be there for the next run. */
  get isKept(): boolean {
    return this.folder !== undefined && this.writable;
  }

  get<T>(key: readonly unknown[]): T | undefined {
    const name = entryName(key);
    if (!this.memory.has(name)) this.memory.set(name, this.readEntry(name));
    return this.memory.get(name) as T | undefined;
  }

  set(key: readonly unknown[], value: unknown): void {
    const name = entryName(key);
    this.memory.set(name, value);
    if (this.folder === undefined || !this.writable || value === undefined) return;
    const content = Buffer.from(asciiJson(value), 'latin1');
    this.writable = writeSealed(join(this.folder, name), content);
    // Measuring the folder is slow, so it happens about once for each tenth of the limit that is written.
    if (this.writable && Math.random() < (content.length * 10) / this.maxBytes) this.prune(this.folder);
  }

  /** For when a file turns out not to hold what its hash stands for: what follows from it must not outlive this run. */
  stopWriting(): void {
    this.writable = false;
  }

  remember<T>(key: readonly unknown[], compute: () => T): T {
    let value = this.get<T>(key);
    if (value === undefined) this.set(key, (value = compute()));
    return value;
  }

  /** For values whose computation must first load a parser. */
  async rememberAsync<T>(key: readonly unknown[], compute: () => Promise<T>): Promise<T> {
    let value = this.get<T>(key);
    if (value === undefined) this.set(key, (value = await compute()));
    return value;
  }

  private readEntry(name: string): unknown {
    const content = this.folder === undefined ? undefined : readSealed(join(this.folder, name));
    return content && JSON.parse(content.toString('latin1'));
  }

  /** Keeps the newest entries, up to half the limit. The folder may be the user's own, so only our files go. */
  private prune(folder: string): void {
    const entries = readdirSync(folder)
      .filter((name) => ENTRY_NAME.test(name))
      .flatMap((name) => {
        const stats = statSync(join(folder, name), { throwIfNoEntry: false });
        return stats ? [{ name, size: stats.size, time: stats.mtimeMs }] : [];
      })
      .sort((a, b) => b.time - a.time);
    let kept = 0;
    for (const { name, size } of entries) {
      kept += size;
      if (kept > this.maxBytes / 2) rmSync(join(folder, name), { force: true });
    }
  }
}

/** One other character would make the text slower to decode and to parse, and twice as large in memory. */
function asciiJson(value: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\x80-\uffff]/g, escape);
}

function entryName(key: readonly unknown[]): string {
  return `${fingerprint(JSON.stringify([BUILD_ID, ...key]))}.entry`;
}
