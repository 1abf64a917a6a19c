import { UsageError } from '../support/errors.js';
import { childOf, doubtAbout, itemsAt, valuesAt } from './fields.js';
import { compareNumbers, isNumber, isNumeric, parseExactJson } from './numbers.js';

export { fieldAt } from './fields.js';

/** `FIELD OP [VALUE]`. */
export interface Check {
  field: string;
  operator: Operator;
  value?: string;
}

/** An assertion that did not hold. */
export interface Mismatch {
  /** What was looked at: `status`, a field, a header. */
  check: string;
  expected: string;
  actual: string;
}

const ordered =
  (accept: (order: number) => boolean) =>
  (actual: unknown, expected: string): boolean =>
    accept(compareNumbers(actual, expected));

const OPERATORS = {
  eq: equals,
  ne: differs,
  lt: ordered((order) => order < 0),
  le: ordered((order) => order <= 0),
  gt: ordered((order) => order > 0),
  ge: ordered((order) => order >= 0),
  contains,
  'not-contains': (actual: unknown, expected: string) => !contains(actual, expected),
  matches: (actual: unknown, expected: string) => actual != null && compilePattern(expected).test(textOf(actual)),
  exists: (actual: unknown) => actual != null,
  missing: (actual: unknown) => actual == null,
  'len-eq': (actual: unknown, expected: string) => lengthOf(actual) === Number(expected),
  'len-ge': (actual: unknown, expected: string) => lengthOf(actual) >= Number(expected),
};

export type Operator = keyof typeof OPERATORS;
export const OPERATOR_NAMES = Object.keys(OPERATORS) as Operator[];

export const ORDERINGS: readonly Operator[] = ['lt', 'le', 'gt', 'ge'];

export function isOperator(word: string): word is Operator {
  return Object.hasOwn(OPERATORS, word);
}

export function takesValue(operator: Operator): boolean {
  return operator !== 'exists' && operator !== 'missing';
}

/** Throws where `text` will not do after `operator`. */
export function assertOperand(operator: Operator, text: string): void {
  if (operator === 'matches') compilePattern(text);
  if (operator.startsWith('len-') && !/^\d+$/.test(text))
    throw new UsageError(`${operator} takes a whole number, not "${text}"`);
  if (ORDERINGS.includes(operator) && !isNumeric(text))
    throw new UsageError(`${operator} takes a number, not "${text}"`);
}

export function holds(actual: unknown, operator: Operator, expected = ''): boolean {
  return OPERATORS[operator](actual, expected);
}

export function testCheck(subject: unknown, check: Check): Mismatch | undefined {
  const { field, operator, value = '' } = check;
  const found = valuesAt(subject, field);
  const actual = found.length > 1 ? found : found[0];
  const refuted = (why: string): Mismatch => ({ check: field, expected: expectation(check), actual: why });
  // A list of matches differs from any plain value, even where each of them is that value.
  if (operator === 'ne' && found.length > 1 && found.some((one) => equals(one, value))) return refuted(textOf(found));
  const doubt = found.length === 0 ? (malformedJson(subject) ?? doubtAbout(subject, field)) : undefined;
  return doubt ? refuted(doubt) : testValue(actual, check);
}

/** `--check-some` and `--check-every`. Neither holds over no items. */
export function testItems(subject: unknown, check: Check, quantifier: 'some' | 'every'): Mismatch | undefined {
  const items = itemsAt(subject, check.field);
  const refuted = (actual: string): Mismatch => ({
    check: check.field,
    expected: `${quantifier} item ${expectation(check)}`,
    actual,
  });
  if (!items?.length) return refuted(items ? 'no items' : 'no list');
  const failures = items.map((item) => testValue(item, check));
  if (quantifier === 'some') return failures.includes(undefined) ? undefined : refuted(textOf(items));
  const place = failures.findIndex(Boolean);
  return place === -1 ? undefined : refuted(`${failures[place]?.actual} as item ${place + 1} of ${items.length}`);
}

function malformedJson(subject: unknown): string | undefined {
  return typeof subject === 'string' && /^\s*(\[\s*)?\{\s*"/.test(subject) ? 'text that is not valid JSON' : undefined;
}

function expectation({ operator, value }: Check): string {
  return value === undefined ? operator : `${operator} ${value === '' ? '""' : value}`;
}

/** Like `testCheck`, for a value that is already picked out. */
export function testValue(actual: unknown, check: Check): Mismatch | undefined {
  const { field, operator, value } = check;
  if (holds(actual, operator, value)) return undefined;
  const shown = actual === undefined ? 'nothing' : isNumber(actual) ? String(actual) : JSON.stringify(actual);
  const isAbsent = actual === undefined && operator === 'eq' && value === 'null';
  const remark = isAbsent ? ', which only `missing` matches' : '';
  const length = operator.startsWith('len-') ? lengthOf(actual) : NaN;
  return {
    check: field,
    expected: expectation(check),
    actual: Number.isNaN(length) ? shown + remark : `length ${length}: ${shown}`,
  };
}

/** A JavaScript regular expression, which may open with flags: `(?i)not found`. Throws when it is malformed. */
export function compilePattern(source: string): RegExp {
  const [opening = '', flags = ''] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  return new RegExp(source.slice(opening.length), flags);
}

/** Text as it is, anything else as JSON. */
export function textOf(value: unknown): string {
  return typeof value === 'string' || isNumber(value) ? String(value) : JSON.stringify(value);
}

/** The JSON value in `text`, or the text itself. */
export function jsonOrText(text: string): unknown {
  try {
    return parseExactJson(text);
  } catch {
    return text;
  }
}

/** Text is compared as text, so that version "1.10" is not "1.1". */
function equals(actual: unknown, expected: string): boolean {
  if (actual === undefined) return false;
  if (isNumber(actual)) return compareNumbers(actual, expected) === 0;
  return isContainer(actual) ? sameJson(actual, jsonOrText(expected)) : textOf(actual) === expected;
}

/** `ne null` asks for a value, which a field that is left out has no more than one that is null. */
function differs(actual: unknown, expected: string): boolean {
  return !equals(actual ?? null, expected);
}

function sameJson(a: unknown, b: unknown): boolean {
  if (isNumber(a) || isNumber(b)) return isNumber(a) && isNumber(b) && compareNumbers(a, b) === 0;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  const entries = Object.entries(a);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    entries.length === Object.keys(b).length &&
    entries.every(([key, value]) => sameJson(value, childOf(b, key)))
  );
}

/** A list of plain values holds whole items; anything else is searched as text. */
function contains(actual: unknown, expected: string): boolean {
  if (actual == null) return false;
  if (!Array.isArray(actual)) return textOf(actual).includes(expected);
  return actual.some((item) => equals(item, expected) || (isContainer(item) && contains(item, expected)));
}

function lengthOf(value: unknown): number {
  if (typeof value === 'string') return [...value].length;
  return isContainer(value) ? Object.keys(value).length : NaN;
}

/** A JSON list or object. */
export function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !isNumber(value);
}
