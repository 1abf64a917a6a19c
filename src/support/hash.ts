import { createHash } from 'node:crypto';

/** A short, stable fingerprint of the parts, joined. Not for secrets. */
export function fingerprint(...parts: (string | Uint8Array)[]): string {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(part);
  return hash.digest('hex').slice(0, 24);
}
