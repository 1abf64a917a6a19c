import { randomUUID } from 'node:crypto';
import {
  checkName,
  found,
  HttpError,
  LINK_SECONDS,
  MAX_ARTIFACT_BYTES,
  safeEqual,
  sha256,
  sign,
  Store,
} from '../lib/index.js';

interface Artifact {
  name: string;
  content: string;
  bytes: number;
  sha256: string;
  /** New for each upload, so that replacing an artifact ends its old links. */
  linkKey: string;
}

const artifacts = new Store<Artifact>('artifacts');

export function putArtifact(name: string, content: string): Artifact {
  const bytes = Buffer.byteLength(content);
  if (bytes > MAX_ARTIFACT_BYTES) throw new HttpError(413, `An artifact has at most ${MAX_ARTIFACT_BYTES} bytes`);
  return artifacts.save(checkName(name), { name, content, bytes, sha256: sha256(content), linkKey: randomUUID() });
}

export function listArtifacts(): Artifact[] {
  return artifacts.all();
}

export function createLink(name: string): { path: string; expires: number; signature: string } {
  const artifact = found(artifacts.lookup(name), 'artifact');
  const expires = Math.floor(Date.now() / 1000) + LINK_SECONDS;
  return { path: `/downloads/${name}`, expires, signature: sign(String(expires), artifact.linkKey) };
}

export function download(name: string, expires: number, signature: string): string {
  const artifact = artifacts.lookup(name);
  if (!artifact || expires * 1000 < Date.now() || !safeEqual(signature, sign(String(expires), artifact.linkKey))) {
    throw new HttpError(403, 'The link is wrong or has expired');
  }
  return artifact.content;
}
