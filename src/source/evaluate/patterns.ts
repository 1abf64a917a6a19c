import type { Expression, Pattern, PatternElement } from '../syntax/summary.js';
import { mapOptions } from './choices.js';
import { evaluate } from './expressions.js';
import { copyEntries, itemsOf } from './iteration.js';
import type { Machine } from './machine.js';
import { getIndex, setIndex, setMember } from './members.js';
import type { Scope } from './scope.js';
import { Deferred, isOpaque, List, Table, type Value } from './values.js';
import { assignVariable, declareVariable } from './variables.js';

type Mode = 'declare' | 'assign';

export function bind(machine: Machine, pattern: Pattern, value: Value, scope: Scope, mode: Mode): void {
  switch (pattern.kind) {
    case 'name':
      return (mode === 'declare' ? declareVariable : assignVariable)(machine, pattern.name, value, scope);
    case 'member':
      return setMember(machine, evaluate(machine, pattern.object, scope), pattern.name, value);
    case 'index':
      return setIndex(
        machine,
        evaluate(machine, pattern.object, scope),
        evaluate(machine, pattern.index, scope),
        value,
      );
    case 'listPattern':
      for (const [index, element] of pattern.items.entries()) {
        if (element)
          bindElement(
            machine,
            element,
            element.rest ? restOfList(machine, value, index) : getIndex(machine, value, index),
            scope,
            mode,
          );
      }
      return;
    case 'objectPattern': {
      const keys = pattern.properties.map(({ key }) => key && evaluate(machine, key, scope));
      for (const [index, element] of pattern.properties.entries()) {
        const part = element.rest ? restOfObject(machine, value, keys) : getIndex(machine, value, keys[index]);
        bindElement(machine, element, part, scope, mode);
      }
    }
  }
}

export function bindElement(machine: Machine, element: PatternElement, value: Value, scope: Scope, mode: Mode): void {
  bind(
    machine,
    element.target,
    element.default ? orDefault(machine, value, element.default, scope) : value,
    scope,
    mode,
  );
}

function orDefault(machine: Machine, value: Value, fallback: Expression, scope: Scope): Value {
  const seen = machine.peek(value);
  if (seen instanceof Deferred) return machine.defer(() => orDefault(machine, machine.force(seen), fallback, scope));
  return mapOptions(seen, (option) => (option === undefined ? evaluate(machine, fallback, scope) : option));
}

function restOfList(machine: Machine, value: Value, start: number): Value {
  const { items, open } = itemsOf(machine, value);
  return new List(items.slice(start), open);
}

function restOfObject(machine: Machine, value: Value, taken: readonly Value[]): Value {
  const forced = machine.force(value);
  if (isOpaque(forced)) return forced;
  const rest = new Table();
  copyEntries(machine, rest, forced);
  for (const key of taken) rest.entries.delete(key);
  return rest;
}
