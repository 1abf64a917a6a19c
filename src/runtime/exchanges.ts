import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Mismatch } from '../grammar/operators.js';
import { appendRecord, readRecords, type Run } from './run.js';

/** Holds how many commands of a recipe have begun, so that a call can say which of them made it. */
export const STEP_VARIABLE = '__fm_steps';
/** Holds the line of that command in the family's file. */
export const LINE_VARIABLE = '__fm_line';

/** One call of a verb, without keys and configured secrets. Pass it through `redactorFor` before it is kept or shown. */
export interface Exchange {
  version: 1;
  /** The words after `featuremap`. */
  args: string[];
  exitCode: number;
  /** Which command of a recipe made it, from 1. */
  step?: number;
  /** That command's line. */
  line?: number;
  /** The identity whose login made it. */
  login?: string;
  /** The login that it needed failed. */
  notMade?: true;
  /** The request that the server answered. A socket's method is `WS`. */
  answered?: { method: string; path: string; status: number };
  /** The verb's JSON object, whatever part of it was printed. */
  output: unknown;
  failures: Mismatch[];
}

export function recordExchange(run: Run, exchange: Exchange): void {
  // `stop` has just removed the folder of a run that was started by hand.
  if (existsSync(run.top)) appendRecord(exchangesFile(run), exchange);
}

/** A place in the record, from which `readExchanges` goes on. */
export function exchangeMark(run: Run): number {
  return statSync(exchangesFile(run), { throwIfNoEntry: false })?.size ?? 0;
}

export function readExchanges(run: Run, mark = 0): Exchange[] {
  return readRecords(exchangesFile(run), mark);
}

export function exchangesFile({ top }: Run): string {
  return join(top, 'exchanges.jsonl');
}
