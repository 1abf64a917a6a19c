import { isJsonPath } from '../../grammar/json-path.js';
import { UNKNOWN_PART } from '../../routes/match.js';
import { unique } from '../../support/collections.js';
import { nearest } from '../../support/suggest.js';
import type { Schema, Variant } from '../schema/model.js';

/** A field that no answer can have. */
export interface AbsentField {
  /** The whole path, with its first wrong key mended. */
  suggestion?: string;
  /** The keys that there are in its place. */
  known: string[];
}

/** Follows a field such as `items.0.id` through the schemas. Undefined when it may exist. */
export function absentField(path: string, schemas: readonly Schema[]): AbsentField | undefined {
  if (isJsonPath(path)) return undefined;
  const keys = path.split('.').filter((key) => key !== '');
  let variants = variantsOf(schemas);
  for (const [index, key] of keys.entries()) {
    const names = unique(variants.flatMap(({ object }) => [...(object?.properties.keys() ?? [])]));
    const isDottedKey = names.some((name) => name.startsWith(`${key}.`));
    if (key.includes(UNKNOWN_PART) || isDottedKey || variants.some((variant) => mayHoldUnlisted(variant, key)))
      return undefined;
    const children = variants.flatMap((variant) => childrenAt(variant, key));
    if (children.length === 0) {
      const meant = nearest(key, names);
      return { suggestion: meant && keys.with(index, meant).join('.'), known: names };
    }
    variants = variantsOf(children);
  }
  return undefined;
}

function variantsOf(schemas: readonly Schema[]): Variant[] {
  return unique(schemas.flatMap(({ variants }) => variants));
}

function mayHoldUnlisted({ type, object }: Variant, key: string): boolean {
  return type === 'any' || (type === 'object' && (!object || (object.open && !object.properties.has(key))));
}

function childrenAt({ object, array }: Variant, key: string): Schema[] {
  if (array) return /^-?\d+$/.test(key) ? [...array.prefix, array.items] : [];
  const property = object?.properties.get(key);
  return property ? [property] : [];
}
