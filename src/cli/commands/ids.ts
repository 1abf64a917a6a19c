import { type Command } from 'commander';
import { listIds } from '../../map/ids.js';
import { loadMap } from '../../map/load.js';
import { idJson } from '../../report/json.js';
import { columns } from '../../report/terminal.js';
import { UsageError } from '../../support/errors.js';
import { nearest } from '../../support/suggest.js';
import { type StaticOptions, staticCommand } from '../define.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'ids [families...]',
    summary: 'list the sub-features',
    examples: ['featuremap ids', 'featuremap ids F07 --format json'],
  }).action(runIds);
}

async function runIds(wanted: readonly string[], flags: StaticOptions): Promise<void> {
  const { families } = await loadMap(await open(flags));
  const known = families.map(({ id }) => id);
  const unknown = wanted.find((id) => !known.includes(id));
  if (unknown !== undefined) {
    const meant = nearest(unknown, known, 1);
    throw new UsageError(
      `the map has no family ${unknown}`,
      meant ? `did you mean ${meant}?` : `it has ${known.join(', ')}`,
    );
  }
  const ids = listIds(families).filter(({ family }) => wanted.length === 0 || wanted.includes(family));
  if (flags.format === 'json') return printJson(true, { ids: ids.map(idJson) });
  if (ids.length === 0) return note('no sub-feature has an ID');
  const rows = ids.map(({ id, status, description }) => {
    const remark = status === 'runnable' || status === 'prose' ? '' : `${style.yellow(`[${status}]`)} `;
    return [style.bold(id), remark + style.plain(description)];
  });
  print(columns(rows));
}
