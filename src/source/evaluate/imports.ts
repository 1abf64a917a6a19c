import { exportedLinks, importedLink, starSource, type Link } from '../syntax/linkage.js';
import type { Statement } from '../syntax/summary.js';
import type { Machine } from './machine.js';
import { Module, type Scope } from './scope.js';
import { type Value } from './values.js';
import { declareVariable } from './variables.js';

export function runImport(machine: Machine, statement: Statement & { kind: 'import' }, scope: Scope): void {
  const { from, bindings, star } = statement;
  const { loader, semantics } = machine;
  const source = loader.open(scope.module, from);
  if (star) scope.module.stars.push(source);
  if (source instanceof Module && star) semantics.modules.onStarImport?.(machine, source);
  if (source instanceof Module && bindings.length === 0 && !star) loader.run(source);
  for (const binding of bindings) {
    if (source instanceof Module) semantics.modules.onImport?.(machine, source, binding, scope.module);
    declareVariable(machine, binding.local, follow(machine, scope.module, importedLink(from, binding)), scope);
  }
}

export function runExport(machine: Machine, statement: Statement & { kind: 'export' }, { module }: Scope): void {
  const source = statement.from === undefined ? undefined : machine.loader.open(module, statement.from);
  if (starSource(statement) !== undefined) module.stars.push(source);
  for (const [exported, value] of exportedLinks(statement)) {
    // A re-export binds no name in the module, so it is kept under one that no code can spell.
    const name = typeof value === 'string' ? value : `export ${exported}`;
    if (typeof value !== 'string') module.scope.entries.set(name, follow(machine, module, value));
    module.export(exported, name, machine.place);
  }
}

function follow(machine: Machine, importer: Module, { from, member }: Link): Value {
  const source = machine.loader.open(importer, from);
  if (member === undefined) return source;
  if (!(source instanceof Module)) return machine.get(source, member);
  // A package's submodule is opened now, so that one with routes runs in its turn.
  const submodule = machine.loader.submodule(source, member);
  return machine.deferReading(
    source,
    () => machine.loader.exportOf(source, member),
    source.started || (submodule instanceof Module && submodule.started),
  );
}
