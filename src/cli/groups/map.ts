import { InvalidArgumentError, type Command } from 'commander';
import type { CoverageFlags } from '../commands/coverage.js';
import type { InitFlags } from '../commands/init.js';
import { staticCommand, type StaticOptions } from '../define.js';

export function addMapCommands(program: Command): void {
  staticCommand(program, {
    usage: 'init',
    needsFilesOnDisk: true,
    summary: 'find the server, and write a config and a draft map',
    examples: ['featuremap init', 'featuremap init --entry apps/api/src/main.ts --map docs/feature-map'],
  })
    .option('--dry-run', 'list the files and write nothing')
    .action(async (flags: InitFlags) => (await import('../commands/init.js')).runInit(flags));

  staticCommand(program, {
    usage: 'coverage',
    summary: 'show which routes are owned, and how well they are driven',
    formats: ['text', 'json', 'markdown'],
    examples: ['featuremap coverage', 'featuremap coverage --min 90 --format markdown'],
  })
    .option('--min <percent>', 'exit 1 when a smaller share of the routes is driven', parsePercent)
    .option('--all', 'list every route that falls short, however many there are')
    .action(async (flags: CoverageFlags) => (await import('../commands/coverage.js')).runCoverage(flags));

  staticCommand(program, {
    usage: 'ids [families...]',
    summary: 'list the sub-features',
    examples: ['featuremap ids', 'featuremap ids F07 --format json'],
  }).action(async (families: string[], flags: StaticOptions) =>
    (await import('../commands/ids.js')).runIds(families, flags),
  );
}

function parsePercent(text: string): number {
  const percent = Number(/^(\d+(?:\.\d+)?)%?$/.exec(text.trim())?.[1]);
  if (percent <= 100) return percent;
  throw new InvalidArgumentError('Expected a percentage from 0 to 100.');
}
