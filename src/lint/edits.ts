import { decodeText, type Tree } from '../repo/tree.js';
import { uniqueBy } from '../support/collections.js';
import type { Position, Span } from '../support/position.js';
import type { Edit } from './rule.js';

const BOM = '\ufeff';

/**
 * Applies edits to a file's text as it is saved, keeping its byte-order mark and line ends. Equal edits count once,
 * insertions at one point keep their order, and none may overlap.
 */
export function applyEdits(saved: string, edits: readonly Edit[]): string {
  const start = saved.startsWith(BOM) ? 1 : 0;
  const breaks = [...saved.matchAll(/\r\n?|\n/g)];
  const offsetOf = (line: number, column: number): number => {
    const previous = breaks[line - 2];
    if (line > 1 && !previous) return saved.length;
    const lineStart = previous ? previous.index + previous[0].length : start;
    return Math.min(lineStart + column - 1, breaks[line - 1]?.index ?? saved.length);
  };
  const ranges = uniqueBy(edits, identify)
    .map(({ span, text }) => ({
      from: span ? offsetOf(span.line, span.column) : start,
      to: span ? offsetOf(span.endLine, span.endColumn) : saved.length,
      text: text.replaceAll('\n', (breaks[(span?.line ?? 1) - 1] ?? breaks[0])?.[0] ?? '\n'),
    }))
    .sort((a, b) => a.from - b.from || a.to - b.to);

  let [result, copied] = ['', 0];
  for (const { from, to, text } of ranges) {
    result += saved.slice(copied, from) + text;
    copied = to;
  }
  return result + saved.slice(copied);
}

/** With its byte-order mark and line ends. */
export function savedText(tree: Tree, file: string): string {
  const bytes = tree.bytes(file) ?? new Uint8Array();
  // Refuses what is not UTF-8, which would not survive being written back.
  decodeText(file, bytes);
  return Buffer.from(bytes).toString();
}

/** Whether two different edits of one file change the same text. */
export function conflict(a: Edit, b: Edit): boolean {
  const overlap = !a.span || !b.span || (before(a.span, endOf(b.span)) && before(b.span, endOf(a.span)));
  return overlap && identify(a) !== identify(b);
}

export function insertAfter(file: string, { endLine, endColumn }: Span, text: string): Edit {
  return { file, span: { line: endLine, column: endColumn, endLine, endColumn }, text };
}

function identify({ span, text }: Edit): string {
  return [span?.line, span?.column, span?.endLine, span?.endColumn, text].join(' ');
}

function endOf({ endLine, endColumn }: Span): Position {
  return { line: endLine, column: endColumn };
}

function before(a: Position, b: Position): boolean {
  return (a.line - b.line || a.column - b.column) < 0;
}
