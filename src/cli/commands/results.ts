import { Option, type Command } from 'commander';
import { mergeRuns } from '../../replay/merge.js';
import { storeRecording } from '../../replay/recording.js';
import { readLatestRun } from '../../replay/recover.js';
import { parseRunResult, readHistory } from '../../replay/results.js';
import { storeRun } from '../../replay/store.js';
import { renderHistory } from '../../report/run.js';
import { UsageError } from '../../support/errors.js';
import { openWorkspace } from '../../workspace/workspace.js';
import { plainCommand } from '../define.js';
import { readNamed } from '../named-files.js';
import { print, printJson, style } from '../output.js';
import * as add from './results-add.js';
import * as diff from './results-diff.js';
import { printRun, RUN_FORMATS, withoutWorkflowCommands, type RunFormat } from '../run-output.js';

export interface ResultsOptions {
  C?: string;
  format: RunFormat;
}

const rootOf = async ({ C }: ResultsOptions): Promise<string> => (await openWorkspace({ cwd: C })).root;
const nothingYet = (): UsageError => new UsageError('nothing has been replayed here yet', 'run `featuremap run`');

export function define(program: Command): void {
  const results = plainCommand(program, {
    usage: 'results',
    summary: 'show, compare or merge the results of replays',
    examples: ['featuremap results show', 'featuremap results merge shard-*.json'],
  });
  const resultsCommand = (usage: string, summary: string, example: string, formats = RUN_FORMATS): Command =>
    plainCommand(results, { usage, summary, examples: [example] })
      .option('-C <dir>', 'work in this checkout or folder')
      .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default('text'));

  resultsCommand('show', 'print the latest result', 'featuremap results show --format junit').action(show);
  add.define(results);
  diff.define(results);
  resultsCommand('history', 'list earlier runs', 'featuremap results history', ['text', 'json']).action(history);
  resultsCommand(
    'merge <files...>',
    "merge the shards' `run --format json` outputs, and keep that as the latest result",
    'featuremap results merge shard-*.json',
  ).action(merge);
}

async function show(options: ResultsOptions): Promise<void> {
  const run = readLatestRun(await rootOf(options));
  if (!run) throw nothingYet();
  await withoutWorkflowCommands(options.format, () => printRun(run, options.format));
}

async function history(options: ResultsOptions): Promise<void> {
  const runs = readHistory(await rootOf(options));
  if (runs.length === 0) throw nothingYet();
  if (options.format === 'json') printJson(true, { runs });
  else print(renderHistory(runs, style));
}

async function merge(files: string[], options: ResultsOptions): Promise<void> {
  const run = mergeRuns(files.map((file) => parseRunResult(file, readNamed(file, options))));
  const workspace = await openWorkspace({ cwd: options.C });
  await storeRun(workspace, run);
  await storeRecording(workspace, run.recording);
  await withoutWorkflowCommands(options.format, () => printRun(run, options.format));
}
