// A package is a folder. Its files share one scope, and its declarations may come in any order.
import { folderOf } from '../../../repo/paths.js';
import { whenPresent } from '../../evaluate/choices.js';
import { evaluate } from '../../evaluate/expressions.js';
import type { Machine } from '../../evaluate/machine.js';
import { getIndex } from '../../evaluate/members.js';
import { Module, type Scope } from '../../evaluate/scope.js';
import type { ModuleSemantics } from '../../evaluate/semantics.js';
import { ABSENT, Closure, Deferred, UNKNOWN, type Value } from '../../evaluate/values.js';
import type { Statement } from '../../syntax/summary.js';
import { importedName } from './forms.js';
import { namesIn, programOf } from './program.js';
import { withType } from './values.js';

export const modules: ModuleSemantics = {
  hoistsImports: true,
  variables,
  start,
  holderOf,
  leadsToRouting: (machine, { file }) => programOf(machine).leadsToRouting(folderOf(file)),
  freeVariable(machine, module, name) {
    if (machine.hasModel(`globals.${name}`)) return ABSENT;
    const imports = importsOf(machine, module);
    const named = imports.find(({ source: { resolution } }) => resolution.kind === 'namespace' && resolution.declaredAs === name);
    if (named) return named.source;
    const holders = [module, ...imports.flatMap(({ source, isStar }) => (isStar ? source : []))];
    return holders.map((holder) => packageMember(machine, holder, name)).find((member) => member !== ABSENT) ?? ABSENT;
  },
  exportOf(machine, module, name) {
    const found = packageMember(machine, module, name);
    return found === ABSENT ? UNKNOWN : found;
  },
  ownNames: (_, module) => [...module.scope.entries.keys()],
};

function packageMember(machine: Machine, module: Module, name: string): Value {
  const holder = holderOf(machine, module, name);
  return holder?.entries.has(name) ? whenPresent(holder.entries.get(name)) : ABSENT;
}

function folderOfPackage({ resolution, file }: Module): string {
  return resolution.kind === 'namespace' ? (resolution.folders[0] ?? '') : folderOf(file);
}

function holderOf(machine: Machine, module: Module, name: string): Scope | undefined {
  const declaring = programOf(machine).declarerOf(folderOfPackage(module), name);
  return declaring && machine.loader.run(declaring).scope;
}

function bodyOf(machine: Machine, module: Module): Statement[] {
  return machine.environment.summaryOf(module.file)?.body ?? [];
}

/** The repository's own packages that a file imports. */
function importsOf(machine: Machine, module: Module): { source: Module; isStar: boolean }[] {
  return bodyOf(machine, module).flatMap((statement) => {
    if (
      statement.kind !== 'import' ||
      !(statement.star || statement.bindings[0]?.local === importedName(statement.from))
    )
      return [];
    const source = machine.loader.open(module, statement.from);
    return source instanceof Module ? { source, isStar: statement.star === true } : [];
  });
}

function variables(machine: Machine, module: Module): Record<string, Value> {
  const found = bodyOf(machine, module).flatMap((statement): [string, Value][] => {
    if (statement.kind === 'import')
      return statement.bindings.map(({ local }) => [local, machine.loader.open(module, statement.from)]);
    if (statement.kind !== 'declare') return [];
    const { target, value, type } = statement;
    const names = namesIn(target);
    if (value?.kind === 'function') return names.map((name) => [name, new Closure(value, module.scope)]);
    const whole = onFirstUse(machine, module, () => {
      const given = value ? evaluate(machine, value, module.scope) : ABSENT;
      return type ? withType(machine, given, type, module.scope) : given;
    });
    if (target.kind === 'name') return [[target.name, whole]];
    return names.map((name, index) => [name, onFirstUse(machine, module, () => getIndex(machine, whole, index))]);
  });
  return Object.fromEntries(found);
}

/** Whoever asks first, a package's variable belongs to no branch and has an allowance of its own. */
function onFirstUse(machine: Machine, module: Module, compute: () => Value): Deferred {
  const once = new Deferred(() =>
    machine.effort.afresh(!module.isRouting, () => machine.branches.under(undefined, compute)),
  );
  return new Deferred(() => machine.force(once), true);
}

/** A file's `init`s and its `main`. The entry initialises the packages that may register routes, before its own. */
function start(machine: Machine, module: Module, body: readonly Statement[]): Statement[] {
  const program = programOf(machine);
  const calls = body.filter(({ kind }) => kind === 'expression');
  if (module === machine.loader.entry) {
    if (!program.leadsToRouting(folderOf(module.file))) return [];
    for (const folder of program.routingPackages()) program.initialise(folder);
  }
  // `var _ = register(…)` is there for what it does.
  const blanks = body.filter(
    (statement) =>
      statement.kind === 'declare' && statement.value?.kind === 'call' && namesIn(statement.target)[0] === '_',
  );
  return [...blanks, ...calls];
}
