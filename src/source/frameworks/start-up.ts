import { invoke, invokeMethod } from '../evaluate/calls.js';
import { optionsOf } from '../evaluate/choices.js';
import type { Machine, Task } from '../evaluate/machine.js';
import { holdsHost } from '../evaluate/reach.js';
import type { Module } from '../evaluate/scope.js';
import { Class, Closure, Table, type Invocation, type Value } from '../evaluate/values.js';
import { languageOf } from '../languages/index.js';
import { isPackageFile } from '../syntax/linkage.js';
import type { Expression, FunctionExpression, Spread } from '../syntax/summary.js';
import { findAll, lastName } from '../syntax/walk.js';
import type { Model } from './framework.js';
import type { Router } from './router.js';
import { routerOf, type Routing } from './routing.js';

/** Runs the entry, and then whatever a runner or an installed package would run for it. */
export function startServer(
  machine: Machine,
  routing: Routing,
  models: readonly Model[],
  entry: string,
  isTrial: boolean,
): void {
  if (!machine.environment.tree.has(entry)) return models.forEach((model) => model.serveFolder?.(entry));
  const module = machine.loader.file(entry);
  machine.loader.entry = module;
  machine.place = { file: entry, line: 1, endLine: 1 };
  machine.loader.run(module);
  for (const model of models) model.serveModule?.(module);

  const hasApp = (): boolean => routing.routers.some((router) => router.isApp && hasRoutes(router));
  /** The callbacks that led to a task. */
  const origins = new Map<Task, FunctionExpression[]>();
  const runPostponed = (withDetours = false): void => {
    // Running one can add more, which this loop then meets.
    for (const task of machine.postponed) {
      // A timer's callback that sets the timer again would never end.
      const earlier = origins.get(task) ?? [];
      if (task.done || (task.callback && earlier.includes(task.callback.node))) continue;
      const isWorthIt = hasApp()
        ? task.callback && touchesRouter(machine, task.callback, task.args, task.self)
        : withDetours || !task.isDetour;
      if (!isWorthIt) continue;
      task.done = true;
      const known = machine.postponed.length;
      machine.effort.afresh(false, task.run, hasApp());
      const chain = task.callback ? [...earlier, task.callback.node] : earlier;
      for (const added of machine.postponed.slice(known)) origins.set(added, chain);
    }
  };
  const attempts = [runPostponed, ...models.map((model) => () => model.adopt?.(module))];
  for (const attempt of attempts) if (!hasApp()) attempt();
  // Calling all of a file's functions blindly is slow, and is no sign that the file is a launcher.
  const mayGuess = !isTrial || machine.environment.runsEagerly(entry);
  for (const factory of hasApp() || !mayGuess ? [] : factoriesIn(machine, module)) {
    const reported = machine.unresolved.length;
    if (!hasApp() || makesOwnApp(machine, factory, routing)) callFactory(machine, module, factory, hasApp);
    if (!hasApp()) runPostponed();
    if (!hasApp()) routing.wrongGuesses.push(...machine.unresolved.splice(reported));
  }
  runPostponed(mayGuess);
  for (const model of models) model.finish?.();
  const { defaultExport } = machine.semantics;
  const exported = defaultExport && routerOf(machine.peek(machine.get(module, defaultExport)));
  if (exported) exported.exported = true;
}

function hasRoutes(router: Router, seen = new Set<Router>()): boolean {
  if (seen.has(router)) return false;
  seen.add(router);
  return (
    router.routesFollow ||
    router.steps.some((step) =>
      step.kind === 'mount' ? hasRoutes(step.child, seen) : step.kind === 'route' && !step.builtin,
    )
  );
}

/**
 * Whether a function, or a helper that it calls, calls a router's modelled method or hands a router on.
 * Nothing is run to find out.
 */
function touchesRouter(
  machine: Machine,
  { node, scope }: Closure,
  args: readonly Value[] = [],
  self: Value = scope.method?.self,
  depth = 2,
): boolean {
  const valueOf = (expression: Expression | { kind: 'spread' }): Value => {
    if (expression.kind === 'member') {
      const object = valueOf(expression.object);
      return object instanceof Table ? machine.peek(object.entries.get(expression.name)) : undefined;
    }
    if (expression.kind !== 'name') return undefined;
    const position = node.parameters.findIndex(
      ({ target }) => target.kind === 'name' && target.name === expression.name,
    );
    if (position >= 0) return args[position];
    return machine.peek(expression.name === 'this' ? self : scope.find(expression.name)?.entries.get(expression.name));
  };
  return findAll(node.body, 'call').some(({ callee, args: given }) => {
    if (given.flatMap(itemsIn).some((argument) => holdsHost(machine, valueOf(argument), 0))) return true;
    const helper =
      callee.kind === 'member' && callee.object.kind === 'name' && callee.object.name === 'this'
        ? (self instanceof Table ? self.type : undefined)?.members.entries.get(callee.name)
        : valueOf(callee);
    if (helper instanceof Closure && (helper.scope.module === scope.module || helper.scope.module.isRouting))
      return depth > 0 && touchesRouter(machine, helper, [], helper.scope.method?.self ?? self, depth - 1);
    // With no handler among its arguments, `get` reads a setting.
    const readsSetting =
      lastName(callee) === 'get' && given.length === 1 && languageOf(scope.module.file)?.handlers === 'argument';
    if (callee.kind !== 'member' || readsSetting) return false;
    return optionsOf(valueOf(callee.object)).some(
      (value) => routerOf(value) && (value as Table).type?.members.entries.has(callee.name),
    );
  });
}

/** An argument, or what it holds where it is written as a list or an object. */
function itemsIn(argument: Expression | Spread): Expression[] {
  if (argument.kind === 'spread') return itemsIn(argument.value);
  if (argument.kind === 'list') return argument.items.flatMap(itemsIn);
  return argument.kind === 'object' ? argument.properties.flatMap(({ value }) => itemsIn(value)) : [argument];
}

/** Whether a function makes an app itself, and has not been run: one file may build an API and a metrics server. */
function makesOwnApp(machine: Machine, factory: Closure | Class, { routers, appClasses }: Routing): boolean {
  if (!(factory instanceof Closure)) return false;
  const { node, scope } = factory;
  const hasRun = routers.some(
    ({ site }) => site.file === scope.module.file && site.line >= node.line && site.line <= node.endLine,
  );
  const isAppClass = (name: string): boolean => {
    const value = machine.peek(scope.find(name)?.entries.get(name));
    return value instanceof Class && appClasses.has(value);
  };
  return !hasRun && findAll(node.body, 'call').some(({ callee }) => callee.kind === 'name' && isAppClass(callee.name));
}

/** The entry's functions and classes, likeliest first: those that nothing else in the file calls, and the later ones. */
function factoriesIn(machine: Machine, module: Module): (Closure | Class)[] {
  const called = new Set(
    findAll(machine.environment.summaryOf(module.file)?.body, 'call').flatMap(({ callee }) =>
      callee.kind === 'name' ? callee.name : [],
    ),
  );
  const names = machine.loader.namesOf(module).toReversed();
  const isDefinedHere = (name: string): boolean =>
    machine.semantics.exports === 'listed' ||
    module.scope.entries.get(name) instanceof Table ||
    isPackageFile(machine.semantics, module.file);
  return [...names.filter((name) => !called.has(name)), ...names.filter((name) => called.has(name))]
    .filter(isDefinedHere)
    .flatMap((name) => optionsOf(machine.force(machine.get(module, name))))
    .filter((value) => value instanceof Closure || value instanceof Class);
}

/** Its arguments are settings that we were not given. A class may build its app in any of its methods. */
function callFactory(machine: Machine, { file }: Module, factory: Closure | Class, hasApp: () => boolean): void {
  const { line = 1 } = (factory instanceof Closure ? factory : factory.source)?.node ?? {};
  const call: Invocation = { args: [], open: true, site: { file, line, endLine: line } };
  const result = machine.force(invoke(machine, factory, call));
  if (!(factory instanceof Class)) return;
  for (const member of factory.source?.node.members ?? []) {
    if (member.kind === 'method' && !hasApp() && !member.name.startsWith('_'))
      machine.force(invokeMethod(machine, member.static ? factory : result, member.name, call));
  }
}
