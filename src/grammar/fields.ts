// A FIELD is dot-separated keys and indexes (`items.-1.id`), or a JSONPath.
import { isRecord } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { compileJsonPath, isJsonPath, matchesOf, valuePerItem } from './json-path.js';

/** What other tools' paths have: `data[0]`, `data.*.id`, `data..id`, `data | length`, `/data/0`. */
const FOREIGN_SYNTAX = /[[\]*|]|\.\.|.\.$|^\//s;

/** The value at a field: undefined for none, and a list for the several matches of a JSONPath. */
export function fieldAt(value: unknown, field: string): unknown {
  const found = valuesAt(value, field);
  return found.length > 1 ? found : found[0];
}

/** Throws for a field that we cannot read, unless the value has keys of just that spelling. */
export function valuesAt(value: unknown, field: string): unknown[] {
  if (isJsonPath(field)) return matchesOf(value, field);
  const found = atKeys(value, field);
  if (found !== undefined) return [found];
  assertReadable(field);
  return [];
}

/** The items that "some" and "every" range over: those of a JSONPath, or of the list at the field. */
export function itemsAt(value: unknown, field: string): unknown[] | undefined {
  const found = (isJsonPath(field) ? valuePerItem(value, field) : undefined) ?? fieldAt(value, field);
  return Array.isArray(found) ? found : undefined;
}

export function assertReadable(field: string): void {
  if (isJsonPath(field)) compileJsonPath(field);
  else if (FOREIGN_SYNTAX.test(field)) {
    throw new UsageError(
      `cannot read the field "${field}"`,
      `write keys and indexes with dots, as in items.0.id, or a JSONPath: '$.items[*].id', '$["odd[key]"]'`,
    );
  }
}

/** Why finding nothing at a dotted field does not show that it is missing. */
export function doubtAbout(value: unknown, field: string): string | undefined {
  if (isJsonPath(field)) return undefined;
  if (field.startsWith('$') && atKeys(value, field.slice(1)) !== undefined)
    return `no key of that name; as a JSONPath it is $.${field.slice(1)}`;
  const keys = field.replace(/^\./, '').split('.');
  for (const [index, key] of keys.entries()) {
    const holder = atKeys(value, keys.slice(0, index).join('.'));
    if (
      Array.isArray(holder) &&
      (key === 'length' || holder.some((item) => isRecord(item) && childOf(item, key) != null))
    )
      return `a list, which has no key ${key}; use an index, len-eq or a JSONPath with [*]`;
  }
  return undefined;
}

export function childOf(value: unknown, key: string): unknown {
  if (Array.isArray(value)) return /^-?\d+$/.test(key) ? value.at(Number(key)) : undefined;
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** `.` is the whole. A key may itself hold dots. */
function atKeys(value: unknown, path: string): unknown {
  if (path === '.' || path === '') return value;
  const parts = path.split('.');
  for (let taken = 1; taken <= parts.length; taken++) {
    const child = childOf(value, parts.slice(0, taken).join('.'));
    const found = child === undefined ? undefined : atKeys(child, parts.slice(taken).join('.'));
    if (found !== undefined) return found;
  }
  return path.startsWith('.') ? atKeys(value, path.slice(1)) : undefined;
}
