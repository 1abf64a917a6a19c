import { folderOf } from '../../../repo/paths.js';
import { choose } from '../../evaluate/choices.js';
import { absolutePath } from '../../evaluate/file-system.js';
import { itemsOf } from '../../evaluate/iteration.js';
import { Machine } from '../../evaluate/machine.js';
import { Module } from '../../evaluate/scope.js';
import type { ModuleSemantics } from '../../evaluate/semantics.js';
import { ABSENT, UNKNOWN } from '../../evaluate/values.js';
import { isPackageFile } from '../../syntax/linkage.js';
import type { ImportBinding } from '../../syntax/summary.js';
import { usesName } from '../../syntax/walk.js';
import { traits } from './traits.js';

export const modules: ModuleSemantics = {
  hoistsImports: false,
  variables(machine, module) {
    const name = machine.environment.resolver.moduleName?.(module.file) ?? '';
    return {
      // A server's entry is either imported by its runner or run as a script.
      __name__: module === machine.loader.entry ? choose([name, '__main__'], true) : name,
      __package__: isPackageFile(traits, module.file) ? name : name.split('.').slice(0, -1).join('.'),
      __file__: absolutePath(module.file),
      __path__: absolutePath(folderOf(module.file)),
    };
  },
  freeVariable: (machine, module, name) => machine.loader.fromStars(module, name),
  exportOf(machine, module, name) {
    const found = machine.loader.lookUp(module, name);
    if (found !== ABSENT) return found;
    const submodule = machine.loader.submodule(module, name);
    if (submodule !== ABSENT) return submodule;
    if (module.resolution.kind === 'namespace') return machine.external(`${module.resolution.name}.${name}`);
    const hook = module.scope.entries.get(traits.packages.lazyMember);
    return hook ? machine.call(hook, [name], { site: machine.place }) : UNKNOWN;
  },
  ownNames: (_, module) => [...module.scope.entries.keys()],
  onStarImport: runListedSubmodules,
  onImport: runForEffects,
};

/** `from package import *` imports the modules that the package's `__all__` lists. */
function runListedSubmodules(machine: Machine, source: Module): void {
  if (!isPackageFile(traits, source.file)) return;
  const listed = machine.loader.run(source).scope.entries.get('__all__');
  for (const name of itemsOf(machine, listed).items) {
    if (typeof name !== 'string' || source.scope.entries.has(name)) continue;
    const submodule = machine.loader.submodule(source, name);
    if (submodule !== ABSENT) source.scope.entries.set(name, submodule);
  }
}

/** A module that is imported whole and never mentioned again is there for what running it does. */
function runForEffects(
  machine: Machine,
  source: Module,
  { local, imported: name, topPackage }: ImportBinding,
  importer: Module,
): void {
  const target = name === '*' ? source : machine.loader.submodule(source, name);
  if (!(target instanceof Module) || target.started) return;
  const summary = machine.environment.summaryOf(importer.file);
  if (summary && (topPackage ? isPackageFile(traits, target.file) : !usesName(summary, local)))
    machine.loader.run(target);
}
