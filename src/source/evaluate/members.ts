import { mapOptions, mayBeAbsent, setting, whenPresent } from './choices.js';
import { findInherited, lineage } from './classes.js';
import type { Machine } from './machine.js';
import { Module } from './scope.js';
import {
  ABSENT,
  Bound,
  Class,
  Closure,
  Deferred,
  Dictionary,
  External,
  isNullish,
  isOpaque,
  isPrimitive,
  List,
  Native,
  Table,
  Unknown,
  UNKNOWN,
  unknownFrom,
  type Value,
} from './values.js';

export function getMember(machine: Machine, object: Value, name: string): Value {
  const seen = machine.peek(object);
  if (seen instanceof Deferred) return machine.deferReading(seen, () => getMember(machine, machine.force(seen), name));
  return machine.across(seen, (option) => memberOf(machine, option, name));
}

function memberOf(machine: Machine, object: Value, name: string): Value {
  // The real program gets further than this, so the object is filled in by something that we did not see.
  if (isNullish(object)) return setting(undefined);
  if (object instanceof Unknown) return object.lost ? object : UNKNOWN;
  if (object instanceof External) return externalMember(machine, object, name);
  if (object instanceof Module) return machine.loader.exportOf(object, name);
  if (object instanceof Table && !(object instanceof Dictionary)) {
    const own = object.entries.has(name) && !(object instanceof Class) ? object.entries.get(name) : ABSENT;
    if (own === ABSENT) return inheritedMember(machine, object, name);
    if (mayBeAbsent(own))
      return mapOptions(own, (option) => (option === ABSENT ? inheritedMember(machine, object, name) : option));
    if (own instanceof Closure && own.binding === 'getter') return attach(machine, own, object);
    return machine.semantics.classes.readField?.(object, own) ?? own;
  }
  return machine.semantics.builtinMember(machine, object, name) ?? machine.semantics.missingMember;
}

function externalMember(machine: Machine, object: External, name: string): Value {
  if (name === 'default' && !object.from) return object;
  return (
    machine.semantics.builtinMember(machine, object, name) ??
    machine.external(`${object.name}.${name}`.slice(-200), object)
  );
}

function inheritedMember(machine: Machine, object: Table, name: string): Value {
  for (let prototype = object.prototype; prototype; prototype = prototype.prototype) {
    if (prototype.entries.has(name)) return attach(machine, whenPresent(prototype.entries.get(name)), object);
  }
  const type = object instanceof Class ? object : object.type;
  const ancestors = type ? lineage(machine, type) : [];
  const found = findInherited(machine, ancestors, name, object instanceof Class);
  const special = object instanceof Class && machine.semantics.classes.specialMember?.(ancestors, name);
  if (special) return special;
  if (found !== ABSENT) {
    const member = attach(machine, found, object);
    const isSetting =
      ancestors.some((ancestor) => ancestor instanceof Class && ancestor.holdsSettings) && !(member instanceof Bound);
    return isSetting ? settingField(machine, name, member) : member;
  }

  const builtin = machine.semantics.builtinMember(machine, object, name);
  if (builtin !== undefined) return builtin;
  if (object.missing) return object.missing(name);
  const foreign = ancestors.find((ancestor) => !(ancestor instanceof Class) || ancestor.initialise);
  if (foreign instanceof Unknown) return foreign.lost ? foreign : UNKNOWN;
  if (foreign)
    return new External(`${(foreign as Class | External).name}.${name}`, new External('instance'), undefined, object);
  return object.open ? UNKNOWN : machine.semantics.missingMember;
}

function settingField(machine: Machine, name: string, byDefault: Value): Value {
  const { settings } = machine.environment;
  const supplied = settings.get(name) ?? settings.get(name.toUpperCase());
  if (supplied !== undefined) return supplied;
  return machine.across(byDefault, (value) => (value instanceof Table ? value : setting(value, name)));
}

/** A class's member as seen through `receiver`: getters run, and methods that need it remember their receiver. */
export function attach(machine: Machine, member: Value, receiver: Table): Value {
  if (member instanceof Native) return new Bound(member, receiver);
  if (member instanceof Closure && member.binding === 'getter')
    return machine.call(new Bound(member, receiver), [], { site: machine.place });
  return machine.semantics.classes.bindMethod(machine, member, receiver);
}

export function setMember(machine: Machine, object: Value, name: string, value: Value): void {
  machine.across(object, (target) => {
    if (target instanceof Module)
      machine.branches.write(
        machine.semantics.modules.holderOf?.(machine, target, name) ?? machine.loader.run(target).scope,
        name,
        value,
      );
    else if (target instanceof Table) store(machine, target, name, value);
    else machine.environment.onEscape(value);
    return undefined;
  });
}

function store(machine: Machine, target: Table, key: Value, value: Value): void {
  // The environment already stands for every value, so what some branch puts there does not displace its default.
  if (target === machine.external('environment') && machine.branches.guard) return;
  machine.branches.write(target, key, value);
}

export function getIndex(machine: Machine, object: Value, index: Value): Value {
  const seen = machine.peek(object);
  if (seen instanceof Deferred) return machine.deferReading(seen, () => getIndex(machine, machine.force(seen), index));
  // `Generic[T]` and `list[Pet]` are still their class, and `first[T]` its function.
  const isType = seen instanceof Class || seen instanceof Closure || (seen instanceof External && !seen.call);
  if (isType && machine.semantics.indexing === 'item') return seen;
  return machine.across(seen, (target) => machine.across(index, (key) => itemOf(machine, target, key)));
}

function itemOf(machine: Machine, target: Value, key: Value): Value {
  const readsItems = machine.semantics.indexing === 'item';
  if (isOpaque(key) || (key === undefined && readsItems)) {
    const candidates = target instanceof Dictionary && !target.open ? [...target.entries.values()] : [];
    return new Unknown(unknownFrom(key).cause, holdsCode(target), candidates);
  }
  if (typeof key === 'number' && (typeof target === 'string' || target instanceof List)) {
    const items = typeof target === 'string' ? target : target.items;
    const position = readsItems && key < 0 ? items.length + key : key;
    if (
      target instanceof List &&
      (target.open || target.items.some(mayBeAbsent)) &&
      (key < 0 || position >= items.length || target.items.slice(0, position + 1).some(mayBeAbsent))
    )
      return UNKNOWN;
    return items[position];
  }
  if (target instanceof Dictionary) return lookUp(target, key, UNKNOWN);
  if (target instanceof External && typeof key === 'string' && !readsItems) return memberOf(machine, target, key);
  if (isOpaque(target) || !isPrimitive(key)) return unknownFrom(target);
  return readsItems ? UNKNOWN : memberOf(machine, target, String(key));
}

/** Whether an unknown member of it may be a router, or a way to register routes. */
function holdsCode(target: Value): boolean {
  if (target instanceof Unknown) return target.lost;
  if (target instanceof Module || (target instanceof Table && target.host)) return true;
  const items = target instanceof List ? target.items : target instanceof Table ? [...target.entries.values()] : [];
  return items.some((item) => item instanceof Table && item.host);
}

/** A dictionary's item. */
export function lookUp(dictionary: Table, key: Value, fallback: Value): Value {
  if (dictionary.entries.has(key))
    return mapOptions(dictionary.entries.get(key), (option) => (option === ABSENT ? fallback : option));
  if (dictionary.missing && typeof key === 'string')
    return mapOptions(dictionary.missing(key), (option) => (option === undefined ? fallback : option));
  return dictionary.open || (dictionary.entries.size > 0 && (isOpaque(key) || key instanceof List))
    ? UNKNOWN
    : fallback;
}

export function setIndex(machine: Machine, object: Value, index: Value, value: Value): void {
  machine.across(object, (target) => {
    const key = machine.byDefault(index);
    machine.registries.noteAddition(target);
    if (isOpaque(target) || isOpaque(key)) machine.environment.onEscape(value);
    if (target instanceof List) {
      if (typeof key === 'number' && key >= 0 && key <= target.items.length) target.items[key] = value;
      else target.open = true;
    } else if (target instanceof Table) {
      if (isOpaque(key)) target.open = true;
      else store(machine, target, target instanceof Dictionary || !isPrimitive(key) ? key : String(key), value);
    }
    return undefined;
  });
}

export function slice(machine: Machine, object: Value, start: Value, end: Value): Value {
  return machine.across(object, (target) =>
    machine.across(start, (from) =>
      machine.across(end, (to) => {
        if ((typeof from !== 'number' && !isNullish(from)) || (typeof to !== 'number' && !isNullish(to)))
          return UNKNOWN;
        if (typeof target === 'string') return target.slice(from ?? 0, to ?? undefined);
        return target instanceof List
          ? new List(target.items.slice(from ?? 0, to ?? undefined), target.open)
          : unknownFrom(target);
      }),
    ),
  );
}

export function lengthOf({ items, open }: List): Value {
  return open || items.some(mayBeAbsent) ? UNKNOWN : items.length;
}
