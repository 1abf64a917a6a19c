import type { Command } from 'commander';
import type { AffectedOptions } from '../commands/affected.js';
import type { BaselineOptions } from '../commands/baseline.js';
import type { OwnersOptions } from '../commands/owners.js';
import { BASE_HELP, staticCommand } from '../define.js';

export function addImpactCommands(program: Command): void {
  staticCommand(program, {
    usage: 'affected',
    summary: 'list the families that a change affects, and why',
    examples: ['featuremap affected --base origin/main', 'featuremap affected --staged --format ids'],
    formats: ['text', 'json', 'ids'],
  })
    .option('--base <rev>', BASE_HELP)
    .option('--uncertain', 'also select the families whose recipes make calls that cannot be seen')
    .option('--all-reasons', 'print every reason, and not the first few of each family')
    .action(async (options: AffectedOptions) => (await import('../commands/affected.js')).affected(options));

  staticCommand(program, {
    usage: 'owners [paths...]',
    summary: 'say which families own these files, or those that a change touches',
    examples: ['featuremap owners src/pets/routes.ts src/lib', 'featuremap owners --base origin/main'],
  })
    .option('--base <rev>', BASE_HELP)
    .action(async (paths: string[], options: OwnersOptions) =>
      (await import('../commands/owners.js')).owners(paths, options),
    );

  staticCommand(program, {
    usage: 'baseline',
    summary: "say how far HEAD is past the map's maintenance baseline, or move it",
    examples: ['featuremap baseline', 'featuremap baseline --set'],
  })
    .option('--set [rev]', 'move the baseline to this commit (default: HEAD)')
    .action(async (options: BaselineOptions) => (await import('../commands/baseline.js')).baseline(options));
}
