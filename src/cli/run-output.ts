import { randomUUID } from 'node:crypto';
import type { RunResult } from '../replay/results.js';
import { renderJunit } from '../report/junit.js';
import { renderRun } from '../report/run.js';
import { print, printJson, style } from './output.js';

export const RUN_FORMATS = ['text', 'json', 'junit'];
export type RunFormat = 'text' | 'json' | 'junit';

/** Prints a result, and sets the exit code that it stands for. */
export function printRun(run: RunResult, format: RunFormat): void {
  if (format === 'json') printJson(run.ok, run);
  else print(format === 'junit' ? renderJunit(run) : renderRun(run, style));
  process.exitCode = run.errors.length > 0 ? 3 : run.ok ? 0 : 1;
}

/** GitHub Actions obeys lines such as `::add-mask::` in a step's output, and recipes' output is echoed there. */
export async function withoutWorkflowCommands<T>(format: RunFormat, echo: () => T | Promise<T>): Promise<T> {
  if (process.env.GITHUB_ACTIONS !== 'true') return echo();
  // It reads the two streams in no fixed order, so each gets the fence, unless stdout is a document.
  const streams = format === 'text' ? [process.stderr, process.stdout] : [process.stderr];
  const token = randomUUID();
  for (const stream of streams) stream.write(`::stop-commands::${token}\n`);
  try {
    return await echo();
  } finally {
    for (const stream of streams) stream.write(`::${token}::\n`);
  }
}
