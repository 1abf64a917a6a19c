import type { Location } from '../lint/rule.js';
import type { Palette } from './terminal.js';

const MAX_WIDTH = 110;
/** How much of a long line is kept before the marked text. */
const LEAD = 30;
const TAB = '    ';

export function formatPlace({ file, line, column }: Location): string {
  return `${file}:${line}${column === undefined ? '' : `:${column}`}`;
}

/** The line of a finding with its span underlined. Of a long line, the part around the span. */
export function codeFrame(place: Location, text: string, style: Palette, mark: Palette['red']): string[] {
  const { line, column = 1, endLine = line, endColumn } = place;
  const indent = text.length - text.trimStart().length;
  const start = Math.min(endColumn === undefined ? Math.max(column - 1, indent) : column - 1, text.length);
  const end = endColumn === undefined || endLine > line ? text.trimEnd().length : endColumn - 1;

  const from = text.length <= MAX_WIDTH || end <= MAX_WIDTH ? 0 : Math.max(0, start - LEAD);
  const to = from + MAX_WIDTH;
  const cut = (a: number, b: number): string => text.slice(a, b).replaceAll('\t', TAB);
  const lead = (from > 0 ? '…' : '') + cut(from, start);
  const shown = lead + cut(start, to) + (to < text.length ? '…' : '');
  const carets = '^'.repeat(Math.max(1, displayWidth(cut(start, Math.min(end, to)))));
  const gutter = style.blue(` ${' '.repeat(String(line).length)} |`);
  return [
    gutter,
    `${style.blue(` ${line} |`)} ${style.plain(shown)}`.trimEnd(),
    `${gutter} ${' '.repeat(displayWidth(lead))}${mark(carets)}`,
  ];
}

const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/gu;

function displayWidth(text: string): number {
  return [...text.replace(/\p{M}/gu, '').replace(WIDE, '  ')].length;
}
