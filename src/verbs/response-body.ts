// A response's bytes, and its text.
import type { IncomingMessage } from 'node:http';
import type { Transform } from 'node:stream';
import { MIMEType } from 'node:util';
import { UsageError } from '../support/errors.js';

const MAX_BODY_MIB = 256;

/** The body's chunks, decompressed where the recipe asked for an encoding. */
export async function* chunksOf(response: IncomingMessage): AsyncGenerator<Buffer> {
  let chunks: AsyncIterable<Buffer> = response;
  for (const coding of (response.headers['content-encoding'] ?? '')
    .toLowerCase()
    .split(/\s*,\s*/)
    .reverse())
    if (/^(?:(?:x-)?gzip|deflate|br)$/.test(coding)) chunks = decompressed(chunks, coding);
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_BODY_MIB * 2 ** 20) throw new UsageError(`the response is larger than ${MAX_BODY_MIB} MiB`);
    yield chunk;
  }
}

/** In the charset of its Content-Type. Where that names none that exists, in UTF-8. */
export function decodeText(bytes: Uint8Array, contentType = ''): string {
  try {
    return new TextDecoder(new MIMEType(contentType).params.get('charset') ?? 'utf-8').decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}

async function* decompressed(source: AsyncIterable<Buffer>, coding: string): AsyncGenerator<Buffer> {
  const iterator = source[Symbol.asyncIterator]();
  const first = await iterator.next();
  if (first.done) return;
  const { pipeline } = await import('node:stream');
  async function* whole(start: Buffer): AsyncGenerator<Buffer> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  try {
    yield* pipeline(whole(first.value), await decoderFor(coding, first.value), () => undefined);
  } finally {
    void iterator.return?.();
  }
}

async function decoderFor(coding: string, [firstByte = 0]: Buffer): Promise<Transform> {
  const zlib = await import('node:zlib');
  if (coding === 'br') return zlib.createBrotliDecompress();
  // `deflate` should have zlib's header, whose low bits are 8. Some servers leave it out, and browsers accept that.
  return coding === 'deflate' && (firstByte & 0x0f) !== 8 ? zlib.createInflateRaw() : zlib.createUnzip();
}
