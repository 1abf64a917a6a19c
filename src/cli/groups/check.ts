import { Option, type Command } from 'commander';
import type { CheckFlags } from '../commands/check.js';
import type { ExplainFlags } from '../commands/explain.js';
import { BASE_HELP, staticCommand, type StaticOptions } from '../define.js';

export function rulesOption(): Option {
  return new Option('--rules <file>', 'load your own rules from this JavaScript module (repeatable)').argParser(
    (file: string, earlier: string[] = []) => [...earlier, file],
  );
}

export function addCheckCommands(program: Command): void {
  staticCommand(program, {
    usage: 'check',
    summary: 'check the map against itself and the server',
    formats: ['text', 'json', 'github', 'sarif'],
    examples: [
      'featuremap check',
      'featuremap check --staged --new',
      'featuremap check --base origin/main --new --format github',
      'featuremap check --fix --dry-run',
    ],
  })
    .option('--base <rev>', BASE_HELP)
    .option('--new', 'report only what the base lacks')
    .option('--fix', 'mend the findings that have one right answer')
    .option('--dry-run', 'with --fix: show the diff and write nothing')
    .addOption(
      new Option('--accept', "record today's findings, so that only later ones fail").conflicts(['fix', 'new']),
    )
    .addOption(
      new Option('--hook', 'with --staged --new: on success, print only the touched families').conflicts([
        'base',
        'rev',
        'fix',
        'dryRun',
        'accept',
      ]),
    )
    .addOption(rulesOption())
    .option('--all', 'show every finding in full, however many there are')
    .action(async (flags: CheckFlags) => (await import('../commands/check.js')).runCheck(flags));

  staticCommand(program, {
    usage: 'snapshot',
    needsFilesOnDisk: true,
    summary: 'write the route table to snapshots/routes.json',
    examples: ['featuremap snapshot'],
  }).action(async (flags: StaticOptions) => (await import('../commands/snapshot.js')).runSnapshot(flags));

  staticCommand(program, {
    usage: 'explain [rule]',
    summary: "print a rule's page, or list the rules",
    examples: ['featuremap explain', 'featuremap explain route/unowned'],
  })
    .addOption(rulesOption())
    .action(async (name: string | undefined, flags: ExplainFlags) =>
      (await import('../commands/explain.js')).runExplain(name, flags),
    );
}
