import { whenPresent } from './choices.js';
import type { Machine } from './machine.js';
import type { Scope } from './scope.js';
import { ABSENT, External, Unknown, type Table, type Value } from './values.js';

export function readVariable(machine: Machine, name: string, scope: Scope): Value {
  if (name === 'this' && machine.semantics.receiver === 'this') return scope.method?.self;
  const holder = scope.find(name);
  if (holder) return whenPresent(holder.entries.get(name));

  const inherited = machine.semantics.modules.freeVariable(machine, scope.module, name);
  if (inherited !== ABSENT) return inherited;
  const builtin = machine.external(`globals.${name}`);
  return builtin instanceof External ? new Unknown(name) : builtin;
}

export function declareVariable(machine: Machine, name: string, value: Value, scope: Scope): void {
  machine.branches.write(scope.outer?.get(name) ?? scope, name, value);
}

/** Where assignment declares nothing, it makes a global of an undeclared name. */
export function assignVariable(machine: Machine, name: string, value: Value, scope: Scope): void {
  const holder = scope.find(name) ?? machine.semantics.modules.holderOf?.(machine, scope.module, name);
  machine.branches.write(holder ?? globalObject(machine), name, value);
}

export function globalObject(machine: Machine): Table {
  return machine.external('globals.globalThis') as Table;
}
