// In a URL, a header or an XML body every value is text, so a change of type may change nothing that is sent.
import type { Schema, Variant } from '../schema/model.js';
import { parseValue } from '../schema/values.js';

/** A parameter whose list is `a=1&a=2`, or `1,2`, or has a media type; or a whole body. */
export type TextForm = 'repeated' | 'joined' | 'encoded' | 'document';

/** Whether each text that `part` allows is one of `whole`. `isSafe` says the same of their values. */
export function coversAsText(
  whole: Schema,
  part: Schema,
  form: TextForm,
  isSafe: (whole: Schema, part: Schema) => boolean,
): boolean {
  const coversItems = (outer: Schema, inner: Schema): boolean =>
    isSafe(outer, inner) || inner.variants.every((each) => outer.variants.some((other) => coversScalar(other, each)));
  const covers = (outer: Variant, inner: Variant): boolean => {
    if (form === 'document') return isAnyText(outer);
    if (!outer.array) return coversScalar(outer, inner);
    if (outer.array.prefix.length > 0) return false;
    if (inner.array)
      return outer.limits.size + outer.constraints.length === 0 && coversItems(outer.array.items, inner.array.items);
    // A comma in a joined string would split it.
    const isOneItem = !inner.object && (form === 'repeated' || inner.type !== 'string');
    const takesOne = (outer.limits.get('minItems')?.value ?? 0) <= 1 && outer.limits.get('maxItems')?.value !== 0;
    return isOneItem && takesOne && coversItems(outer.array.items, withoutNull(part));
  };
  return (
    form !== 'encoded' &&
    withoutNull(part).variants.every((inner) => whole.variants.some((outer) => covers(outer, inner)))
  );
}

function withoutNull(schema: Schema): Schema {
  const variants = schema.variants.filter(({ type }) => type !== 'null');
  const { label, document, overlaps, annotations } = schema;
  return variants.length === schema.variants.length
    ? schema
    : { label, document, overlaps, annotations, written: [], variants };
}

function coversScalar(outer: Variant, inner: Variant): boolean {
  if (inner.object || inner.array) return false;
  if (isAnyText(outer)) return true;
  const textsOf = ({ values = new Set() }: Variant): string[] => [...values].map((value) => String(parseValue(value)));
  return inner.values !== undefined && textsOf(inner).every((text) => textsOf(outer).includes(text));
}

function isAnyText({ type, values, known, limits, constraints }: Variant): boolean {
  return type === 'string' && !values && !known && limits.size + constraints.length === 0;
}
