import { getOrCreate, unique } from '../../support/collections.js';
import { UsageError } from '../../support/errors.js';
import { sameLabel, typeName, type SchemaLabel, type ObjectShape, type Schema, type Variant } from '../schema/model.js';
import { breaks, presenceDifferences, type Difference, type Direction, type ComparedMember } from './change.js';
import { matchVariants, nameOf, tagsOf } from './match-variants.js';
import { isUnchanged } from './unchanged.js';
import { describeChange, valueDifferences, type ValueDifference } from './values.js';

export interface SchemaDifference extends Difference {
  label: SchemaLabel;
}

/** What comparing one pair finds at its own level, and the pairs below it. */
interface Step {
  differences: SchemaDifference[];
  below: Pair[];
}

interface Pair {
  before: Schema;
  after: Schema;
  step?: Step;
}

export const MAX_PAIRS = 500_000;

/**
 * Compares schemas in one direction. Each pair of schemas is looked at once, and remembers the pairs below it;
 * the differences of a body are those of every pair that can be reached from it. So cycles need no care of their own.
 */
export class SchemaComparison {
  private readonly pairs = new Map<Schema, Map<Schema, Pair>>();
  private size = 0;

  constructor(private readonly direction: Direction) {}

  differences(before: Schema, after: Schema): SchemaDifference[] {
    return this.reachedFrom({ differences: [], below: [this.pairOf(before, after)] });
  }

  private reachedFrom(start: Step): SchemaDifference[] {
    const found = [...start.differences];
    const reached = new Set(start.below);
    for (const pair of reached) {
      if (!pair.step) this.compareSchemas(pair.before, pair.after, (pair.step = { differences: [], below: [] }));
      found.push(...pair.step.differences);
      for (const next of pair.step.below) reached.add(next);
    }
    return found;
  }

  private pairOf(before: Schema, after: Schema): Pair {
    const partners = getOrCreate(this.pairs, before, () => new Map<Schema, Pair>());
    return getOrCreate(partners, after, () => {
      if (++this.size > MAX_PAIRS)
        throw new UsageError(`the documents need more than the limit of ${MAX_PAIRS} schema comparisons`);
      return { before, after };
    });
  }

  private compareSchemas(before: Schema, after: Schema, step: Step): void {
    if (isUnchanged(before, after)) return;
    const { pairs, onlyLeft, onlyRight } = matchVariants(before.variants, after.variants);
    for (const [old, now] of pairs) {
      if (this.isCoveredByAnother(old, now, before, after)) {
        onlyLeft.push(old);
        onlyRight.push(now);
      } else this.compareVariants(old, now, step);
    }
    const lost = onlyLeft.filter((old) => !after.variants.some((now) => this.isCovered(old, now, 'request')));
    const gained = onlyRight.filter((now) => !before.variants.some((old) => this.isCovered(old, now, 'response')));
    const isAny = [before, after].some(({ variants }) => variants[0]?.type === 'any');
    const effect = { narrows: lost.length > 0, widens: gained.length > 0 };
    if (isAny && (effect.narrows || effect.widens)) {
      this.add(step, placeOf([...onlyLeft, ...onlyRight], after), {
        ...retyping(before.variants, after.variants),
        ...effect,
      });
    } else this.compareAlternatives(lost, gained, before, after, step);

    this.compareExclusion(before, after, step);

    const [from, to] = [before.annotations.default, after.annotations.default];
    if (from !== to && this.direction === 'request') {
      this.add(step, after.label, { kind: 'default-changed', text: describeChange('default', from, to) });
    }
  }

  /** A `oneOf` refuses a value that meets two of its members, where `anyOf` or a single schema took it. */
  private compareExclusion(before: Schema, after: Schema, step: Step): void {
    // A discriminator that comes or goes changes no value.
    if ([before, after].some(({ variants }) => variants.some(({ selector }) => selector))) return;
    const refusesMore = (strict: Schema, lax: Schema): boolean => {
      const names = lax.variants.flatMap(({ object }) => [...(object?.properties.keys() ?? [])]);
      return (
        strict.overlaps.some((needed) => needed.every((name) => names.includes(name))) && lax.overlaps.length === 0
      );
    };
    const label = after.variants[0]?.union ?? after.label;
    if (refusesMore(after, before))
      this.add(step, label, {
        kind: 'constraint-added',
        text: 'now refuses a value that meets several of its alternatives',
        narrows: true,
      });
    else if (refusesMore(before, after) && after.variants.length >= before.variants.length)
      this.add(step, label, {
        kind: 'constraint-removed',
        text: 'now allows a value that meets several of its alternatives',
        widens: true,
      });
  }

  /** Reports the variants that only one side allows. */
  private compareAlternatives(lost: Variant[], gained: Variant[], before: Schema, after: Schema, step: Step): void {
    const isNull = ({ type }: Variant): boolean => type === 'null';
    const homeOf = (variant: Variant): SchemaLabel => variant.union ?? (isNull(variant) ? variant.label : after.label);
    for (const variant of lost.filter(isNull)) {
      this.add(step, homeOf(variant), { kind: 'nullable-removed', text: 'can no longer be null', narrows: true });
    }
    for (const variant of gained.filter(isNull)) {
      this.add(step, homeOf(variant), { kind: 'nullable-added', text: 'can now be null', widens: true });
    }

    const [from, to, old, now] = [lost, gained, before.variants, after.variants].map((list) =>
      list.filter((variant) => !isNull(variant)),
    ) as [Variant[], Variant[], Variant[], Variant[]];
    const isReplaced = from.length + to.length > 0 && from.length === old.length && to.length === now.length;
    if (isReplaced) {
      this.add(step, placeOf([...from, ...to], after), {
        ...retyping(from, to),
        narrows: from.length > 0,
        widens: to.length > 0,
      });
      return;
    }
    for (const variant of from) {
      this.add(step, homeOf(variant), {
        kind: 'variant-removed',
        text: `can no longer be ${describe(variant)}`,
        narrows: true,
      });
    }
    for (const variant of to) {
      this.add(step, homeOf(variant), {
        kind: 'variant-added',
        text: `can now also be ${describe(variant)}`,
        widens: true,
      });
    }
  }

  /** A variant may be safe with another member of the union, though not with the one that it most resembles. */
  private isCoveredByAnother(old: Variant, now: Variant, before: Schema, after: Schema): boolean {
    const { direction } = this;
    const others = (direction === 'request' ? after : before).variants.filter(
      (other) => other.type === old.type && other !== old && other !== now,
    );
    if (others.length === 0 || (tagsOf(old).length > 0 && tagsOf(old).join() === tagsOf(now).join())) return false;
    const covers = (other: Variant): boolean =>
      direction === 'request' ? this.isCovered(old, other, direction) : this.isCovered(other, now, direction);
    return others.some(covers) && !this.isCovered(old, now, direction);
  }

  /**
   * Whether a variant with no partner is allowed anyway by one of the other side: for `request`, the old one by the
   * new one. Only a comparison in that direction can tell, and only there can the answer make a change breaking.
   */
  private isCovered(old: Variant, now: Variant, direction: Direction): boolean {
    const [part, whole] = direction === 'request' ? [old, now] : [now, old];
    if (whole.type === 'any') return true;
    if (whole.type !== part.type || direction !== this.direction) return false;
    // An open object accepts any other object's properties, but it does not stand for them.
    const known = whole.object?.properties;
    if (known?.size && ![...(part.object?.properties.keys() ?? [])].every((name) => known.has(name))) return false;
    const trial: Step = { differences: [], below: [] };
    this.compareVariants(old, now, trial);
    const isSafe = (differences: readonly Difference[]): boolean => !differences.some(({ breaking }) => breaking);
    return isSafe(trial.differences) && isSafe(this.reachedFrom(trial));
  }

  private compareVariants(before: Variant, after: Variant, step: Step): void {
    for (const difference of valueDifferences(before, after)) this.add(step, after.label, difference);
    if (before.object && after.object) this.compareObjects(before.object, after.object, after.label, step);
    if (!before.array || !after.array) return;
    const [old, now] = [before.array, after.array];
    for (let index = 0; index <= Math.max(old.prefix.length, now.prefix.length); index++) {
      step.below.push(this.pairOf(old.prefix[index] ?? old.items, now.prefix[index] ?? now.items));
    }
  }

  private compareObjects(before: ObjectShape, after: ObjectShape, label: SchemaLabel, step: Step): void {
    const [wasClosed, isClosed] = [before.others.variants.length === 0, after.others.variants.length === 0];
    for (const name of unique([...before.properties.keys(), ...after.properties.keys()])) {
      const [was, is] = [before.properties.get(name), after.properties.get(name)];
      if (was && is && before.required.has(name) === after.required.has(name) && isUnchanged(was, is)) continue;
      const [old, now] = [this.propertyOf(before, name), this.propertyOf(after, name)];
      const home = (now ?? old)?.schema.label;
      if (!home) continue;
      const isRefused = this.direction === 'request' && isClosed && !after.properties.has(name);
      for (const difference of presenceDifferences('property', old, now, this.direction)) {
        step.differences.push({ ...difference, breaking: difference.breaking || isRefused, label: home });
      }
      if (old && now) step.below.push(this.pairOf(old.schema, now.schema));
      else if (now && !was && isMap(before)) step.below.push(this.pairOf(before.others, now.schema));
      else if (old && !is && isMap(after)) step.below.push(this.pairOf(old.schema, after.others));
    }
    for (const pattern of unique([...before.patterns.keys(), ...after.patterns.keys()])) {
      step.below.push(
        this.pairOf(before.patterns.get(pattern) ?? before.others, after.patterns.get(pattern) ?? after.others),
      );
    }

    if (wasClosed === isClosed) step.below.push(this.pairOf(before.others, after.others));
    else if (isClosed)
      this.add(step, label, {
        kind: 'additional-properties-forbidden',
        text: 'no longer allows other properties',
        narrows: true,
      });
    // Not a widening that breaks: clients are expected to skip properties that they do not know.
    else this.add(step, label, { kind: 'additional-properties-allowed', text: 'now allows other properties' });
  }

  /** Undefined too for a property that does not travel in this direction. */
  private propertyOf(
    { properties, required }: ObjectShape,
    name: string,
  ): (ComparedMember & { schema: Schema }) | undefined {
    const schema = properties.get(name);
    if (!schema || schema.annotations[this.direction === 'request' ? 'readOnly' : 'writeOnly']) return undefined;
    return { schema, required: required.has(name), deprecated: schema.annotations.deprecated };
  }

  private add(step: Step, label: SchemaLabel, { kind, text, ...effect }: ValueDifference): void {
    step.differences.push({ kind, text, label, breaking: breaks(effect, this.direction) });
  }
}

/** Whether the object says what its unnamed properties hold, so that one which gains or loses a name may change. */
function isMap({ others, patterns }: ObjectShape): boolean {
  return patterns.size === 0 && others.variants.length > 0 && others.variants[0]?.type !== 'any';
}

/** A named schema whose type changed, and not each place that refers to it. */
function placeOf(variants: readonly Variant[], schema: Schema): SchemaLabel {
  const [first] = variants;
  return first && variants.every(({ label }) => sameLabel(label, first.label)) ? first.label : schema.label;
}

function retyping(before: readonly Variant[], after: readonly Variant[]): ValueDifference {
  const list = (variants: readonly Variant[], name: (variant: Variant) => string): string =>
    unique(variants.map(name)).join(' or ') || 'nothing';
  const name = list(before, typeName) === list(after, typeName) ? describe : typeName;
  return { kind: 'type-changed', text: `type changed from ${list(before, name)} to ${list(after, name)}` };
}

function describe(variant: Variant): string {
  const traits =
    tagsOf(variant).length > 0 ? tagsOf(variant) : [...(variant.object?.properties.keys() ?? [])].slice(0, 3);
  return nameOf(variant) ?? (traits.length > 0 ? `an object with ${traits.join(', ')}` : typeName(variant));
}
