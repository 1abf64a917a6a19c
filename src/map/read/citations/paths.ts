import type { Citation } from '../../citation.js';
import { captures, cite, type Details, type Snippet } from './snippet.js';

/** `:12`, `:12-20`, `:12,40`, `#L12-L20`; or a symbol, as in `::test_add`. */
const SUFFIX = /(?::(\d+(?:[-–,]\d+)*)(?::\d+)?|#L(\d+(?:-L?\d+)?)|(?<=\.\w+)(?:::?|#)[A-Za-z_][\w.:-]*(?:\(\))?)$/;
const PATH = /^(?![-@/])[\p{L}\p{N}_.@+$()[\]/-]+$/u;
const PLACEHOLDER =
  /\.\.\.|\$(?![a-z_.])|^\$|(?:^|\/)(?:path\/to|your[-_]|my[-_]|some[-_]|(?:foo|bar|baz|x|name|file|script|N+|X+)(?:[./]|$)|[A-Z]+_[A-Z_]+\/)|YYYY|XXX|NNN/;
const BELOW_VARIABLE = /^(?:\$\{?\w+\}?|<[^>]+>|~|\/tmp)(?:\/\$\{?\w+\}?)*\/([^$<*]+)$/;
const IN_PROSE = /(?<![^\s(])((?:[\w.-]+\/)+[\w.-]+\.[a-z]{1,6}(?::\d+(?:-\d+)?)?)(?=[.,;:)]*(?:\s|$))/dg;

/** A quick test, which spares most words the others. */
export function mayBePath(word: string): boolean {
  return word.includes('/') || word.includes('.');
}

/** The citation of a word that may be a path. `start` is the word's place in the snippet. */
export function pathIn(snippet: Snippet, word: string, start: number, details: Details): Citation[] {
  if (!mayBePath(word)) return [];
  const [, inner] = BELOW_VARIABLE.exec(word.replaceAll('"', '')) ?? [];
  if (inner !== undefined)
    return [cite(snippet, 'path', start + word.length - inner.length, inner, { firm: false, made: true })];

  const [suffix = '', lines, anchored] = SUFFIX.exec(word) ?? [];
  const path = word.slice(0, word.length - suffix.length);
  if (!PATH.test(path) || !/[\w)\]]\/|\.[A-Za-z]\w*$|^\.\.?\/\w/.test(path) || path.length > 300) return [];
  const numbers = (lines ?? anchored)?.match(/\d+/g)?.map(Number);
  // Brackets name the folders of file-based routers, and are placeholders elsewhere.
  const isPlaceholder = PLACEHOLDER.test(path) || (/[[($]/.test(path) && !/(?:^|\/)(?:app|pages|routes)\//.test(path));
  const line = numbers && { line: Math.max(...numbers) };
  return [cite(snippet, 'path', start, path, { ...details, ...line, firm: details.firm && !isPlaceholder })];
}

/** Paths that a sentence names without backticks. */
export function pathsInProse(snippet: Snippet): Citation[] {
  return captures(snippet.text, IN_PROSE)
    .filter(({ start }) => !snippet.text.slice(0, start).endsWith(']('))
    .flatMap(({ text, start }) => pathIn(snippet, text, start, { firm: true }));
}
