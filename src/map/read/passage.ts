import type { Nodes } from 'mdast';
import { getOrCreate, groupBy } from '../../support/collections.js';
import type { Position, Span } from '../../support/position.js';
import type { Located } from '../model.js';
import type { Document } from './document.js';

/** A code span or an HTML comment. `start` and `end` are offsets in its passage, and take in the delimiters. */
export interface Inline extends Located {
  start: number;
  end: number;
}

/** Stands for each character of a code span in `Passage.prose`. */
export const CODE = '\u{fffc}';

const passages = new WeakMap<Nodes, Passage>();

/** A stretch of inline markdown, with its code spans and comments picked out by CommonMark's rules. */
export class Passage {
  readonly text: string;
  /** `text` with code masked and comments blanked, offset for offset: search here for words and punctuation. */
  readonly prose: string;
  readonly codes: Inline[] = [];
  readonly comments: Inline[] = [];

  constructor(
    private readonly document: Document,
    private readonly start: number,
    end: number,
  ) {
    this.text = document.text.slice(start, end);
    this.prose = this.scan();
  }

  static of(document: Document, node: Nodes): Passage {
    return getOrCreate(passages, node, () => new Passage(document, ...document.rangeOf(node)));
  }

  slice(start: number, end = this.text.length): Passage {
    return new Passage(this.document, this.start + start, this.start + end);
  }

  span(start = 0, end = this.text.trimEnd().length): Span {
    return this.document.span(this.start + start, this.start + end);
  }

  /** The offset in this passage of a place in it. */
  offsetOf(position: Position): number {
    return this.document.offsetOf(position) - this.start;
  }

  /** The text on one line, without comments. */
  get plain(): string {
    const starts = [0, ...this.comments.map(({ end }) => end)];
    return oneLine(starts.map((start, index) => this.text.slice(start, this.comments[index]?.start)).join(' '));
  }

  /** Each match of a global pattern outside code and comments. */
  words(pattern: RegExp): Inline[] {
    if (this.prose.search(pattern) < 0) return [];
    return [...this.prose.matchAll(pattern)].map(({ 0: text, index }) => this.inline(index, index + text.length, 0, 0));
  }

  private scan(): string {
    const { text } = this;
    // Each length's runs of backticks, last first, so that finding the closing run never rescans the text.
    const runs = groupBy([...text.matchAll(/`+/g)].reverse(), ([run]) => run.length);
    const lastCommentEnd = text.lastIndexOf('-->');
    const openers = /\\.|`+|<!--/g;
    let prose = '';
    for (let opener = openers.exec(text); opener; opener = openers.exec(text)) {
      const { 0: delimiter, index: start } = opener;
      let end: number;
      if (delimiter === '<!--' && lastCommentEnd >= start + 4) {
        end = text.indexOf('-->', start + 4) + 3;
        this.comments.push(this.inline(start, end, 4, 3));
      } else if (delimiter.startsWith('`')) {
        const closers = runs.get(delimiter.length) ?? [];
        while ((closers.at(-1)?.index ?? Infinity) <= start) closers.pop();
        const closer = closers.at(-1);
        if (!closer) continue;
        end = closer.index + delimiter.length;
        this.codes.push(this.inline(start, end, delimiter.length, delimiter.length));
      } else continue;
      prose += text.slice(prose.length, start) + (delimiter === '<!--' ? ' ' : CODE).repeat(end - start);
      openers.lastIndex = end;
    }
    return prose + text.slice(prose.length);
  }

  private inline(start: number, end: number, opening: number, closing: number): Inline {
    const content = this.text.slice(start + opening, end - closing);
    const first = start + opening + content.length - content.trimStart().length;
    return { text: oneLine(content), span: this.span(first, first + content.trim().length), start, end };
  }
}

/** Undoes line wrapping. */
export function oneLine(text: string): string {
  if (!text.includes('\n')) return text.trim();
  return text
    .split('\n')
    .map((line) => line.trim())
    .join(' ')
    .trim();
}

export function located({ text, span }: Located): Located {
  return { text, span };
}
