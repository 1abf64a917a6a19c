import { UsageError } from '../../support/errors.js';
import { checkFrom, type VerbCall } from '../call.js';
import { CHECK_FLAGS, timeline } from '../../grammar/flags.js';
import { isContainer, jsonOrText, testValue, type Mismatch } from '../../grammar/operators.js';
import type { VerbOutcome } from '../outcome.js';
import { judgeTimeline, kindReader } from '../timeline.js';

const TIMELINE_FLAGS = timeline().map(({ name }) => name);
const ASSERTIONS = [...CHECK_FLAGS, 'field', 'capture', ...TIMELINE_FLAGS.filter((name) => name.startsWith('expect-'))];

export async function assert(call: VerbCall): Promise<VerbOutcome> {
  const input = await call.jsonInput();
  if (call.words.length === 0 && !call.has(...ASSERTIONS)) {
    throw new UsageError('assert has nothing to assert', 'give ACTUAL OP [EXPECTED], or JSON and --check');
  }
  if (!input && call.has(...ASSERTIONS)) {
    throw new UsageError('assert has no JSON to look at', 'give it with --json, --json-file or --stdin');
  }
  const failures = call.words.length > 0 ? compare(call.words) : [];
  if (!input) return { result: {}, failures };

  const documents = parseDocuments(input.toString());
  const subject = documents.length === 1 ? documents[0] : documents;
  if (!call.has(...TIMELINE_FLAGS)) return { result: {}, subject, failures };

  const kindOf = kindReader(call);
  if (!Array.isArray(subject) && kindOf(subject) === undefined) {
    throw new UsageError('the input is not a list of events', 'pick the list out first, as with --field frames');
  }
  const events = [subject].flat().map((data) => ({ kind: kindOf(data), data }));
  const judged = judgeTimeline(call, events);
  return { result: judged.summary, subject, failures: [...failures, ...judged.failures] };
}

/** To the shell, an empty word is the missing value, and a list is its JSON. */
function compare(words: string[]): Mismatch[] {
  const { field: text, ...check } = checkFrom(words);
  const parsed = jsonOrText(text);
  const asksPresence = check.operator === 'exists' || check.operator === 'missing';
  const asksLength = check.operator.startsWith('len-') && (parsed === null || isContainer(parsed));
  const actual = asksPresence && (text === '' || parsed === null) ? undefined : asksLength ? parsed : text;
  return [testValue(actual, { ...check, field: 'value' }) ?? []].flat();
}

/** One JSON document, or one on each line. */
function parseDocuments(text: string): unknown[] {
  const whole = jsonOrText(text);
  if (whole !== text) return [whole];
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  // Over nothing, `missing` and `--expect-none` would hold, and hide that the command before this one failed.
  if (lines.length === 0) throw new UsageError('the input of assert is empty', 'write [] for a list with no events');
  const documents = lines.map(jsonOrText);
  if (documents.some((document, index) => document === lines[index])) {
    throw new UsageError('the input of assert is neither JSON nor one JSON value on each line');
  }
  return documents;
}
