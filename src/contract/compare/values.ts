// Compares what two variants of one type say about the value itself, leaving properties and items aside.
import { unique } from '../../support/collections.js';
import { typeName, type Limit, type LimitName, type Variant } from '../schema/model.js';
import { admits, compareLimits, parseValue } from '../schema/values.js';
import { listSome, type ChangeKind, type Effect } from './change.js';

export interface ValueDifference extends Effect {
  kind: ChangeKind;
  text: string;
}

/** Each format, with one that allows all its values. */
const WIDER_FORMATS = new Map([
  ['"int32"', '"int64"'],
  ['"float"', '"double"'],
  ['"uri"', '"uri-reference"'],
]);
const MAX_SHOWN_LENGTH = 60;

export function valueDifferences(before: Variant, after: Variant): ValueDifference[] {
  if (before.values || after.values) return enumDifferences(before, after);
  const text = `type changed from ${typeName(before)} to ${typeName(after)}`;
  const retyped: ValueDifference = { kind: 'type-changed', text, narrows: after.integer, widens: before.integer };
  return [
    ...(before.integer === after.integer ? [] : [retyped]),
    ...selectorDifferences(before, after),
    ...knownDifferences(before, after),
    ...limitDifferences(before, after),
    ...constraintDifferences(before, after),
  ];
}

function enumDifferences(before: Variant, after: Variant): ValueDifference[] {
  const refused = (from: Variant, by: Variant): string[] =>
    [...(from.values ?? [])].filter((text) => !admits(by, parseValue(text)));
  const [lost, gained] = [refused(before, after), refused(after, before)];
  const listed = listSome([...(before.values ?? after.values ?? [])]);
  if (!before.values)
    return [{ kind: 'enum-added', text: `now limited to ${listed}`, narrows: true, widens: gained.length > 0 }];
  if (!after.values)
    return [{ kind: 'enum-removed', text: `no longer limited to ${listed}`, widens: true, narrows: lost.length > 0 }];
  const found: ValueDifference[] = [];
  if (lost.length > 0)
    found.push({ kind: 'enum-value-removed', text: `no longer allows ${listSome(lost)}`, narrows: true });
  if (gained.length > 0)
    found.push({ kind: 'enum-value-added', text: `now also allows ${listSome(gained)}`, widens: true });
  return found;
}

/** A discriminator that comes or goes changes no value. One that stays says what a client must send, or will see. */
function selectorDifferences(before: Variant, after: Variant): ValueDifference[] {
  const [old, now] = [before.selector, after.selector];
  if (!old || !now) return [];
  const kind = 'discriminator-changed';
  if (old.property !== now.property)
    return [{ kind, text: describeChange('discriminator', old.property, now.property), narrows: true, widens: true }];
  const narrows = old.values.some((value) => !now.values.includes(value));
  const widens = now.values.some((value) => !old.values.includes(value));
  // Where the property lists its values, those count and not a schema's name, and their change is reported itself.
  const isListed = ({ selector, object }: Variant): boolean => {
    const [listed] = object?.properties.get(old.property)?.variants ?? [];
    return (
      listed?.values !== undefined &&
      (selector?.isImplied || [...listed.values].sort().join() === selector?.values.join())
    );
  };
  if ((!narrows && !widens) || [before, after].every(isListed)) return [];
  return [
    {
      kind,
      text: describeChange(`discriminator ${old.property}`, listSome(old.values), listSome(now.values)),
      narrows,
      widens,
    },
  ];
}

/** Clients of an extensible enum expect new values, but may still send the old ones. */
function knownDifferences({ known: old = [] }: Variant, { known: now }: Variant): ValueDifference[] {
  const lost = old.filter((value) => now?.includes(value) === false);
  return lost.length === 0
    ? []
    : [{ kind: 'enum-value-removed', text: `no longer knows ${listSome(lost)}`, narrows: true }];
}

function limitDifferences(before: Variant, after: Variant): ValueDifference[] {
  const show = (limit?: Limit): string | undefined => limit && `${limit.value}${limit.exclusive ? ' (exclusive)' : ''}`;
  return unique<LimitName>([...before.limits.keys(), ...after.limits.keys()]).flatMap((name): ValueDifference[] => {
    const [old, now] = [before.limits.get(name), after.limits.get(name)];
    const order = compareLimits(name, now, old);
    if (order === 0) return [];
    const text = describeChange(name, show(old), show(now));
    return [
      order > 0 ? { kind: 'bound-tightened', text, narrows: true } : { kind: 'bound-loosened', text, widens: true },
    ];
  });
}

function constraintDifferences(before: Variant, after: Variant): ValueDifference[] {
  const keywords = unique([...before.constraints, ...after.constraints].map(({ keyword }) => keyword));
  return keywords.flatMap((keyword): ValueDifference[] => {
    const valuesOf = ({ constraints }: Variant): string[] =>
      constraints.filter((constraint) => constraint.keyword === keyword).map(({ value }) => value);
    const [old, now] = [valuesOf(before), valuesOf(after)];
    const narrows = !now.every((value) => old.some((known) => implies(keyword, known, value)));
    const widens = !old.every((value) => now.some((known) => implies(keyword, known, value)));
    if (!narrows && !widens) return [];
    const verb = old.length === 0 ? 'added' : now.length === 0 ? 'removed' : 'changed';
    const [from, to] = [old.join(' and '), now.join(' and ')];
    const isShort = Math.max(from.length, to.length) <= MAX_SHOWN_LENGTH;
    const text = isShort ? describeChange(keyword, from || undefined, to || undefined) : `${keyword} ${verb}`;
    return [{ kind: `constraint-${verb}`, text, narrows, widens }];
  });
}

/** Whether every value that meets the constraint `known` meets `wanted`. */
function implies(keyword: string, known: string, wanted: string): boolean {
  if (known === wanted) return true;
  if (keyword === 'format') return WIDER_FORMATS.get(known) === wanted;
  const ratio = Number(known) / Number(wanted);
  return keyword === 'multipleOf' && ratio >= 1 && Math.abs(ratio - Math.round(ratio)) < 1e-9;
}

export function describeChange(subject: string, from: string | undefined, to: string | undefined): string {
  if (from === undefined) return `${subject} ${to} added`;
  return to === undefined ? `${subject} ${from} removed` : `${subject} changed from ${from} to ${to}`;
}
