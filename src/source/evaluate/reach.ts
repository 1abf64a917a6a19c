// Whether code that is handed a value could get at a router through it.
import type { Expression } from '../syntax/summary.js';
import { walk } from '../syntax/walk.js';
import { optionsOf } from './choices.js';
import type { Machine } from './machine.js';
import { Module, type Scope } from './scope.js';
import { ABSENT, Bound, isFunction, List, Table, type Value } from './values.js';

/** Whether a value is a router or one of its bound methods, or has one within `depth` steps. */
export function holdsHost(machine: Machine, value: Value, depth = 2): boolean {
  return optionsOf(machine.peek(value)).some((option) => {
    if (option instanceof Table && option.host) return true;
    if (option instanceof Bound) return partsOf(option).some((part) => holdsHost(machine, part, depth));
    if (depth === 0) return false;
    const parts = partsOf(option);
    machine.spend(parts.length >> 3);
    return parts.some((part) => holdsHost(machine, part, depth - 1));
  });
}

/** What an object, a list or a bound function holds. */
export function partsOf(value: Value): readonly Value[] {
  if (value instanceof Bound) return [value.self, value.target, ...value.args, ...(value.keywords?.values() ?? [])];
  if (value instanceof List) return value.items;
  return value instanceof Table ? [...value.entries.values()] : [];
}

/** What some code takes from the variables around it: their values, or just a field where it reads only that. */
export function namedIn(machine: Machine, code: unknown, scope: Scope): Value[] {
  const read = (node: Expression): Value => {
    if (node.kind === 'name')
      return node.name === 'this' ? scope.method?.self : scope.find(node.name)?.entries.get(node.name);
    if (node.kind !== 'member') return ABSENT;
    const object = machine.peek(read(node.object));
    const entries =
      object instanceof Module ? object.scope.entries : object instanceof Table ? object.entries : undefined;
    const isField = entries?.has(node.name) && (object instanceof Module || !isFunction(entries.get(node.name)));
    return isField ? entries?.get(node.name) : ABSENT;
  };
  const values: Value[] = [];
  walk(code, (node) => {
    const value = read(node as Expression);
    if (value !== ABSENT) values.push(value);
    return value === ABSENT;
  });
  return values;
}
