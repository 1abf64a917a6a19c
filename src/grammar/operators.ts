import { isRecord } from '../support/collections.js';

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
  (accept: (actual: number, expected: number) => boolean) =>
  (actual: unknown, expected: string): boolean =>
    accept(numberOf(actual), numberOf(expected));

const OPERATORS = {
  eq: equals,
  ne: (actual: unknown, expected: string) => !equals(actual, expected),
  lt: ordered((a, b) => a < b),
  le: ordered((a, b) => a <= b),
  gt: ordered((a, b) => a > b),
  ge: ordered((a, b) => a >= b),
  contains,
  'not-contains': (actual: unknown, expected: string) => !contains(actual, expected),
  matches: (actual: unknown, expected: string) => actual != null && compilePattern(expected).test(textOf(actual)),
  exists: (actual: unknown) => actual != null,
  missing: (actual: unknown) => actual == null,
  'len-eq': (actual: unknown, expected: string) => lengthOf(actual) === numberOf(expected),
  'len-ge': (actual: unknown, expected: string) => lengthOf(actual) >= numberOf(expected),
};

export type Operator = keyof typeof OPERATORS;
export const OPERATOR_NAMES = Object.keys(OPERATORS) as Operator[];

export function isOperator(word: string): word is Operator {
  return Object.hasOwn(OPERATORS, word);
}

export function takesValue(operator: Operator): boolean {
  return operator !== 'exists' && operator !== 'missing';
}

export function holds(actual: unknown, operator: Operator, expected = ''): boolean {
  return OPERATORS[operator](actual, expected);
}

/** The value at dot-separated keys and indexes (`items.-1.id`); `.` is the whole. A key may itself hold dots. */
export function fieldAt(value: unknown, path: string): unknown {
  if (path === '.' || path === '') return value;
  const parts = path.split('.');
  for (let taken = 1; taken <= parts.length; taken++) {
    const child = childOf(value, parts.slice(0, taken).join('.'));
    const found = child === undefined ? undefined : fieldAt(child, parts.slice(taken).join('.'));
    if (found !== undefined) return found;
  }
  return path.startsWith('.') ? fieldAt(value, path.slice(1)) : undefined;
}

export function testCheck(subject: unknown, check: Check): Mismatch | undefined {
  return testValue(fieldAt(subject, check.field), check);
}

/** Like `testCheck`, for a value that is already picked out. */
export function testValue(actual: unknown, { field, operator, value }: Check): Mismatch | undefined {
  if (holds(actual, operator, value)) return undefined;
  const shown = actual === undefined ? 'nothing' : JSON.stringify(actual);
  const remark = actual === null && value === 'null' ? ', which only `missing` matches' : '';
  const length = operator.startsWith('len-') ? lengthOf(actual) : NaN;
  return {
    check: field,
    expected: value === undefined ? operator : `${operator} ${value === '' ? '""' : value}`,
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
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** The JSON value in `text`, or the text itself. An integer too long for a number stays exact, as text. */
export function jsonOrText(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return /\d{16}/.test(text) ? JSON.parse(text.replace(STRING_OR_NUMBER, quoteIfInexact)) : value;
  } catch {
    return text;
  }
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const INTEGER = /^-?\d+$/;

function quoteIfInexact(token: string): string {
  return INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

/** NaN for anything but a number or its decimal text. */
export function numberOf(value: unknown): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(value) ? Number(value) : NaN;
}

function childOf(value: unknown, key: string): unknown {
  if (Array.isArray(value)) return INTEGER.test(key) ? value.at(Number(key)) : undefined;
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** Text is compared as text, so that version "1.10" is not "1.1". */
function equals(actual: unknown, expected: string): boolean {
  if (actual == null) return false;
  if (typeof actual === 'number') return actual === numberOf(expected);
  return typeof actual === 'object' ? sameJson(actual, jsonOrText(expected)) : textOf(actual) === expected;
}

function sameJson(a: unknown, b: unknown): boolean {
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
  return actual.some((item) => equals(item, expected) || (typeof item === 'object' && contains(item, expected)));
}

function lengthOf(value: unknown): number {
  if (typeof value === 'string') return [...value].length;
  return typeof value === 'object' && value !== null ? Object.keys(value).length : NaN;
}
