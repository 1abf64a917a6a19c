import { mergeRuns } from '../../replay/merge.js';
import { parseRunResult, readHistory, readLatestRun } from '../../replay/results.js';
import { storeRun } from '../../replay/store.js';
import { openWorkspace } from '../../workspace/workspace.js';
import { renderHistory } from '../../report/run.js';
import { UsageError } from '../../support/errors.js';
import { readNamed } from '../named-files.js';
import { print, printJson, style } from '../output.js';
import { printRun, withoutWorkflowCommands, type RunFormat } from '../run-output.js';

export interface ResultsOptions {
  C?: string;
  format: RunFormat;
}

const rootOf = async ({ C }: ResultsOptions): Promise<string> => (await openWorkspace({ cwd: C })).root;
const nothingYet = (): UsageError => new UsageError('nothing has been replayed here yet', 'run `featuremap run`');

export async function show(options: ResultsOptions): Promise<void> {
  const run = readLatestRun(await rootOf(options));
  if (!run) throw nothingYet();
  await withoutWorkflowCommands(options.format, () => printRun(run, options.format));
}

export async function history(options: ResultsOptions): Promise<void> {
  const runs = readHistory(await rootOf(options));
  if (runs.length === 0) throw nothingYet();
  if (options.format === 'json') printJson(true, { runs });
  else print(renderHistory(runs, style));
}

export async function merge(files: string[], options: ResultsOptions): Promise<void> {
  const run = mergeRuns(files.map((file) => parseRunResult(file, readNamed(file, options))));
  storeRun(await rootOf(options), run);
  await withoutWorkflowCommands(options.format, () => printRun(run, options.format));
}
