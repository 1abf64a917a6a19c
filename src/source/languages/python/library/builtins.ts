import { mapOptions } from '../../../evaluate/choices.js';
import { inherits } from '../../../evaluate/classes.js';
import { LIMITS } from '../../../evaluate/effort.js';
import { copyEntries, forEachItem, itemsOf } from '../../../evaluate/iteration.js';
import { type Machine, type Models } from '../../../evaluate/machine.js';
import { getIndex, lengthOf, setMember } from '../../../evaluate/members.js';
import { acrossAll, copyOf, environmentIn, filterItems, within } from '../../../evaluate/modelling.js';
import { concatenate, isInstance, truthValue } from '../../../evaluate/operators.js';
import { Module } from '../../../evaluate/scope.js';
import {
  Class,
  Closure,
  Dictionary,
  isFunction,
  isOpaque,
  List,
  Table,
  Unknown,
  UNKNOWN,
  type Behaviour,
  type Value,
} from '../../../evaluate/values.js';
import { update } from './members.js';
import { pythonModules } from './modules.js';

const bindAs =
  (binding: Closure['binding']): Behaviour =>
  ({ args }, machine) => {
    const method = machine.force(args[0]);
    if (method instanceof Closure) method.binding = binding;
    return method;
  };

/** Whether an attribute is there; unknown unless we saw all that could have set it. */
function hasAttribute(machine: Machine, object: Value, name: string): Value {
  return machine.across(machine.get(object, name), (value) => {
    if (!isOpaque(value)) return true;
    return object instanceof Module && object.finished && !object.scope.entries.has(name) ? false : UNKNOWN;
  });
}

const getAttribute: Behaviour = ({ args }, machine) =>
  machine.across(args[0], (object) =>
    machine.across(args[1], (name) => {
      if (typeof name !== 'string')
        return new Unknown(
          'an attribute with a computed name',
          object instanceof Module || (object instanceof Table && object.host !== undefined),
        );
      if (args.length < 3) return machine.get(object, name);
      if (hasAttribute(machine, object, name) === false) return args[2];
      // No Python value is undefined: it stands for a setting that is not there by default.
      return mapOptions(machine.get(object, name), (option) => (option === undefined ? args[2] : option));
    }),
  );

const range: Behaviour = ({ args }, machine) =>
  acrossAll(machine, args, (bounds) => {
    const [start, end] = bounds.length === 1 ? [0, bounds[0]] : bounds;
    if (typeof start !== 'number' || typeof end !== 'number' || bounds.length > 2 || end - start > LIMITS.listLength)
      return UNKNOWN;
    machine.spend(Math.max(0, end - start));
    return new List(Array.from({ length: end - start }, (_, index) => start + index));
  });

function builtins(machine: Machine): Models {
  const copy: Behaviour = ({ args }) => copyOf(machine, args[0]);
  const types = { list: copy, tuple: copy, set: copy, frozenset: copy };
  const isOfType = (value: Value, type: Value): Value => {
    if (type instanceof List)
      return truthValue(machine.test(filterItems(machine, type, (option) => isOfType(value, machine.force(option)))));
    if (type === machine.external('globals.str')) return typeof value === 'string';
    if (type === machine.external('globals.dict')) return value instanceof Dictionary;
    if (Object.keys(types).some((name) => type === machine.external(`globals.${name}`))) return value instanceof List;
    return isInstance(machine, value, type);
  };
  return {
    ...types,
    sorted: copy,
    reversed: copy,
    iter: copy,
    range,
    getattr: getAttribute,
    object: new Class('object'),
    property: bindAs('getter'),
    staticmethod: bindAs('static'),
    classmethod: bindAs('class'),
    str: ({ args }) => concatenate(machine, args),
    bool: ({ args }) => truthValue(machine.test(args[0])),
    dict: (call) => update(machine, new Dictionary(), call),
    len: ({ args }) =>
      machine.across(args[0], (value) =>
        typeof value === 'string' ? value.length : lengthOf(itemsOf(machine, value)),
      ),
    enumerate: ({ args }) => forEachItem(machine, args[0], (item, index) => new List([index, item])),
    zip: ({ args }) =>
      forEachItem(
        machine,
        args[0],
        (_, index) => new List(args.map((list) => getIndex(machine, itemsOf(machine, list), index))),
      ),
    map: (call) => forEachItem(machine, call.args[1], (item) => machine.call(call.args[0], [item], call)),
    filter: (call) =>
      filterItems(machine, call.args[1], (item) => (call.args[0] ? machine.call(call.args[0], [item], call) : item)),
    hasattr: ({ args }) =>
      acrossAll(machine, args, ([object, name]) =>
        typeof name === 'string' ? hasAttribute(machine, object, name) : UNKNOWN,
      ),
    setattr: ({ args: [object, name, value] }) =>
      machine.across(name, (key) => void (typeof key === 'string' && setMember(machine, object, key, value))),
    isinstance: ({ args }) => acrossAll(machine, args, ([value, type]) => isOfType(value, type)),
    issubclass: ({ args }) =>
      acrossAll(machine, args, ([type, base]) =>
        type instanceof Class && base instanceof Class ? inherits(machine, type, base) : UNKNOWN,
      ),
    callable: ({ args }) =>
      truthValue(
        machine.decide(
          args[0],
          (value) => isFunction(value) || value instanceof Class || (value instanceof Table && undefined),
        ),
      ),
    type: ({ args }) =>
      mapOptions(machine.force(args[0]), (value) => (value instanceof Table && value.type) || UNKNOWN),
    dir: ({ args }) =>
      machine.across(args[0], (value) => (value instanceof Module ? new List(machine.loader.namesOf(value)) : UNKNOWN)),
    vars: ({ args }) => {
      const namespace = new Dictionary();
      copyEntries(machine, namespace, args.length > 0 ? args[0] : UNKNOWN);
      return namespace;
    },
  };
}

export function models(machine: Machine): Models {
  const environment = environmentIn(new Dictionary(), machine);
  return {
    environment,
    ...within('globals', builtins(machine)),
    'functools.cached_property': bindAs('getter'),
    ...pythonModules(environment),
  };
}
