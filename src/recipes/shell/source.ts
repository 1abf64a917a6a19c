import type { ShellBlock } from '../../map/model.js';
import type { Span } from '../../support/position.js';

/** Offsets in a script's text; the end is exclusive. */
export interface Range {
  readonly pos: number;
  readonly end: number;
}

/** A recipe's fences joined into one script, and the way back to places in the family's file. */
export class ShellSource {
  readonly text: string;
  private readonly lines: { offset: number; line: number; indent: number }[] = [];

  constructor(blocks: readonly ShellBlock[]) {
    let text = '';
    for (const { code, line, indent } of blocks) {
      let offset = text.length;
      for (const [index, content] of code.split('\n').entries()) {
        this.lines.push({ offset, line: line + index, indent });
        offset += content.length + 1;
      }
      text += `${code}\n`;
    }
    this.text = text;
  }

  span({ pos, end }: Range): Span {
    const [first, last] = [this.lineAt(pos), this.lineAt(Math.max(pos, end - 1))];
    return {
      line: first.line,
      column: first.indent + pos - first.offset + 1,
      endLine: last.line,
      endColumn: last.indent + end - last.offset + 1,
    };
  }

  private lineAt(offset: number): ShellSource['lines'][number] {
    let [low, high] = [0, this.lines.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.lines[middle]!.offset <= offset) low = middle;
      else high = middle - 1;
    }
    return this.lines[low]!;
  }
}
