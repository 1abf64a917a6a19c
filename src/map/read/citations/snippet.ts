import type { Span } from '../../../support/position.js';
import type { Citation } from '../../citation.js';

/** A code span, a fence, or a paragraph's text outside code. */
export interface Snippet {
  text: string;
  /** The end of the sentence before a code span. Empty for the others. */
  lead: string;
  span(start: number, end: number): Span;
}

/** Where a snippet stands. */
export interface Setting {
  /** In a family whose recipes run. */
  scripted: boolean;
  /** In the section on how to get to the feature. */
  isWayIn: boolean;
}

export type Details = Omit<Citation, 'kind' | 'text' | 'span'>;

/** A citation of `text`, which stands in the snippet at `start`. */
export function cite(
  snippet: Snippet,
  kind: Citation['kind'],
  start: number,
  text: string,
  details: Details,
): Citation {
  return { kind, text, span: snippet.span(start, start + text.length), ...details };
}

/** Each match's first group that took part, and where it starts. The pattern needs the flags `d` and `g`. */
export function captures(text: string, pattern: RegExp): { text: string; start: number; before: string }[] {
  // Most texts have no match, and matchAll copies its pattern first.
  if (text.search(pattern) < 0) return [];
  return [...text.matchAll(pattern)].flatMap((match) => {
    const [start, end] = match.indices?.slice(1).find(Boolean) ?? [];
    return start === undefined ? [] : { text: text.slice(start, end), start, before: text.slice(match.index, start) };
  });
}
