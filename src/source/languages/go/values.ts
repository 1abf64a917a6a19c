// Go's named types and structs, and what a stated type tells of a value that is missing or unknown.
import { HTTP_METHODS } from '../../../routes/route.js';
import { choose, mapOptions, optionsOf, setting } from '../../evaluate/choices.js';
import { construct } from '../../evaluate/classes.js';
import { evaluate } from '../../evaluate/expressions.js';
import type { Machine } from '../../evaluate/machine.js';
import type { Scope } from '../../evaluate/scope.js';
import {
  ABSENT,
  Bound,
  Class,
  Dictionary,
  External,
  isFunction,
  isOpaque,
  isPrimitive,
  List,
  Table,
  Unknown,
  UNKNOWN,
  type Invocation,
  type Value,
} from '../../evaluate/values.js';
import type { ClassMember, Expression } from '../../syntax/summary.js';
import { nameIn } from '../../syntax/walk.js';
import { elementOf, INTERFACE, isEmbedded, isPointer, methodKey } from './forms.js';

type Field = ClassMember & { kind: 'field' };

const ZEROS: [names: RegExp, zero: Value][] = [
  [/^string$/, ''],
  [/^bool$/, false],
  [/^(u?int\d*|float\d+|byte|rune)$/, 0],
];
const MAX_EMBEDDING = 6;

/** A literal whose type is that of the elements around it. */
export class Elided extends Table {
  constructor(readonly literal: Invocation) {
    super(literal.keywords);
  }
}

export class Struct extends Table {
  constructor(
    readonly of: Class,
    /** We know its type, and not what its fields hold. */
    readonly isAssumed: boolean,
  ) {
    super();
  }
}

/** The named types of the slices, maps and functions that have one. */
const namedTypes = new WeakMap<object, Class>();

function fieldsOf(type: Class): Field[] {
  return (type.source?.node.members ?? []).filter((member) => member.kind === 'field');
}

function underlyingOf(type: Class): { name?: string; value: Expression } | undefined {
  return type.source?.node.keywords?.[0];
}

/** `T{…}` and `T(x)`. */
export function instantiate(machine: Machine, type: Class, call: Invocation): Value {
  const underlying = underlyingOf(type);
  if (!type.source) return construct(machine, type, call);
  if (!call.isNew) return named(machine.force(call.args[0]), underlying?.name === INTERFACE ? undefined : type);
  const { scope } = type.source;
  if (underlying && !call.keywords) return zeroOfType(machine, type);
  if (underlying) return named(literalOf(machine, underlying.value, call, scope), type);
  const struct = new Struct(type, false);
  const names = fieldsOf(type).map(({ name }) => name);
  for (const [index, value] of call.args.entries()) struct.entries.set(names[index], value);
  for (const [name, value] of call.keywords ?? []) struct.entries.set(name, value);
  return struct;
}

function named(value: Value, type: Class | undefined): Value {
  if (type && !isPrimitive(value) && !isOpaque(value)) namedTypes.set(value, type);
  return value;
}

function literalOf(machine: Machine, type: Expression, call: Invocation, scope: Scope): Value {
  const element = elementOf(type);
  if (!element) return type.kind === 'opaque' ? UNKNOWN : callType(machine, evaluate(machine, type, scope), call);
  const complete = (item: Value): Value =>
    item instanceof Elided ? literalOf(machine, element, item.literal, scope) : item;
  if (type.kind === 'opaque' && type.text === '[]') return new List(call.args.map(complete));
  // Its keys are the names of constants, which were taken for those of fields.
  return Object.assign(new Dictionary(), { open: (call.keywords?.size ?? 0) > 0 });
}

function callType(machine: Machine, type: Value, call: Invocation): Value {
  const forced = machine.force(type);
  return forced instanceof Class ? instantiate(machine, forced, call) : UNKNOWN;
}

/** A declared variable's value. ABSENT stands for none given. */
export function withType(machine: Machine, value: Value, type: Expression, scope: Scope): Value {
  if (value === ABSENT) return zeroOf(machine, type, scope);
  const given = machine.peek(value);
  const assumed = isOpaque(given) ? assumedOf(machine, type, scope) : undefined;
  return assumed ?? given;
}

/** Something that we do not see, such as a flag or a decoder, may fill any variable. So a zero is only a default. */
export function zeroOf(machine: Machine, type: Expression, scope: Scope, depth = 0): Value {
  if (isPointer(type)) return choose([null, assumedOf(machine, type, scope) ?? UNKNOWN], true);
  if (type.kind === 'opaque') {
    return setting(type.text === '[]' ? new List() : type.text === 'map' ? new Dictionary() : null);
  }
  const [, zero] = ZEROS.find(([names]) => names.test(nameIn(type) ?? '')) ?? [];
  return zero === undefined ? zeroOfType(machine, evaluate(machine, type, scope), depth) : setting(zero);
}

function zeroOfType(machine: Machine, given: Value, depth = 0): Value {
  const type = machine.force(given);
  if (!(type instanceof Class)) return type instanceof External ? type : setting(null);
  const underlying = underlyingOf(type);
  if (!underlying || !type.source) return instantiate(machine, type, { args: [], isNew: true, site: machine.place });
  if (depth > MAX_EMBEDDING) return UNKNOWN;
  return mapOptions(zeroOf(machine, underlying.value, type.source.scope, depth + 1), (zero) => named(zero, type));
}

function assumedOf(machine: Machine, type: Expression, scope: Scope): Struct | undefined {
  const found = type.kind === 'opaque' ? undefined : machine.force(evaluate(machine, type, scope));
  return found instanceof Class && found.source && !underlyingOf(found) ? new Struct(found, true) : undefined;
}

export function methodOf(machine: Machine, type: Class, name: string): Value {
  const module = type.name === '' ? undefined : type.source?.scope.module;
  const key = methodKey(type.name, name);
  return module && machine.semantics.modules.holderOf?.(machine, module, key)?.entries.get(key);
}

/** A method, a field that was never set, or what an embedded field brings. Undefined for any other member. */
export function memberOf(machine: Machine, receiver: Value, name: string, depth = 0): Value {
  if (isPrimitive(receiver)) return undefined;
  if (receiver instanceof Class) return methodOf(machine, receiver, name);
  const types = [namedTypes.get(receiver), receiver instanceof Struct ? receiver.of : undefined];
  const method = types.map((type) => type && methodOf(machine, type, name)).find(Boolean);
  if (method) return new Bound(method, receiver);
  if (!(receiver instanceof Struct)) return undefined;
  const fields = fieldsOf(receiver.of);
  const field = fields.find((candidate) => candidate.name === name);
  if (field) return readField(receiver, fill(machine, receiver, field));

  const embedded = depth < MAX_EMBEDDING ? fields.filter(isEmbedded) : [];
  const parts = embedded.map((part) => machine.get(receiver, part.name));
  const has = (part: Value): boolean =>
    optionsOf(machine.force(part)).some((option) =>
      option instanceof Table && option.type
        ? option.type.members.entries.has(name)
        : (option instanceof Struct && option.entries.has(name)) ||
          memberOf(machine, option, name, depth + 1) !== undefined,
    );
  const holder = parts.find(has) ?? (depth === 0 ? parts.at(-1) : undefined);
  return holder && machine.get(holder, name);
}

function fill(machine: Machine, struct: Struct, { name, type, value }: Field): Value {
  const scope = struct.of.source?.scope as Scope;
  if (struct.entries.has(name) || !type) return struct.entries.get(name);
  const given = struct.isAssumed ? new Unknown(`${struct.of.name}.${name}`) : ABSENT;
  const filled = value ? evaluate(machine, value, scope) : withType(machine, given, type, scope);
  struct.entries.set(name, filled);
  return filled;
}

/**
 * Settings live in structs, and are written through pointers and reflection that we do not follow. So a field's text,
 * number or flag is only a default, unless the struct describes a route.
 */
export function readField(object: Table, value: Value): Value {
  return object instanceof Struct && isPrimitive(value) && !describesRoute(object) ? setting(value) : value;
}

function describesRoute({ entries }: Struct): boolean {
  const values = [...entries.values()];
  const namesRoute = (value: Value): boolean =>
    typeof value === 'string' && (value.startsWith('/') || HTTP_METHODS.includes(value.toUpperCase()));
  return values.some(namesRoute) && values.some((value) => isFunction(value) || value instanceof External);
}
