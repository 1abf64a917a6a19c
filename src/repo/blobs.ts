import { lstatSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { EnvironmentError } from '../support/errors.js';
import { blobId } from './blob-id.js';
import type { Git } from './git.js';
import { MAX_FILE_BYTES, refuseOversize } from './tree.js';

const FIRST_BATCH = 16;
const LARGEST_BATCH = 512;
const READ_AHEAD_BYTES = 256 * 1024;

/**
 * Reads the blobs of one listing. A process costs more than many blobs do, and files are read near one another,
 * so each miss also brings its neighbours of the same type, in batches that grow.
 */
export class BlobReader {
  private readonly contents = new Map<string, Uint8Array>();
  private readonly sizes = new Map<string, number>();
  private batchSize = FIRST_BATCH;

  constructor(
    private readonly git: Git,
    private readonly ids: ReadonlyMap<string, string>,
  ) {}

  read(path: string): Uint8Array {
    const id = this.ids.get(path) as string;
    if (!this.contents.has(id) && !this.findOnDisk(path, id)) this.fetchAround(path, id);
    refuseOversize(path, this.sizes.get(id) ?? 0);
    const content = this.contents.get(id);
    if (!content) throw new EnvironmentError(`git does not have the content of ${path}`, 'run `git fetch --refetch`');
    return content;
  }

  /** Most blobs are also in the checkout, where reading one costs no process. Its hash says whether it is the same. */
  private findOnDisk(path: string, id: string): boolean {
    if (this.git.bare) return false;
    try {
      const location = join(this.git.root, path);
      const stats = lstatSync(location);
      const content = stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(location) : undefined;
      if (content && blobId(content, this.git.objectFormat) === id) this.contents.set(id, content);
    } catch {
      // Git has it.
    }
    return this.contents.has(id);
  }

  private fetchAround(path: string, wanted: string): void {
    const alike = [...this.ids].filter(
      ([other, id]) =>
        other === path || (extname(other) === extname(path) && !this.sizes.has(id) && !this.contents.has(id)),
    );
    const start = Math.max(0, alike.findIndex(([other]) => other === path) - (this.batchSize >> 2));
    const batch = alike.slice(start, start + this.batchSize).map(([, id]) => id);
    this.batchSize = Math.min(LARGEST_BATCH, this.batchSize * 2);

    for (const line of this.git.text(['cat-file', '--batch-check'], { input: batch.join('\n') }).split('\n')) {
      const [id = '', , size] = line.split(' ');
      if (size !== undefined) this.sizes.set(id, Number(size));
    }
    this.fetch(
      batch.filter((id) => (this.sizes.get(id) ?? Infinity) <= (id === wanted ? MAX_FILE_BYTES : READ_AHEAD_BYTES)),
    );
  }

  private fetch(ids: readonly string[]): void {
    const output = this.git.bytes(['cat-file', '--batch'], { input: ids.join('\n') });
    let offset = 0;
    for (const id of ids) {
      const start = output.indexOf('\n', offset) + 1;
      const end = start + (this.sizes.get(id) as number);
      this.contents.set(id, output.subarray(start, end));
      offset = end + 1;
    }
  }
}
