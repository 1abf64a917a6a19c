import { compareText, isRecord } from '../../support/collections.js';
import { LIMITS, type JsonType, type Limit, type LimitName, type Variant } from './model.js';

/** Deeper values count as equal. It also ends the cycles that references and YAML aliases can form. */
const MAX_DEPTH = 12;

/** JSON with sorted keys. `view` may replace each value before it is written. */
export function canonical(written: unknown, view = (value: unknown): unknown => value): string {
  const entered = new Set<unknown>();
  const write = (given: unknown, depth: number): string => {
    if (typeof given !== 'object' || given === null) return JSON.stringify(given ?? null);
    if (depth > MAX_DEPTH || entered.has(given)) return '"…"';
    entered.add(given);
    const value = view(given);
    const text = Array.isArray(value)
      ? `[${value.map((item) => write(item, depth + 1)).join(',')}]`
      : `{${Object.entries(value as object)
          .sort(([a], [b]) => compareText(a, b))
          .map(([key, item]) => `${JSON.stringify(key)}:${write(item, depth + 1)}`)
          .join(',')}}`;
    entered.delete(given);
    return text;
  };
  return write(written, 0);
}

export function typeOfValue(value: unknown): JsonType {
  if (value === null || value === undefined) return 'null';
  return Array.isArray(value) ? 'array' : (typeof value as JsonType);
}

/** Positive when `a` allows less than `b`, and zero when they are the same. */
export function compareLimits(name: LimitName, a: Limit | undefined, b: Limit | undefined): number {
  if (!a || !b) return Number(Boolean(a)) - Number(Boolean(b));
  const distance = LIMITS[name].lower ? a.value - b.value : b.value - a.value;
  return distance || Number(a.exclusive) - Number(b.exclusive);
}

/** Goes by type, listed values and limits. Patterns are not run: a document's regular expression may never end. */
export function admits(variant: Variant, value: unknown): boolean {
  if (variant.type === 'any') return true;
  if (variant.type !== typeOfValue(value)) return false;
  if (variant.values) return variant.values.has(canonical(value));
  if (variant.integer && !Number.isInteger(value)) return false;
  const point = { value: sizeOf(value), exclusive: false };
  return [...variant.limits].every(([name, limit]) => compareLimits(name, point, limit) >= 0);
}

function sizeOf(value: unknown): number {
  if (typeof value === 'string' || Array.isArray(value)) return [...value].length;
  return isRecord(value) ? Object.keys(value).length : Number(value);
}

/** The value that `canonical` wrote. */
export function parseValue(text: string): unknown {
  return JSON.parse(text);
}
