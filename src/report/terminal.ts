import { printable } from '../support/text.js';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, cyan: 36 };

/** Each style also makes its text printable. `plain` does only that: all of users' text goes through one of them. */
export type Palette = Record<keyof typeof CODES | 'plain', (text: string) => string>;

export function palette(colour: boolean): Palette {
  const styles = Object.entries(CODES).map(([name, code]) => [
    name,
    (text: string) => (colour ? `\x1b[${code}m${printable(text)}\x1b[0m` : printable(text)),
  ]);
  return { ...Object.fromEntries(styles), plain: printable } as Palette;
}

export function paletteFor(stream: NodeJS.WriteStream): Palette {
  const { FORCE_COLOR } = process.env;
  return palette(stream.isTTY ? stream.hasColors() : FORCE_COLOR !== undefined && FORCE_COLOR !== '0');
}

/** Lines up rows of cells, two spaces apart. Cells may be styled. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  // eslint-disable-next-line no-control-regex -- matches our own colour codes
  const width = (cell: string): number => cell.replace(/\x1b\[\d+m/g, '').length;
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, width(cell))));
  return rows.map((row) =>
    row
      .map((cell, index) => cell + ' '.repeat((widths[index] ?? 0) - width(cell)))
      .join('  ')
      .trimEnd(),
  );
}
