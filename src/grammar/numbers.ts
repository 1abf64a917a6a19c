import { library } from '../support/libraries.js';

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** Any number with fewer digits, and a shorter exponent, survives as a double. */
const MAY_BE_INEXACT = /(?:^|[\s,:[])-?(?:[\d.]{16}|[\d.]+e[+-]?\d{3})/i;

/** A JSON number that a double cannot hold, such as a 64-bit id. It has no keys, so that no path leads into it. */
export class ExactNumber {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }

  /** An integer is printed as text, which no reader of the JSON rounds. */
  toJSON(): string | number {
    return /^-?\d+$/.test(this.#text) ? this.#text : Number(this.#text);
  }
}

export function exactNumber(text: string): number | ExactNumber {
  const survives = !MAY_BE_INEXACT.test(text) || library('lossless-json').isSafeNumber(text);
  return survives ? Number(text) : new ExactNumber(text);
}

/** Like `JSON.parse`, but no number is rounded. */
export function parseExactJson(text: string): unknown {
  if (!MAY_BE_INEXACT.test(text)) return JSON.parse(text);
  return library('lossless-json').parse(text, null, {
    parseNumber: exactNumber,
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

export function isNumber(value: unknown): value is number | ExactNumber {
  return typeof value === 'number' || value instanceof ExactNumber;
}

/** A number, or its decimal text. */
export function isNumeric(value: unknown): boolean {
  return isNumber(value) || (typeof value === 'string' && DECIMAL.test(value));
}

/** Negative, zero or positive as `a` is below, at or above `b`. NaN unless both are numeric. */
export function compareNumbers(a: unknown, b: unknown): number {
  if (!isNumeric(a) || !isNumeric(b)) return NaN;
  const [left, right] = [String(a), String(b)];
  if (left === right) return 0;
  // Rounding keeps the order, so only a tie needs every digit.
  if (Number(left) !== Number(right)) return Number(left) - Number(right);
  const plain = (text: string): string => text.replace(/^\+/, '').replace(/^(-?)\./, '$10.');
  return library('lossless-json').compareNumber(plain(left), plain(right));
}
