// Go programs often leave the call of their server's code to a package: a command line's, or an injector.
import { invoke } from '../../evaluate/calls.js';
import { describe } from '../../evaluate/describe.js';
import { evaluate } from '../../evaluate/expressions.js';
import type { Machine } from '../../evaluate/machine.js';
import { Class, Closure, External, type Value } from '../../evaluate/values.js';
import { programOf } from '../../languages/go/program.js';
import type { Expression } from '../../syntax/summary.js';
import { findAll } from '../../syntax/walk.js';
import type { Routing } from '../routing.js';

const REQUEST_TYPE = /\.(ResponseWriter|Request)$|^(gin|echo)\.Context$/;
const MAKES_ROUTER = /^\w+\.(New|Default|NewRouter|NewMux|NewServeMux)$|^http\.Handle(Func)?$/;

/** Runs the callbacks that lead to routes and, if no router was seen to be served, the functions that make a router. */
export function runUnreachedMakers(routing: Routing, machine: Machine): void {
  const { loader } = machine;
  if (!loader.entry || !machine.semantics.modules.leadsToRouting?.(machine, loader.entry)) return;
  const tried = new Set<Closure['node']>();
  // Running one can add more, which this loop then meets.
  for (const task of machine.postponed) {
    const { callback } = task;
    if (task.done || !callback?.scope.module.isRouting || answersRequests(callback) || tried.has(callback.node))
      continue;
    task.done = true;
    tried.add(callback.node);
    machine.effort.afresh(false, task.run);
  }
  if (routing.routers.some(({ started, steps }) => started && steps.length > 0)) return;

  const program = programOf(machine);
  const files = program.routingPackages().flatMap((folder) => program.filesOf(folder));
  const functions = files
    .filter((file) => machine.environment.runsEagerly(file))
    .flatMap((file) => [...loader.run(loader.file(file)).scope.entries.values()])
    .filter((value) => value instanceof Closure);
  for (const maker of functions.toReversed()) {
    if (hasRun(routing, maker) || !makesRouter(machine, maker)) continue;
    const { line, endLine } = maker.node;
    invoke(machine, maker, { args: [], open: true, site: { file: maker.scope.module.file, line, endLine } });
  }
}

function answersRequests({ node }: Closure): boolean {
  return node.parameters.some(({ type }) => REQUEST_TYPE.test((type && describe(type)) ?? ''));
}

function hasRun({ routers }: Routing, { node, scope }: Closure): boolean {
  return routers.some(
    ({ site }) => site.file === scope.module.file && site.line >= node.line && site.line <= node.endLine,
  );
}

function makesRouter(machine: Machine, { node, scope }: Closure): boolean {
  const isModelled = (callee: Expression): boolean => {
    const value: Value = machine.force(evaluate(machine, callee, scope));
    return !(value instanceof External || value instanceof Closure || value instanceof Class);
  };
  return findAll(node.body, 'call').some(
    ({ callee }) => MAKES_ROUTER.test(describe(callee) ?? '') && isModelled(callee),
  );
}
