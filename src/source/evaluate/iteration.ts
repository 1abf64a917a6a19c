import { merge, type Truth } from './branches.js';
import { mapOptions, mayBeAbsent, whenPresent } from './choices.js';
import { LIMITS } from './effort.js';
import type { Machine } from './machine.js';
import { Module } from './scope.js';
import {
  ABSENT,
  Choice,
  Class,
  Closure,
  Dictionary,
  External,
  isNullish,
  isOpaque,
  List,
  Table,
  Unknown,
  UNKNOWN,
  unknownFrom,
  type Value,
} from './values.js';

/** What iterating over a value yields. Items that are there only under some setting may be ABSENT. */
export function itemsOf(machine: Machine, value: Value): List {
  const forced = machine.force(value);
  machine.registries.noteListing(forced);
  if (forced instanceof List) return forced;
  if (forced instanceof Choice) return itemsOfChoice(machine, forced);
  if (forced instanceof Dictionary) return machine.semantics.iterate(machine, forced);
  // An enum's class yields its members.
  if (forced instanceof Class)
    return new List([...forced.entries.values()].filter((member) => !(member instanceof Closure)));
  return new List([], !isNullish(forced));
}

function itemsOfChoice(machine: Machine, { options, hasDefault }: Choice): List {
  const lists = options.map((option) => itemsOf(machine, option));
  const [first] = lists as [List];
  // With a known default, the items that some other setting might add are not held against the table.
  const result = new List([], hasDefault ? first.open : lists.some((list) => list.open));
  for (const [index, { items }] of lists.entries()) {
    for (const item of items) {
      if (lists.slice(0, index).some((earlier) => earlier.items.includes(item))) continue;
      const everywhere = lists.every((list) => list.items.includes(item));
      result.items.push(everywhere ? item : merge({ byDefault: hasDefault ? index === 0 : undefined }, item, ABSENT));
    }
  }
  machine.spend((result.items.length * first.items.length) >> 4);
  return result;
}

/** Whether an item of a list is there. */
export function presence(item: Value): Truth {
  if (!mayBeAbsent(item)) return true;
  const { options, hasDefault } = item as Choice;
  return { byDefault: hasDefault ? options[0] !== ABSENT : undefined };
}

/** Stands for the items that we do not know, so that a loop which registers them is reported. */
export function unknownItem(machine: Machine, collection: Value): Unknown {
  return new Unknown(unknownFrom(machine.byDefault(collection)).cause, true);
}

/** Visits each item, under a guard where it may be absent, and collects the results. */
export function forEachItem(machine: Machine, collection: Value, visit: (item: Value, index: number) => Value): List {
  const { items, open } = itemsOf(machine, collection);
  machine.spend(items.length);
  if (machine.effort.isExhausted) return new List([], true);
  const results = [...items].map((item, index) =>
    machine.branches.either(
      presence(item),
      () => visit(whenPresent(item), index),
      () => ABSENT,
    ),
  );
  if (open)
    results.push(
      machine.branches.either(
        {},
        () => visit(unknownItem(machine, collection), items.length),
        () => ABSENT,
      ),
    );
  return new List(results.filter((result) => result !== ABSENT));
}

export function append(machine: Machine, list: List, { items, open }: List): void {
  machine.spend(items.length);
  const room = Math.max(0, LIMITS.listLength - list.items.length);
  list.items = [
    ...list.items,
    ...items.slice(0, room).map((item) => machine.branches.conditionalItem(item, list.born)),
  ];
  list.open ||= open || items.length > room;
}

/** An object's own entries as `[key, value]` lists. */
export function pairsOf(machine: Machine, value: Value): List {
  return itemsOf(
    machine,
    machine.across(value, (source) => {
      machine.registries.noteListing(source);
      if (source instanceof List)
        return new List(
          source.items.map((item, index) => new List([index, item])),
          source.open,
        );
      if (source instanceof Module)
        return new List(machine.loader.namesOf(source).map((name) => new List([name, machine.get(source, name)])));
      if (!(source instanceof Table)) return isOpaque(source) ? source : new List();
      machine.spend(source.entries.size);
      const pairs = [...source.entries].map(([key, item]) => {
        const [pair, there] = [new List([key, whenPresent(item)]), presence(item)];
        return typeof there === 'boolean' ? pair : merge(there, pair, ABSENT);
      });
      return new List(pairs, source.open);
    }),
  );
}

function column(machine: Machine, value: Value, index: number): List {
  const { items, open } = pairsOf(machine, value);
  return new List(
    items.map((item) => mapOptions(item, (pair) => (pair instanceof List ? pair.items[index] : pair))),
    open,
  );
}

export function keysOf(machine: Machine, value: Value): List {
  return column(machine, value, 0);
}

export function valuesOf(machine: Machine, value: Value): List {
  return column(machine, value, 1);
}

/** Spreads an object into another, as `{...a}`, `Object.assign` and `dict.update` do. */
export function copyEntries(machine: Machine, target: Table, source: Value): void {
  const from = machine.force(source);
  if (from instanceof Table && from.missing && !from.host) target.missing ??= from.missing;
  // What a validator returns has keys that we can read, though we cannot list them.
  if (from instanceof External && from.from && machine.semantics.indexing === 'member')
    target.missing ??= (name) => machine.semantics.builtinMember(machine, from, name) ?? UNKNOWN;
  const { items, open } = pairsOf(machine, from);
  forEachItem(machine, new List(items), (item) =>
    machine.across(
      item,
      (pair) => void (pair instanceof List && machine.branches.write(target, pair.items[0], pair.items[1])),
    ),
  );
  target.open ||= open;
}
