import { UNKNOWN_PART } from '../../routes/match.js';
import { isRecord, unique } from '../../support/collections.js';
import { nearest } from '../../support/suggest.js';
import { listSome } from '../compare/change.js';
import { typeName, type ObjectShape, type Schema, type Variant } from '../schema/model.js';
import { admits, canonical, typeOfValue } from '../schema/values.js';

/** What is wrong with a value, in words that follow "the body". */
export interface BodyFault {
  message: string;
  suggestion?: string;
}

/** Deeper than any body that people write by hand. */
const MAX_DEPTH = 8;

/** Checks a `--json` text as far as it is literal. */
export function bodyFaults(text: string, schema: Schema): BodyFault[] {
  // An unknown part outside a string stands for a whole value.
  const tokens = new RegExp(`"[^"\\\\]*(?:\\\\.[^"\\\\]*)*"|[^\\s",:[\\]{}]+`, 'g');
  const json = text.replace(tokens, (token) =>
    token.includes(UNKNOWN_PART) && !token.startsWith('"') ? `"${token}"` : token,
  );
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    return []; // recipe/bad-arguments reports it.
  }
  return faultsOf(value, schema, []);
}

function faultsOf(value: unknown, { variants }: Schema, path: readonly string[]): BodyFault[] {
  const isUnknown = typeof value === 'string' && value.includes(UNKNOWN_PART);
  if (isUnknown || path.length > MAX_DEPTH || variants.length === 0 || variants.some(({ type }) => type === 'any'))
    return [];
  const candidates = variants.filter(({ type }) => type === typeOfValue(value));
  if (candidates.length === 0) {
    return [
      {
        message: `${path.length > 0 ? `gives ${subject(path)}` : 'has'} the type ${typeOfValue(value)}, and the document has ${unique(variants.map(typeName)).join(' or ')}`,
      },
    ];
  }
  // Of a union, the alternative that the value comes closest to.
  return candidates.map((variant) => faultsIn(value, variant, path)).reduce((a, b) => (b.length < a.length ? b : a));
}

function faultsIn(value: unknown, variant: Variant, path: readonly string[]): BodyFault[] {
  if (isRecord(value)) return variant.object ? propertyFaults(value, variant.object, path) : [];
  if (Array.isArray(value)) {
    const { array } = variant;
    return array
      ? value.flatMap((item, index) => faultsOf(item, array.prefix[index] ?? array.items, [...path, `${index}`]))
      : [];
  }
  if (admits(variant, value)) return [];
  const { values, limits } = variant;
  const bounds = [...limits].map(
    ([name, { value: bound, exclusive }]) => `${exclusive ? 'exclusive ' : ''}${name} ${bound}`,
  );
  const allowed = values ? `allows ${listSome([...values])}` : `has ${[typeName(variant), ...bounds].join(', ')}`;
  return [
    {
      message: `sets ${subject(path)} to ${canonical(value)}, and the document ${allowed}`,
      suggestion: values && typeof value === 'string' ? nearest(canonical(value), values) : undefined,
    },
  ];
}

function propertyFaults(
  value: Record<string, unknown>,
  { properties, required, open }: ObjectShape,
  path: readonly string[],
): BodyFault[] {
  const absent = [...properties.keys()].filter((name) => !Object.hasOwn(value, name));
  const faults = Object.entries(value).flatMap(([name, child]): BodyFault[] => {
    const schema = properties.get(name);
    if (schema) return faultsOf(child, schema, [...path, name]);
    if (open || name.includes(UNKNOWN_PART)) return [];
    return [
      {
        message: `has the property ${subject([...path, name])}, which the document does not list`,
        suggestion: nearest(name, absent),
      },
    ];
  });
  if (Object.keys(value).some((name) => name.includes(UNKNOWN_PART))) return faults;
  const lacking = absent.filter((name) => {
    const annotations = properties.get(name)?.annotations;
    const isMisspelt = faults.some(({ suggestion }) => suggestion === name);
    return required.has(name) && !annotations?.readOnly && annotations?.default === undefined && !isMisspelt;
  });
  return [
    ...faults,
    ...lacking.map((name) => ({ message: `lacks the required property ${subject([...path, name])}` })),
  ];
}

function subject(path: readonly string[]): string {
  return path.join('.') || 'itself';
}
