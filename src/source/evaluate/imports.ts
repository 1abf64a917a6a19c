import type { ImportBinding, Statement } from '../syntax/summary.js';
import { itemsOf } from './iteration.js';
import type { Machine } from './machine.js';
import { Module, type Scope } from './scope.js';
import { usesName } from '../syntax/walk.js';
import { ABSENT, type Value } from './values.js';
import { declareVariable } from './variables.js';

export function runImport(
  machine: Machine,
  { from, bindings, star }: Statement & { kind: 'import' },
  scope: Scope,
): void {
  const { loader } = machine;
  const source = loader.open(scope.module, from);
  if (star) scope.module.stars.push(source);
  if (star && machine.python && source instanceof Module) runListedSubmodules(machine, source);
  if (source instanceof Module && bindings.length === 0 && !star) loader.run(source);
  for (const binding of bindings) {
    if (machine.python && source instanceof Module) runForEffects(machine, source, binding, scope.module);
    const value = binding.topPackage
      ? loader.open(scope.module, from.split('.')[0] as string)
      : imported(machine, source, binding.imported);
    declareVariable(machine, binding.local, value, scope);
  }
}

export function runExport(
  machine: Machine,
  { names, from, star }: Statement & { kind: 'export' },
  { module }: Scope,
): void {
  const source = from === undefined ? undefined : machine.loader.open(module, from);
  if (star && names.length === 0) module.stars.push(source);
  for (const { local, exported } of names) {
    // A re-export binds no name in the module, so it is kept under one that no code can spell.
    const name = source === undefined ? local : `export ${exported}`;
    if (source !== undefined) module.scope.entries.set(name, imported(machine, source, local));
    module.export(exported, name, machine.place);
  }
}

function imported(machine: Machine, source: Value, name: string): Value {
  if (name === '*') return source;
  if (!(source instanceof Module)) return machine.get(source, name);
  // A package's submodule is opened now, so that one with routes runs in its turn.
  const submodule = machine.python ? machine.loader.submodule(source, name) : ABSENT;
  return machine.defer(
    () => machine.loader.exportOf(source, name),
    source.started || (submodule instanceof Module && submodule.started),
  );
}

/** `from package import *` imports the modules that the package's `__all__` lists. */
function runListedSubmodules(machine: Machine, source: Module): void {
  if (!source.file.endsWith('__init__.py')) return;
  const listed = machine.loader.run(source).scope.entries.get('__all__');
  for (const name of itemsOf(machine, listed).items) {
    if (typeof name !== 'string' || source.scope.entries.has(name)) continue;
    const submodule = machine.loader.submodule(source, name);
    if (submodule !== ABSENT) source.scope.entries.set(name, submodule);
  }
}

/** A Python module that is imported whole and never mentioned again is there for what running it does. */
function runForEffects(
  machine: Machine,
  source: Module,
  { local, imported: name, topPackage }: ImportBinding,
  importer: Module,
): void {
  const target = name === '*' ? source : machine.loader.submodule(source, name);
  if (!(target instanceof Module) || target.started) return;
  const summary = machine.environment.modules.summary(importer.file);
  if (summary && (topPackage ? target.file.endsWith('__init__.py') : !usesName(summary, local)))
    machine.loader.run(target);
}
