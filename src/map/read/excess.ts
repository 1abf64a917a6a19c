import { UsageError } from '../../support/errors.js';
import {
  MAX_BLOCK_MARKERS,
  MAX_INDEX_BYTES,
  MAX_INDEX_MARKS,
  MAX_NESTING,
  MAX_PARAGRAPH_LENGTH,
  MAX_PROSE_LINES,
} from '../limits.js';
import type { ExcerptLine } from './hold-out.js';

const MARKER = String.raw`(?:>|(?:[-*+]|\d{1,9}[.)])[ \t])`;
const STARTS_BLOCK = new RegExp(String.raw`^[ \t]*(?:${MARKER}|\|)`);
const LEADING_MARKERS = new RegExp(String.raw`[ \t]*${MARKER}`, 'gy');
const TOO_DEEP = new RegExp(
  String.raw`^(?:(?:[ \t]*${MARKER}){${MAX_NESTING + 1}}|(?: {${MAX_NESTING * 4}}|\t{${MAX_NESTING}})[ \t]*${MARKER})`,
);

/** Refuses, before it is parsed, markdown that would take too long. */
export function refuseExcess(file: string, lines: readonly ExcerptLine[]): void {
  if (lines.length > MAX_PROSE_LINES) {
    throw new UsageError(
      `${file} has more than the limit of ${MAX_PROSE_LINES} lines outside code fences`,
      'split the file',
    );
  }
  let [start, length, markers] = [0, 0, 0];
  for (const { text, first } of lines) {
    if (TOO_DEEP.test(text)) {
      const message = `${file}:${first + 1} nests lists or quotes deeper than the limit of ${MAX_NESTING}`;
      throw new UsageError(message, 'flatten them');
    }
    markers += text.match(LEADING_MARKERS)?.length ?? 0;
    if (markers > MAX_BLOCK_MARKERS) {
      throw new UsageError(
        `${file} has more than the limit of ${MAX_BLOCK_MARKERS} bullets and quote marks`,
        'split the file',
      );
    }
    if (length === 0 || STARTS_BLOCK.test(text)) [start, length] = [first, 0];
    length = text.trim() === '' ? 0 : length + text.length;
    if (length > MAX_PARAGRAPH_LENGTH) {
      const message = `${file}:${start + 1} has a paragraph longer than the limit of ${MAX_PARAGRAPH_LENGTH} characters`;
      throw new UsageError(message, 'split it');
    }
  }
}

export function refuseExcessIndex(file: string, text: string): void {
  const help = 'move its prose to another file';
  if (Buffer.byteLength(text) > MAX_INDEX_BYTES) {
    throw new UsageError(`${file} is larger than the limit of ${MAX_INDEX_BYTES >> 10} KB for an index`, help);
  }
  if ((text.match(/[[\]`|\\&<]/g)?.length ?? 0) > MAX_INDEX_MARKS) {
    throw new UsageError(
      `${file} has more than the limit of ${MAX_INDEX_MARKS} brackets, backticks, pipes and escapes`,
      help,
    );
  }
}
