import type { Nodes, Root } from 'mdast';
import { fromMarkdown, type Options } from 'mdast-util-from-markdown';
import { UsageError } from '../../support/errors.js';
import type { Position, Span } from '../../support/position.js';
import { MAX_NESTING, MAX_PARAGRAPH_LENGTH, MAX_PROSE_LINES } from '../limits.js';
import { excerptOf, type Excerpt } from './hold-out.js';

const INLINE_CONSTRUCTS = [
  ...['attention', 'autolink', 'characterEscape', 'characterReference', 'codeText', 'hardBreakEscape'],
  ...['htmlText', 'labelStartImage', 'labelStartLink', 'labelEnd'],
];
const BLOCKS_ONLY: Options = { extensions: [{ disable: { null: INLINE_CONSTRUCTS } }] };

const MARKER = String.raw`(?:>|(?:[-*+]|\d{1,9}[.)])[ \t])`;
const STARTS_BLOCK = new RegExp(String.raw`^[ \t]*(?:${MARKER}|\|)`);
const TOO_DEEP = new RegExp(
  String.raw`^(?:(?:[ \t]*${MARKER}){${MAX_NESTING + 1}}|(?: {${MAX_NESTING * 4}}|\t{${MAX_NESTING}})[ \t]*${MARKER})`,
);

/**
 * A parsed markdown file. Nodes have their true positions but no trustworthy values, since fence bodies and (by
 * default) inline syntax are kept from the parser: read their text from here.
 */
export class Document {
  readonly lines: readonly string[];
  readonly root: Root;
  private readonly lineStarts: number[] = [];

  constructor(
    readonly file: string,
    readonly text: string,
    private readonly syntax: Options = BLOCKS_ONLY,
  ) {
    this.lines = text.split('\n');
    let offset = 0;
    for (const line of this.lines) {
      this.lineStarts.push(offset);
      offset += line.length + 1;
    }
    const excerpt = excerptOf(this.lines, true);
    const root = this.parse(excerpt);
    // What looked like a fence may stand in a comment or in indented code.
    const fences = new Set(descendants(root, 'code').map((node) => this.spanOf(node).line));
    this.root = excerpt.emptied.every((line) => fences.has(line)) ? root : this.parse(excerptOf(this.lines, false));
  }

  /** Offsets into `text`. */
  rangeOf({ position }: Nodes): [start: number, end: number] {
    return [position?.start.offset ?? 0, position?.end.offset ?? 0];
  }

  textOf(node: Nodes): string {
    return this.text.slice(...this.rangeOf(node));
  }

  spanOf(node: Nodes): Span {
    return this.span(...this.rangeOf(node));
  }

  span(start: number, end: number): Span {
    const { line: endLine, column: endColumn } = this.positionAt(end);
    return { ...this.positionAt(start), endLine, endColumn };
  }

  lineSpan(line: number): Span {
    return { line, column: 1, endLine: line, endColumn: (this.lines[line - 1]?.length ?? 0) + 1 };
  }

  private positionAt(offset: number): Position {
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.lineStarts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (this.lineStarts[low] as number) + 1 };
  }

  private parse({ text, origins }: Excerpt): Root {
    this.refuseExcess(origins);
    const root = fromMarkdown(text, this.syntax);
    const restore = (node: Nodes): void => {
      for (const end of ['start', 'end'] as const) {
        if (!node.position) continue;
        const { line, column } = node.position[end];
        const origin = origins[line - 1] ?? 0;
        node.position[end] = { line: origin + 1, column, offset: (this.lineStarts[origin] as number) + column - 1 };
      }
      if ('children' in node) node.children.forEach(restore);
    };
    restore(root);
    return root;
  }

  private refuseExcess(origins: readonly number[]): void {
    if (origins.length > MAX_PROSE_LINES) {
      const message = `${this.file} has more than the limit of ${MAX_PROSE_LINES} lines outside code fences`;
      throw new UsageError(message, 'split the file');
    }
    let [start, length] = [0, 0];
    for (const index of origins) {
      const line = this.lines[index] as string;
      if (TOO_DEEP.test(line)) {
        const message = `${this.file}:${index + 1} nests lists or quotes deeper than the limit of ${MAX_NESTING}`;
        throw new UsageError(message, 'flatten them');
      }
      if (length === 0 || STARTS_BLOCK.test(line)) [start, length] = [index, 0];
      length = line.trim() === '' ? 0 : length + line.length;
      if (length > MAX_PARAGRAPH_LENGTH) {
        const message = `${this.file}:${start + 1} has a paragraph longer than the limit of ${MAX_PARAGRAPH_LENGTH} characters`;
        throw new UsageError(message, 'split it');
      }
    }
  }
}

/** The nodes of the given types, in file order, `from` included. */
export function descendants<Type extends Nodes['type']>(
  from: Nodes | readonly Nodes[],
  ...types: Type[]
): Extract<Nodes, { type: Type }>[] {
  const found: Extract<Nodes, { type: Type }>[] = [];
  const visit = (node: Nodes): void => {
    if (types.includes(node.type as Type)) found.push(node as Extract<Nodes, { type: Type }>);
    if ('children' in node) node.children.forEach(visit);
  };
  [from].flat().forEach(visit);
  return found;
}
