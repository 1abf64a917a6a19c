import { getOrCreate } from '../../support/collections.js';
import { isReference, type ApiDocument, type Node } from '../document.js';
import { isDiscriminatedBase } from '../schema/discriminators.js';
import type { Schema } from '../schema/model.js';

/** Past this, the full comparison decides. */
const MAX_DEPTH = 100;

const verdicts = new WeakMap<object, WeakMap<object, boolean>>();

/**
 * Whether two schemas are written alike, and so is all that they refer to. Most of a new version is, and finding that
 * out costs a small part of normalising it. False decides nothing, and is also the answer for a cycle.
 */
export function isUnchanged(before: Schema, after: Schema): boolean {
  const documents = [before.document, after.document] as const;
  return (
    before.document.isVersion30 === after.document.isVersion30 && isAlike(before.written, after.written, documents, 0)
  );
}

function isAlike(a: unknown, b: unknown, documents: readonly [ApiDocument, ApiDocument], depth: number): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  const known = getOrCreate(verdicts, a, () => new WeakMap<object, boolean>());
  const verdict = known.get(b);
  if (verdict !== undefined || depth > MAX_DEPTH) return verdict === true;
  known.set(b, false);

  const [keys, otherKeys] = [Object.keys(a), Object.keys(b)];
  const targetOf = (document: ApiDocument, holder: object): unknown => document.tryTarget(holder as Node)?.value;
  let alike =
    // Its children are written elsewhere.
    !isDiscriminatedBase(a as Node) &&
    Array.isArray(a) === Array.isArray(b) &&
    keys.length === otherKeys.length &&
    keys.every((key) => isAlike((a as Node)[key], (b as Node)[key], documents, depth + 1));
  if (alike && isReference(a)) {
    const target = targetOf(documents[0], a);
    alike = target !== undefined && isAlike(target, targetOf(documents[1], b), documents, depth + 1);
  }
  known.set(b, alike);
  return alike;
}
