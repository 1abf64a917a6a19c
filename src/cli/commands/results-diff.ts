import { Option, type Command } from 'commander';
import { compareRuns } from '../../replay/compare-runs.js';
import { parseRunResult, type RunResult } from '../../replay/results.js';
import { comparisonJson, comparisonText } from '../../report/upkeep.js';
import { plainCommand, type StaticOptions } from '../define.js';
import { readNamed } from '../named-files.js';
import { print, printJson, style } from '../output.js';

export function define(results: Command): void {
  plainCommand(results, {
    usage: 'diff <a> <b>',
    summary: 'list the recipes whose status differs between two outputs of `run --format json`; exit 1 if any does',
    examples: [
      'featuremap results diff upstream.json port.json',
      'featuremap results diff old.json .featuremap/latest.json',
    ],
  })
    .option('-C <dir>', 'work in this checkout or folder')
    .addOption(new Option('--format <format>', 'how to print the result').choices(['text', 'json']).default('text'))
    .action(diff);
}

function diff(a: string, b: string, options: Pick<StaticOptions, 'C' | 'format'>): void {
  const read = (file: string): RunResult => parseRunResult(file, readNamed(file, options));
  const comparison = compareRuns(read(a), read(b));
  const isSame = comparison.differences.length === 0;
  if (options.format === 'json') printJson(isSame, comparisonJson(comparison));
  else print(comparisonText(comparison, style));
  if (!isSame) process.exitCode = 1;
}
