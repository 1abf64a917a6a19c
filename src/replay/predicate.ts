import { jsonOrText, testCheck, type Mismatch } from '../grammar/operators.js';
import { parsePredicate } from '../grammar/predicate.js';
import { isRecord } from '../support/collections.js';

const MAX_JSON_STARTS = 50;

/** Why a `# bug:` predicate does not describe what happened, or undefined where it does. */
export function refute(text: string, exitCode: number, printed: unknown): Mismatch | undefined {
  const predicate = parsePredicate(text);
  if (predicate.kind === 'malformed') return { check: 'predicate', expected: 'well-formed', actual: predicate.message };
  if (predicate.kind === 'exit') {
    if (exitCode === predicate.code) return undefined;
    return { check: 'exit', expected: String(predicate.code), actual: String(exitCode) };
  }
  // Otherwise `ne` and `missing` would hold over nothing.
  if (printed === undefined) return { check: 'harness', expected: text, actual: 'no call printed JSON' };
  return predicate.checks.map((check) => testCheck(printed, check)).find(Boolean);
}

/** The JSON object that a program's output ends with, whether on one line or indented. */
export function lastJsonIn(output: string): Record<string, unknown> | undefined {
  const starts = [...output.matchAll(/^\{/gm)].map(({ index }) => index).slice(-MAX_JSON_STARTS);
  for (const start of starts.reverse()) {
    const value = jsonOrText(output.slice(start, output.lastIndexOf('}') + 1));
    if (isRecord(value)) return value;
  }
  return undefined;
}
