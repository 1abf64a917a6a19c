// A program may print without end, so no log is read whole.
import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';

export const MEGABYTE = 1024 * 1024;
const KEPT_MATCHES = 4 * MEGABYTE;
const LINE_OVERHEAD = 16;

/** The bytes of a file from `start` on, or its last `limit` of them. None where there is no such file. */
export function readFrom(file: string, start: number, limit = Infinity): Buffer {
  return withFile(file, Buffer.alloc(0), (descriptor) => bytesAtEnd(descriptor, start, limit).bytes);
}

/** The text of a log from `start` on, without colours. Beyond `limit` bytes, its beginning is left out. */
export function readLog(log: string | number, start: number, limit: number): string {
  if (typeof log === 'string') return withFile(log, '', (descriptor) => readLog(descriptor, start, limit));
  const { bytes, isCut } = bytesAtEnd(log, start, limit);
  const text = stripVTControlCharacters(bytes.toString());
  // The line that the cut went through goes too, since half a secret would not be redacted.
  return isCut ? text.replace(/^[^\n]*/, '[earlier output left out]') : text;
}

/** Counts every line of a log that matches, and keeps the first and as many of the last as fit. */
export function matchingLines(file: string, pattern: RegExp): { total: number; first?: string; lines: string[] } {
  let [total, size] = [0, 0];
  let first: string | undefined;
  let [older, newer]: [string[], string[]] = [[], []];
  forEachLine(file, (line) => {
    if (!pattern.test(line)) return;
    total++;
    first ??= line;
    // A line is a view of the whole piece that it was read in, and a copy lets that piece go.
    newer.push(Buffer.from(line).toString());
    size += line.length + LINE_OVERHEAD;
    if (size > KEPT_MATCHES) [older, newer, size] = [newer, [], 0];
  });
  return { total, first, lines: [...older, ...newer] };
}

/** Visits each line that a log has now, without colours. A line of more than a megabyte may come in pieces. */
function forEachLine(file: string, visit: (line: string) => void): void {
  withFile(file, undefined, (descriptor) => {
    const [{ size }, piece, decoder] = [fstatSync(descriptor), Buffer.alloc(MEGABYTE), new StringDecoder()];
    let rest = '';
    for (let place = 0, read = 1; place < size && read > 0; place += read) {
      read = readSync(descriptor, piece, 0, Math.min(MEGABYTE, size - place), place);
      const lines = (rest + decoder.write(piece.subarray(0, read))).split(/\r?\n/);
      rest = (lines.at(-1) ?? '').length > MEGABYTE ? '' : (lines.pop() ?? '');
      for (const line of lines) visit(stripVTControlCharacters(line));
    }
    if (rest !== '') visit(stripVTControlCharacters(rest));
  });
}

function bytesAtEnd(descriptor: number, start: number, limit: number): { bytes: Buffer; isCut: boolean } {
  const { size } = fstatSync(descriptor);
  const bytes = Buffer.alloc(Math.max(0, Math.min(size - start, limit)));
  readSync(descriptor, bytes, 0, bytes.length, size - bytes.length);
  return { bytes, isCut: size - start > limit };
}

function withFile<T>(file: string, missing: T, read: (descriptor: number) => T): T {
  if (!existsSync(file)) return missing;
  const descriptor = openSync(file, 'r');
  try {
    return read(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
