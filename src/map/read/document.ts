import type { Nodes, Root } from 'mdast';
import { fromMarkdown, type Options } from 'mdast-util-from-markdown';
import type { Position, Span } from '../../support/position.js';
import { refuseExcess } from './excess.js';
import { wholeText, withoutFenceBodies, withTextFolded, type ExcerptLine } from './hold-out.js';

const INLINE_CONSTRUCTS = [
  ...['attention', 'autolink', 'characterEscape', 'characterReference', 'codeText', 'hardBreakEscape'],
  ...['htmlText', 'labelStartImage', 'labelStartLink', 'labelEnd'],
];
const BLOCKS_ONLY: Options = { extensions: [{ disable: { null: INLINE_CONSTRUCTS } }] };

/**
 * A parsed markdown file. Nodes have their true positions but no trustworthy values, since fence bodies and (by
 * default) paragraphs' text are kept from the parser: read their text from here.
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
    const prose = withoutFenceBodies(this.lines);
    refuseExcess(file, prose);
    const excerpt = syntax === BLOCKS_ONLY ? withTextFolded(prose) : prose;
    this.root = this.parse(excerpt);
    if (this.bearsOut(excerpt)) return;
    const whole = wholeText(this.lines);
    refuseExcess(file, whole);
    this.root = this.parse(whole);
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
    const [from, to] = [this.positionAt(start), this.positionAt(end)];
    return { line: from.line, column: from.column, endLine: to.line, endColumn: to.column };
  }

  lineSpan(line: number): Span {
    return { line, column: 1, endLine: line, endColumn: (this.lines[line - 1]?.length ?? 0) + 1 };
  }

  offsetOf({ line, column }: Position): number {
    return (this.lineStarts[line - 1] ?? 0) + column - 1;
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

  private parse(excerpt: readonly ExcerptLine[]): Root {
    const root = fromMarkdown(excerpt.map(({ text }) => text).join('\n'), this.syntax);
    const original = (point: Position): Position & { offset: number } => {
      const { text = '', first = 0, last = 0, assumes } = excerpt[point.line - 1] ?? {};
      const pastFold = assumes === 'text' && point.column > text.length;
      const [index, column] = pastFold ? [last, (this.lines[last] as string).length + 1] : [first, point.column];
      return { line: index + 1, column, offset: (this.lineStarts[index] as number) + column - 1 };
    };
    const restore = (node: Nodes): void => {
      node.position &&= { start: original(node.position.start), end: original(node.position.end) };
      if ('children' in node) node.children.forEach(restore);
    };
    restore(root);
    return root;
  }

  /** What looked like a fence or like text may stand in a comment, or in indented code. */
  private bearsOut(excerpt: readonly ExcerptLine[]): boolean {
    const found = Array<ExcerptLine['assumes']>(this.lines.length);
    for (const node of descendants(this.root, 'code', 'paragraph', 'heading')) {
      const { line, endLine } = this.spanOf(node);
      if (node.type !== 'code') found.fill('text', line - 1, endLine);
      else if (/^[`~]/.test(this.textOf(node))) found[line - 1] = 'fence';
    }
    return excerpt.every(({ first, assumes }) => assumes === undefined || found[first] === assumes);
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
  if ('type' in from) visit(from);
  else from.forEach(visit);
  return found;
}
