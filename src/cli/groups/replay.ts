import { InvalidArgumentError, Option, type Command } from 'commander';
import { BASE_HELP, plainCommand, staticCommand } from '../define.js';
import type { ResultsOptions } from '../commands/results.js';
import type { RunOptions } from '../commands/run.js';

const FORMATS = ['text', 'json', 'junit'];
/** Timers overflow after about 24 days. */
const MAX_SECONDS = 86_400;

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new InvalidArgumentError('Expected a whole number from 1 to 9999.');
  return Number(text);
}

function seconds(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) > MAX_SECONDS) {
    throw new InvalidArgumentError(`Expected seconds, at most ${MAX_SECONDS}.`);
  }
  return Number(text);
}

function timeout(text: string): number {
  if (seconds(text) === 0) throw new InvalidArgumentError('Expected more than 0 seconds.');
  return Number(text);
}

function shard(text: string): { index: number; total: number } {
  const [, index = 0, total = 0] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index < 1 || index > total) throw new InvalidArgumentError('Expected I/N with I from 1 to N, such as 2/4.');
  return { index, total };
}

function variable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([A-Za-z_]\w*)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Expected NAME=VALUE.');
  return { ...earlier, [name]: value };
}

const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export function addReplayCommands(program: Command): void {
  staticCommand(program, {
    usage: 'run [selectors...]',
    summary: 'replay families or IDs, each family on a fresh server',
    formats: FORMATS,
    needsFilesOnDisk: true,
    examples: [
      'featuremap run --jobs 4',
      "featuremap run F03 'F07.blank-*' --debug",
      'featuremap run --affected --base origin/main --against origin/main',
    ],
  })
    .option('--tag <tag>', 'only recipes with this tag; repeats', collect)
    .option('--affected', 'only the families that the change affects')
    .option('--base <rev>', `with --affected: ${BASE_HELP}`)
    .option('--uncertain', 'with --affected: also the families that may be affected')
    .addOption(new Option('--rotation', "only today's seventh of the map").conflicts('affected'))
    .option('--shard <i/n>', 'only this part of the selection', shard)
    .option('-j, --jobs <n>', 'families at a time (default: 1)', wholeNumber)
    .option('--delay <seconds>', 'pause between families', seconds)
    .option('--timeout <seconds>', 'limit for a recipe with no Timeout: line (default: 900)', timeout)
    .option('--keep-going', "run the rest of a family's recipes after a failure")
    .option('--repeat <n>', 'replay each family this often, to find flaky recipes', wholeNumber)
    .option('--against <rev>', 'replay failures on this commit, to tell regressions from older faults')
    .option('--var <name=value>', 'set a variable for recipes and servers; repeats', variable)
    .option('--junit <file>', 'also write JUnit XML to this file')
    .option('--dry-run', 'list what would run, and run nothing')
    .option('--debug', 'show every exchange, and keep the state')
    .action(async (selectors: string[], options: RunOptions) =>
      (await import('../commands/run.js')).run(selectors, options),
    );

  const results = plainCommand(program, {
    usage: 'results',
    summary: 'show or merge the results of replays',
    examples: ['featuremap results show', 'featuremap results merge shard-*.json'],
  });
  const resultsCommand = (usage: string, summary: string, example: string, formats = FORMATS): Command =>
    plainCommand(results, { usage, summary, examples: [example] })
      .option('-C <dir>', 'work in this checkout or folder')
      .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default('text'));

  resultsCommand('show', 'print the latest result', 'featuremap results show --format junit').action(
    async (options: ResultsOptions) => (await import('../commands/results.js')).show(options),
  );
  resultsCommand('history', 'list earlier runs', 'featuremap results history', ['text', 'json']).action(
    async (options: ResultsOptions) => (await import('../commands/results.js')).history(options),
  );
  resultsCommand(
    'merge <files...>',
    "merge the shards' `run --format json` outputs, and keep that as the latest result",
    'featuremap results merge shard-*.json',
  ).action(async (files: string[], options: ResultsOptions) =>
    (await import('../commands/results.js')).merge(files, options),
  );
}
