// Whether one value can meet two members of a `oneOf`.
import { unique } from '../../support/collections.js';
import type { Branch } from './expand.js';
import { LIMITS, type ObjectShape, type Schema, type Variant } from './model.js';
import { admits, parseValue } from './values.js';

/** A larger union is taken to be tagged. */
const MAX_BRANCHES = 200;
/** How far below two objects a tag is looked for. */
const MAX_DEPTH = 3;

/** See `Schema.overlaps`. */
export function overlapsAmong(alternatives: readonly { branch: Branch; variants: Variant[] }[]): string[][] {
  const members = alternatives.filter(({ branch }) => branch.memberships);
  if (members.length > MAX_BRANCHES) return [];
  return members.flatMap((one, index) =>
    members
      .slice(index + 1)
      .filter((other) => areRivals(one.branch, other.branch))
      .flatMap((other) => one.variants.flatMap((a) => other.variants.map((b) => [a, b] as const)))
      .filter(([a, b]) => a.type !== 'null' && b.type !== 'null' && overlap(a, b, MAX_DEPTH))
      .map(([a, b]) => requiredByEither(a.object, b.object)),
  );
}

function areRivals(a: Branch, b: Branch): boolean {
  return (a.memberships ?? []).some((ours) =>
    b.memberships?.some(({ among, index }) => among === ours.among && index !== ours.index),
  );
}

function overlap(a: Variant, b: Variant, depth: number): boolean {
  if (a.values) return [...a.values].some((text) => admits(b, parseValue(text))) && b.constraints.length === 0;
  if (b.values) return overlap(b, a, depth);
  if (a.type === 'any' || b.type === 'any') return true;
  if (a.type !== b.type || liesBelow(a, b) || liesBelow(b, a) || haveOtherConstraints(a, b)) return false;
  // Any two lists share the empty one, which nobody means by that.
  if (a.array && b.array) return schemasOverlap(a.array.items, b.array.items, depth - 1);
  if (!a.object || !b.object) return true;
  const [ours, theirs] = [a.object, b.object];
  // A tag tells them apart even where it has a default, and so is not required.
  const isListed = (schema?: Schema): boolean => schema?.variants[0]?.values !== undefined;
  const tags = [...ours.properties].filter(
    ([name, schema]) => theirs.properties.has(name) && isListed(schema) && isListed(theirs.properties.get(name)),
  );
  return [...tags.map(([name]) => name), ...requiredByEither(ours, theirs)].every((name) =>
    schemasOverlap(ours.properties.get(name) ?? ours.others, theirs.properties.get(name) ?? theirs.others, depth - 1),
  );
}

function schemasOverlap(a: Schema, b: Schema, depth: number): boolean {
  return depth < 0 || a.variants.some((ours) => b.variants.some((theirs) => overlap(ours, theirs, depth)));
}

function requiredByEither(a?: ObjectShape, b?: ObjectShape): string[] {
  return unique([...(a?.required ?? []), ...(b?.required ?? [])]);
}

/** All that `a` allows is smaller than all that `b` does. */
function liesBelow(a: Variant, b: Variant): boolean {
  const [, upper] = [...a.limits].find(([name]) => !LIMITS[name].lower) ?? [];
  const [, lower] = [...b.limits].find(([name]) => LIMITS[name].lower) ?? [];
  if (!upper || !lower) return false;
  return upper.value < lower.value || (upper.value === lower.value && (upper.exclusive || lower.exclusive));
}

/** Patterns are never run, and two different ones are mostly there to tell the members apart. */
function haveOtherConstraints({ constraints: ours }: Variant, { constraints: theirs }: Variant): boolean {
  return ours.length > 0 && theirs.length > 0 && JSON.stringify(ours) !== JSON.stringify(theirs);
}
