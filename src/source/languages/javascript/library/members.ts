import { invoke } from '../../../evaluate/calls.js';
import { mayBeAbsent } from '../../../evaluate/choices.js';
import { append, forEachItem, itemsOf, keysOf, pairsOf, valuesOf } from '../../../evaluate/iteration.js';
import type { Machine } from '../../../evaluate/machine.js';
import { getIndex, lengthOf, lookUp, setIndex, slice } from '../../../evaluate/members.js';
import {
  acrossAll,
  addTo,
  copyOf,
  filterItems,
  firstPresent,
  fromHost,
  itself,
  joinItems,
  methods,
  safeRegExp,
} from '../../../evaluate/modelling.js';
import { contains, negate, truthValue } from '../../../evaluate/operators.js';
import {
  Bound,
  Class,
  Closure,
  Dictionary,
  External,
  isFunction,
  isPrimitive,
  List,
  Regex,
  Table,
  UNKNOWN,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../../evaluate/values.js';
import { declaredDefault } from './settings-packages.js';

const TEXT_METHODS = [
  ...[
    'at',
    'charAt',
    'concat',
    'endsWith',
    'includes',
    'indexOf',
    'lastIndexOf',
    'replace',
    'replaceAll',
    'slice',
    'split',
  ],
  ...['startsWith', 'substr', 'substring', 'toLowerCase', 'toUpperCase', 'toString', 'trim', 'trimEnd', 'trimStart'],
  ...['toLocaleLowerCase', 'toLocaleUpperCase'],
];

function textMethod(name: string): Behaviour {
  const method = Reflect.get(String.prototype, name.replace('Locale', '')) as (...args: unknown[]) => Value | string[];
  return ({ self, args }, machine) =>
    acrossAll(machine, args, (known) => {
      const real = known.map((value) =>
        value instanceof Regex ? (safeRegExp(machine, value, self as string) ?? UNKNOWN) : value,
      );
      if (!real.every((value) => value instanceof RegExp || isPrimitive(value))) return UNKNOWN;
      try {
        return fromHost(method.apply(self, real));
      } catch {
        return UNKNOWN;
      }
    });
}

function matchText(
  machine: Machine,
  pattern: Value,
  subject: Value,
  use: (found: RegExpMatchArray | null) => Value,
): Value {
  return acrossAll(machine, [pattern, subject], ([regex, text]) => {
    const real = regex instanceof Regex && typeof text === 'string' ? safeRegExp(machine, regex, text) : undefined;
    return real ? use((text as string).match(real)) : UNKNOWN;
  });
}

const textMember = methods({
  ...Object.fromEntries(TEXT_METHODS.map((name) => [name, textMethod(name)])),
  match: ({ self, args }, machine) => matchText(machine, args[0], self, fromHost),
});

const regexMember = methods({
  test: ({ self, args }, machine) => matchText(machine, self, args[0], (found) => found !== null),
  exec: ({ self, args }, machine) => matchText(machine, self, args[0], fromHost),
});

const visitor = (call: Invocation, machine: Machine) => (item: Value, index: number) =>
  machine.call(call.args[0], [item, index, call.self], call, call.args[1]);

export function flatten(machine: Machine, collection: Value): List {
  const flat = new List();
  forEachItem(machine, collection, (item) =>
    machine.across(item, (part) => void append(machine, flat, part instanceof List ? part : new List([part]))),
  );
  return flat;
}

function isNotEmpty(machine: Machine, { items }: List): Value {
  const head = firstPresent(items.map((item) => (mayBeAbsent(item) ? item : true)));
  return truthValue(machine.decide(head, (option) => option !== undefined));
}

const push: Behaviour = ({ self, args, open }, machine) => addTo(machine, self, new List(args, open));
const runForEffects: Behaviour = (call, machine) =>
  void forEachItem(machine, call.self, (item, index) => void machine.force(visitor(call, machine)(item, index)));

/** Takes an item out, unless this is a branch: then the list is no longer known. */
function take(method: 'pop' | 'shift'): Behaviour {
  return ({ self }, machine) => {
    const list = self as List;
    if (!list.open && !mayBeAbsent(machine.branches.conditionalItem(true, list.born))) return list.items[method]();
    list.open = true;
    return UNKNOWN;
  };
}

const listMember = methods({
  push,
  add: push,
  unshift: ({ self, args }, machine) =>
    void (self as List).items.unshift(
      ...args.map((item) => machine.branches.conditionalItem(item, (self as List).born)),
    ),
  splice: ({ self, args }, machine) => addTo(machine, self, new List(args.slice(2))) ?? UNKNOWN,
  pop: take('pop'),
  shift: take('shift'),
  at: ({ self, args: [index] }, machine) =>
    getIndex(machine, self, typeof index === 'number' && index < 0 ? (self as List).items.length + index : index),
  forEach: runForEffects,
  map: (call, machine) => forEachItem(machine, call.self, visitor(call, machine)),
  flatMap: (call, machine) => flatten(machine, forEachItem(machine, call.self, visitor(call, machine))),
  flat: ({ self }, machine) => flatten(machine, self),
  concat: ({ self, args }, machine) => flatten(machine, new List([self, ...args])),
  filter: (call, machine) => filterItems(machine, call.self, visitor(call, machine)),
  find: (call, machine) => firstPresent(filterItems(machine, call.self, visitor(call, machine)).items),
  some: (call, machine) => isNotEmpty(machine, filterItems(machine, call.self, visitor(call, machine))),
  every: (call, machine) =>
    negate(
      machine,
      isNotEmpty(
        machine,
        filterItems(machine, call.self, (item, index) => negate(machine, visitor(call, machine)(item, index))),
      ),
    ),
  reduce: (call, machine) => {
    const { items, open } = copyOf(machine, call.self);
    const state = new Table([['total', call.args.length > 1 ? call.args[1] : items.shift()]]);
    forEachItem(
      machine,
      new List(items, open),
      (item, index) =>
        void machine.branches.write(
          state,
          'total',
          machine.call(call.args[0], [state.entries.get('total'), item, index], call),
        ),
    );
    return state.entries.get('total');
  },
  includes: ({ self, args }, machine) => machine.across(args[0], (item) => contains(machine, self, item)),
  has: ({ self, args }, machine) => machine.across(args[0], (item) => contains(machine, self, item)),
  indexOf: ({ self, args }, machine) =>
    machine.across(args[0], (item) => {
      const found = contains(machine, self, item);
      return typeof found === 'boolean' ? (self as List).items.indexOf(item) : UNKNOWN;
    }),
  join: ({ self, args }, machine) => joinItems(machine, self, args[0] ?? ','),
  slice: ({ self, args }, machine) => slice(machine, self, args[0], args[1]),
  entries: ({ self }, machine) => pairsOf(machine, self),
  reverse: ({ self }) => {
    (self as List).items.reverse();
    return self;
  },
  // Order does not change which routes there are.
  sort: itself,
  toSorted: itself,
  values: itself,
});

const mapMember = methods({
  get: ({ self, args }, machine) => machine.across(args[0], (key) => lookUp(self as Table, key, undefined)),
  has: ({ self, args }, machine) => machine.across(args[0], (key) => contains(machine, self, key)),
  set: ({ self, args }, machine) => {
    setIndex(machine, self, args[0], args[1]);
    return self;
  },
  keys: ({ self }, machine) => keysOf(machine, self),
  values: ({ self }, machine) => valuesOf(machine, self),
  entries: ({ self }, machine) => pairsOf(machine, self),
  forEach: (call, machine) =>
    void forEachItem(machine, call.self, (pair) =>
      machine.call(call.args[0], [getIndex(machine, pair, 1), getIndex(machine, pair, 0)], call),
    ),
});

const functionMember = methods({
  bind: ({ self, args: [receiver, ...args] }) => new Bound(self, receiver, args),
  call: ({ self, args: [receiver, ...args], site, open }, machine) =>
    invoke(machine, self, { self: receiver, args, site, open }),
  apply: ({ self, args: [receiver, list], site }, machine) => {
    const { items, open } = itemsOf(machine, list);
    return invoke(machine, self, { self: receiver, args: items, site, open });
  },
});

const hasKey: Behaviour = ({ self, args }, machine) => machine.across(args[0], (key) => contains(machine, self, key));
const objectMember = methods({ hasOwnProperty: hasKey });

export function javascriptMember(machine: Machine, receiver: Value, name: string): Value {
  if (receiver instanceof External) return declaredDefault(machine, receiver, name);
  if (typeof receiver === 'string')
    return name === 'length' ? receiver.length : (textMember(receiver, name) ?? textOnly(name));
  if (receiver instanceof List)
    return name === 'length' || name === 'size'
      ? lengthOf(receiver)
      : (listMember(receiver, name) ?? (name in [] ? UNKNOWN : undefined));
  if (receiver instanceof Dictionary) return mapMember(receiver, name) ?? UNKNOWN;
  if (receiver instanceof Regex) return regexMember(receiver, name) ?? UNKNOWN;
  if (name === 'name' && (receiver instanceof Class || receiver instanceof Closure))
    return receiver instanceof Class ? receiver.name : (receiver.node.name ?? UNKNOWN);
  if (name === 'prototype' && receiver instanceof Closure) return receiver.entries.set(name, new Table()).get(name);
  if (isFunction(receiver) || receiver instanceof Class) return functionMember(receiver, name);
  return isPrimitive(receiver) ? UNKNOWN : objectMember(receiver, name);
}

const textOnly = (name: string): Value => (name in String.prototype ? UNKNOWN : undefined);
