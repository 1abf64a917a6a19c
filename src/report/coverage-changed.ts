// The part of `coverage` that `--base` adds.
import type { ChangedCode } from '../review/changed-code.js';
import { unprovenOf, unprovenRows } from '../review/unproven.js';
import { count } from '../support/text.js';
import { columns, type Palette } from './terminal.js';

export function changedJson({ routes, functions }: ChangedCode): object {
  return {
    routes: routes.map(({ route, proof }) => ({ route, proven: proof === 'proven' })),
    functions: functions.map(({ file, line, name, families }) => ({ file, line, name, families })),
  };
}

/** `3 changed routes, 2 proven; 4 changed functions, 3 run by a recipe`. */
export function changedTotals({ routes, functions }: ChangedCode): string {
  const proven = routes.filter(({ proof }) => proof === 'proven').length;
  const run = functions.filter(({ families }) => families.length > 0).length;
  const ofFunctions = `; ${count(functions.length, 'changed function')}, ${run} run by a recipe`;
  return `${count(routes.length, 'changed route')}, ${proven} proven${functions.length > 0 ? ofFunctions : ''}`;
}

export function changedText(changed: ChangedCode, style: Palette): string[] {
  const rows = unprovenRows(unprovenOf(changed, { hasResults: true })).map(({ name, why, file, line }) => [
    '',
    style.plain(file === undefined ? name : `${name} (${file}:${line})`),
    style.dim(why),
  ]);
  const list =
    rows.length > 0 ? [`${style.yellow('Changed and unproven')} (${rows.length})`, ...columns(rows), ''] : [];
  return [...list, style.bold(changedTotals(changed))];
}
