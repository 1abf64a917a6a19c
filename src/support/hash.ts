import { createHash } from 'node:crypto';

/** A short, stable fingerprint of text. Not for secrets. */
export function fingerprint(text: string | Uint8Array): string {
  return createHash('sha1').update(text).digest('hex').slice(0, 24);
}
