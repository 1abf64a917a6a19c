import { paletteFor, type Palette } from '../report/terminal.js';

/** Styles for results. */
export const style: Palette = paletteFor(process.stdout);

/** Results go to stdout. Users' text in them has been through `style`. */
export function print(lines: string | readonly string[]): void {
  if (lines.length > 0) process.stdout.write(`${typeof lines === 'string' ? lines : lines.join('\n')}\n`);
}

/** The one JSON object of a command. */
export function printJson(ok: boolean, fields: object): void {
  const json = JSON.stringify({ version: 1, ok, ...fields }, null, 2);
  // JSON escapes the C0 controls by itself, but not these, which terminals obey too.
  print(json.replace(/[\x7f-\x9f]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`));
}

/** Progress and remarks go to stderr. */
export function note(text: string): void {
  process.stderr.write(`${paletteFor(process.stderr).plain(text)}\n`);
}
