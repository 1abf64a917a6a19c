import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { writeAtomically } from './files.js';
import { fingerprint } from './hash.js';

// Files that only save time: each starts with a checksum of its name and content, and any trouble is a miss.
// The checksum also covers `source`, what the content was made from.

const SEAL_LENGTH = fingerprint('').length;

export function readSealed(path: string, source: Uint8Array | string = ''): Buffer | undefined {
  try {
    const file = readFileSync(path);
    const content = file.subarray(SEAL_LENGTH);
    return file.toString('latin1', 0, SEAL_LENGTH) === fingerprint(basename(path), source, content)
      ? content
      : undefined;
  } catch {
    return undefined;
  }
}

/** False where the file cannot be written. */
export function writeSealed(path: string, content: Buffer, source: Uint8Array | string = ''): boolean {
  try {
    writeAtomically(path, Buffer.concat([Buffer.from(fingerprint(basename(path), source, content)), content]));
    return true;
  } catch {
    return false;
  }
}
