import { createHash } from 'node:crypto';

/** The id that git gives to this content. */
export function blobId(bytes: Uint8Array, algorithm = 'sha1'): string {
  return createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}
