import { groupBy } from '../../support/collections.js';
import type { Variant } from './model.js';

/** Gives a union one spelling: listed values of a type are joined, and what another variant allows anyway is dropped. */
export function simplify(variants: readonly Variant[]): Variant[] {
  if (variants.length === 1 && !variants[0]?.values) return [...variants];
  const anything = variants.find((variant) => variant.type === 'any' && isUnconstrained(variant));
  if (anything) return [anything];
  return [...groupBy(variants, ({ type }) => type).values()].flatMap((sameType) => {
    const listing = sameType.filter(({ values }) => values);
    const joined = [...sameType.filter(({ values }) => !values), ...joinValues(listing)];
    const widest = joined.filter(isUnconstrained).sort((a, b) => Number(a.integer) - Number(b.integer))[0];
    return widest ? joined.filter((variant) => variant === widest || (widest.integer && !variant.integer)) : joined;
  });
}

function isUnconstrained({ values, limits, constraints, object, array }: Variant): boolean {
  return !values && limits.size === 0 && constraints.length === 0 && !object && !array;
}

function joinValues(listing: readonly Variant[]): Variant[] {
  const [first] = listing;
  if (!first) return [];
  const values = new Set(listing.flatMap((variant) => [...(variant.values ?? [])]));
  const isWholeType = first.type === 'null' || (first.type === 'boolean' && values.size === 2);
  return [
    {
      ...first,
      label: listing.length > 1 ? (first.union ?? first.label) : first.label,
      integer: listing.every(({ integer }) => integer),
      values: isWholeType ? undefined : values,
    },
  ];
}
