import { isBad, type RecipeResult, type RunResult } from '../replay/results.js';
import { groupBy } from '../support/collections.js';
import { printable } from '../support/text.js';
import { labelOf } from './run.js';

type Attributes = Record<string, string | number | undefined>;

/** One suite a family. JUnit has no expected failure, so an `xfail` is shown as skipped, as pytest does. */
export function renderJunit(run: RunResult): string {
  if (run.results.length === 0) return renderEmpty(run);
  const suites = [...groupBy(run.results, ({ family }) => family)].map(([family, results]) => {
    const errors = run.errors.filter((error) => error.family === family);
    const duration = results.reduce((sum, result) => sum + result.durationMs, 0);
    return element('testsuite', { name: family, ...totals(results, errors.length), time: seconds(duration) }, [
      ...errors.map(({ message, step }) =>
        element('testcase', { classname: family, name: step === 'after' ? 'Clean-up' : 'Server' }, [
          element('error', { message: message.split('\n')[0] }, message),
        ]),
      ),
      ...results.map(testCase),
    ]);
  });
  const all = { name: 'featuremap', ...totals(run.results, run.errors.length), time: seconds(run.durationMs) };
  return document(all, suites);
}

/** Jenkins fails a build whose report has no test case. */
function renderEmpty({ durationMs }: RunResult): string {
  const all = { name: 'featuremap', tests: 1, failures: 0, errors: 0, skipped: 1, time: seconds(durationMs) };
  const skipped = element('skipped', { message: 'no family was selected' });
  const placeholder = element('testcase', { classname: 'featuremap', name: 'Nothing to replay', time: seconds(0) }, [
    skipped,
  ]);
  return document(all, [element('testsuite', all, [placeholder])]);
}

function document(attributes: Attributes, suites: string[]): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', attributes, suites)}`;
}

function totals(results: readonly RecipeResult[], errors: number): Attributes {
  const failures = results.filter(({ status }) => isBad(status)).length;
  const passes = results.filter(({ status }) => status === 'pass').length;
  return { tests: results.length + errors, failures, errors, skipped: results.length - failures - passes };
}

function testCase(result: RecipeResult): string {
  const { family, file, line, status, verdict, failure, reason } = result;
  const message = [failure?.message, reason].filter(Boolean).join('; ');
  const details = failure && [
    `${failure.file ?? file}:${failure.line}: ${failure.command}`,
    failure.expected !== undefined && `expected: ${failure.expected}`,
    failure.actual !== undefined && `actual: ${failure.actual}`,
    `replay: ${failure.replay}`,
    failure.output,
    failure.serverLog && `server log:\n${failure.serverLog}`,
  ];
  const outcome = isBad(status)
    ? element('failure', { type: verdict ?? status, message }, details?.filter(Boolean).join('\n'))
    : element('skipped', { message: `${status}: ${message}` });
  const attributes = { classname: family, name: labelOf(result), file, line, time: seconds(result.durationMs) };
  return element('testcase', attributes, status === 'pass' ? [] : [outcome]);
}

const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(3);

/** The content is text, or child elements. */
function element(name: string, attributes: Attributes, content: string | string[] = []): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${escape(String(value)).replaceAll('\n', '&#10;')}"`,
  );
  if (content.length === 0) return `<${name}${pairs.join('')}/>`;
  return `<${name}${pairs.join('')}>${typeof content === 'string' ? escape(content) : `\n${content.join('\n')}\n`}</${name}>`;
}

function escape(text: string): string {
  return printable(text)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
