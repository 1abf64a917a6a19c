import { jsonOrText } from '../grammar/operators.js';
import { isRecord } from '../support/collections.js';
import type { Exchange } from '../runtime/exchanges.js';
import { tail } from './shell.js';

const MAX_OBJECT_CHARS = 1200;
/** Of a verb's result, these say nothing that the expected and the actual value do not. */
const RESTATED = ['version', 'ok', 'failures', 'error', 'ms'];

/**
 * A failed script's output from the last indented JSON object on, which is the last harness call's, with that object on
 * one line. Where the script ended on a verb, the checks that failed are not said again.
 */
export function closingOutput(output: string, call: Exchange | undefined): string {
  const start = `\n${output}`.lastIndexOf('\n{\n');
  const end = start < 0 ? -1 : output.indexOf('\n}', start);
  if (end < 0) return tail(output);
  const [object, rest] = [output.slice(start, end + 2), output.slice(end + 2)];
  const result = jsonOrText(object);
  if (!call || !isRecord(result) || result.ok !== false) return tail(oneLine(object) + rest);

  const facts = Object.entries(result).filter(([key]) => !RESTATED.includes(key));
  const said = call.failures.map(({ check }) => `failed ${check}: expected `);
  const lines = rest.split('\n').filter((line) => line !== '' && !said.some((opening) => line.startsWith(opening)));
  const shown = facts.length > 0 ? [oneLine(JSON.stringify(Object.fromEntries(facts), null, 1))] : [];
  return tail([...shown, ...lines].join('\n'));
}

function oneLine(object: string): string {
  const line = object.replace(/\n */g, ' ');
  return line.length > MAX_OBJECT_CHARS ? `${line.slice(0, MAX_OBJECT_CHARS)}...` : line;
}
