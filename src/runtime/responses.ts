// Whole, unredacted responses, which `api` leaves in the run's private folder while a replay validates them.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SeenResponse } from '../contract/responses.js';
import { appendRecord, readRecords, type Run } from './run.js';

export function startKeepingResponses(run: Run): void {
  writeFileSync(responsesFile(run), '', { mode: 0o600 });
}

/** A server that a recipe attached is somebody else's, and the document is not about it. */
export function keepResponse(run: Run, response: SeenResponse): void {
  if (!run.attached && existsSync(responsesFile(run))) appendRecord(responsesFile(run), response);
}

export function takeResponses(run: Run): SeenResponse[] {
  const responses = readRecords<SeenResponse>(responsesFile(run));
  rmSync(responsesFile(run), { force: true });
  return responses;
}

function responsesFile({ top }: Run): string {
  return join(top, 'responses.jsonl');
}
