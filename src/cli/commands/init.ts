import { type Command } from 'commander';
import { init, type InitResult } from '../../init/init.js';
import { initJson } from '../../report/json.js';
import { columns } from '../../report/terminal.js';
import { count } from '../../support/text.js';
import { staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';

export interface InitFlags extends StaticOptions {
  dryRun?: boolean;
}

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'init',
    needsFilesOnDisk: true,
    summary: 'find the server, and write a config and a draft map',
    examples: ['featuremap init', 'featuremap init --entry apps/api/src/main.ts --map docs/feature-map'],
  })
    .option('--dry-run', 'list the files and write nothing')
    .action(runInit);
}

async function runInit(flags: InitFlags): Promise<void> {
  const result = await init(await open(flags), { dryRun: flags.dryRun });
  if (flags.format === 'json') printJson(true, initJson(result));
  else print(describe(result, flags.dryRun ?? false));
  result.notes.forEach(note);
}

function describe({ entry, routes, families, written, kept }: InitResult, dryRun: boolean): string[] {
  const sizes = new Map(families.map(({ file, routes: owned }) => [file, count(owned.length, 'route')]));
  const rows = written.map((file) => ['', style.plain(file), style.dim(sizes.get(file) ?? '')]);
  const steps = [
    ...(families.length > 0
      ? [['', 'featuremap draft --try', style.dim('writes the recipes, and keeps those that hold')]]
      : []),
    ['', 'featuremap check', style.dim(families.length > 0 ? 'warns of each route until its recipe is written' : '')],
    ['', 'featuremap coverage', style.dim('shows how far the map has come')],
    ['', 'featuremap skill install', style.dim('teaches a coding agent to build and keep the map')],
  ];
  return [
    ...(families.length > 0 ? [style.plain(`Found ${count(routes, 'route')} in ${entry ?? 'the config'}.`), ''] : []),
    ...(rows.length > 0 ? [dryRun ? 'Would write:' : 'Wrote:', ...columns(rows), ''] : []),
    ...(kept.length > 0 ? ['Already there, and left alone:', ...kept.map((path) => style.plain(`  ${path}`)), ''] : []),
    'Next:',
    ...columns(dryRun ? [['', 'featuremap init']] : steps),
  ];
}
