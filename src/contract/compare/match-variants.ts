// Decides which alternative of an old union became which of the new one. Order and names may both have changed.
import { getOrCreate, groupBy, isRecord, itemsOf } from '../../support/collections.js';
import { fingerprint } from '../../support/hash.js';
import { pairUp, type Pairing } from '../pairing.js';
import { typeName, type Schema, type Variant } from '../schema/model.js';

/** How far below two variants is looked to call them alike. Once paired, they are compared to any depth. */
const LIKENESS_DEPTH = 6;

const knownTags = new WeakMap<Variant, string[]>();
const likenesses = new WeakMap<Variant, string[]>();

export function matchVariants(before: readonly Variant[], after: readonly Variant[]): Pairing<Variant> {
  // By far the commonest case, and worth its own way out.
  if (before.length === after.length && before.length <= 2 && before[0]?.type !== before[1]?.type) {
    const pairs = before.map((old, index): [Variant, Variant] => [old, after[index] as Variant]);
    if (pairs.every(([old, now]) => old.type === now.type)) return { pairs, onlyLeft: [], onlyRight: [] };
  }
  /** Keys only the variants that it tells from all others of their side. */
  const telling = (keyOf: (variant: Variant) => string): ((variant: Variant) => string[]) => {
    let sides: Map<string, Variant[]>[] | undefined;
    return (variant) => {
      const key = keyOf(variant);
      sides ??= [before, after].map((side) => groupBy(side, keyOf));
      return key !== '' && sides.every((side) => side.get(key)?.length === 1) ? [key] : [];
    };
  };
  const outlines = [before, after].map((side) => new Set(side.map(outlineOf)));
  const likenessKeys = (variant: Variant): string[] =>
    outlines.every((side) => side.has(outlineOf(variant))) ? [likeness(variant, LIKENESS_DEPTH)] : [];
  // The cheap ways first: likeness normalises all that lies below a variant.
  const sure = pairUp(before, after, [
    // Two objects with different tags, too: the tag's change says more than one going and another coming.
    telling(({ type }) => type),
    telling((variant) => tagsOf(variant).join()),
    telling(({ selector }) => selector?.values.join() ?? ''),
    telling(outlineOf),
    (variant) => likenessKeys(variant).map((key) => `${nameOf(variant)} ${key}`),
    likenessKeys,
    (variant) => (nameOf(variant) ? [`${variant.type} ${nameOf(variant)} ${tagsOf(variant).join()}`] : []),
    (variant) => (tagsOf(variant).length > 0 ? [tagsOf(variant).join()] : []),
    (variant) => (nameOf(variant) ? [`${variant.type} ${nameOf(variant)}`] : []),
  ]);

  const [left, right] = [new Set(sure.onlyLeft), new Set(sure.onlyRight)];
  const candidates = sure.onlyLeft
    .flatMap((old) => sure.onlyRight.map((now) => ({ old, now, score: similarity(old, now) })))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  for (const { old, now } of candidates) {
    if (left.has(old) && right.delete(now) && left.delete(old)) sure.pairs.push([old, now]);
  }
  return { pairs: sure.pairs, onlyLeft: [...left], onlyRight: [...right] };
}

/** Variants that differ in this cannot be alike. */
function outlineOf(variant: Variant): string {
  return [variant.type, ...[...(variant.object?.properties.keys() ?? [])].sort(), ...tagsOf(variant)].join();
}

/** The name of a variant that is a named schema of its own. */
export function nameOf({ label, union }: Variant): string | undefined {
  return label.path === '' && label !== union ? label.owner : undefined;
}

/** Its properties that have one possible value, as `kind="cat"`. */
export function tagsOf(variant: Variant): string[] {
  const tagIn = ([name, schema]: [string, Schema]): string[] => {
    const variants = schema.written.some(mayListValues) ? schema.variants : [];
    const values = variants.length === 1 ? variants[0]?.values : undefined;
    return values?.size === 1 ? [`${name}=${[...values].join()}`] : [];
  };
  return getOrCreate(knownTags, variant, () => [...(variant.object?.properties ?? [])].flatMap(tagIn).sort());
}

/** Spares normalising each plain property of each alternative. */
function mayListValues(node: unknown): boolean {
  if (!isRecord(node)) return false;
  const isOnlyChoice = [node.oneOf, node.anyOf].some((members) => itemsOf(members).length === 1);
  return isOnlyChoice || ['const', 'enum', '$ref', 'allOf'].some((keyword) => keyword in node);
}

/** From 0, for variants that cannot be versions of one another, to 1. */
function similarity(a: Variant, b: Variant): number {
  if (a.type !== b.type || haveOtherTags(a, b)) return 0;
  const [ours, theirs] = [traitsOf(a), traitsOf(b)];
  const shared = ours.filter((trait) => theirs.includes(trait)).length;
  const floor = a.object && ours.length > 0 && theirs.length > 0 ? 0 : 0.01;
  return Math.max(floor, shared / (ours.length + theirs.length - shared || 1));
}

function haveOtherTags(a: Variant, b: Variant): boolean {
  const theirs = tagsOf(b);
  const nameIn = (tag: string): string => tag.slice(0, tag.indexOf('='));
  return tagsOf(a).some((tag) => theirs.some((other) => other !== tag && nameIn(other) === nameIn(tag)));
}

function traitsOf(variant: Variant): string[] {
  const { object, array, values, limits, constraints } = variant;
  if (object) return [...object.properties.keys(), ...[...object.required].map((name) => `${name}!`)];
  if (array) return array.items.variants.map(typeName);
  return [...(values ?? []), ...limits.keys(), ...constraints.map(({ keyword, value }) => keyword + value)];
}

/** Equal for variants that allow the same values, down to `depth`. */
function likeness(variant: Variant, depth: number): string {
  if (depth === 0) return variant.type;
  const { object, array, values = [], limits, constraints } = variant;
  const inner = ({ variants }: Schema): string[] => variants.map((child) => likeness(child, depth - 1)).sort();
  const sorted = (items: Iterable<unknown>): string[] => [...items].map((item) => JSON.stringify(item)).sort();
  const describe = (): unknown[] => [
    [typeName(variant), sorted(values), sorted(limits), sorted(constraints)],
    object && sorted([...object.properties, ...object.patterns].map(([name, child]) => [name, inner(child)])),
    object && [sorted(object.required), inner(object.others)],
    array && [...array.prefix, array.items].map(inner),
  ];
  return (getOrCreate(likenesses, variant, () => [])[depth] ??= fingerprint(JSON.stringify(describe())));
}
