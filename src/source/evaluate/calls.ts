import { merge } from './branches.js';
import { argumentsOf } from './call-sites.js';
import { isConcrete, optionsOf, setting } from './choices.js';
import { construct } from './classes.js';
import { LIMITS } from './effort.js';
import { unknownAfter } from './failures.js';
import type { Machine } from './machine.js';
import { holdsHost } from './reach.js';
import { Scope } from './scope.js';
import { runBlock } from './statements.js';
import {
  Bound,
  Class,
  Closure,
  External,
  isFunction,
  isNullish,
  isOpaque,
  List,
  Native,
  Table,
  Unknown,
  UNKNOWN,
  type Invocation,
  type Value,
} from './values.js';

export function invokeMethod(machine: Machine, receiver: Value, name: string, call: Invocation): Value {
  const forced = machine.force(receiver);
  const promised = machine.semantics.promiseMethods?.get(name);
  if (promised && !(forced instanceof Table && isFunction(machine.get(forced, name))))
    return promised({ ...call, self: forced }, machine);
  const hasConcrete = optionsOf(forced).some(isConcrete);
  const hasPackage = optionsOf(forced).some((option) => option instanceof External);
  return machine.across(forced, (self) => {
    if (hasConcrete && isOpaque(self)) return UNKNOWN;
    // An optional package: the other options stand for its absence.
    if (hasPackage && isNullish(self)) return UNKNOWN;
    return invoke(machine, machine.get(self, name), callOn(machine, self, call), name);
  });
}

/** A method that takes its object as a parameter was bound to it when it was read. */
export function callOn(machine: Machine, self: Value, call: Invocation): Invocation {
  return machine.semantics.receiver === 'this' ? { ...call, self } : call;
}

export function invoke(machine: Machine, callee: Value, call: Invocation, name?: string): Value {
  return machine.across(callee, (target) => {
    if (target instanceof Closure)
      return call.isNew ? constructWith(machine, target, call) : runClosure(machine, target, call);
    if (target instanceof Native) return runModel(machine, call, () => target.behaviour(call, machine), target);
    if (target instanceof Class)
      return runModel(machine, call, () => (machine.semantics.classes.instantiate ?? construct)(machine, target, call));
    if (target instanceof Bound) {
      const keywords = target.keywords ? new Map([...target.keywords, ...(call.keywords ?? [])]) : call.keywords;
      return invoke(machine, target.target, {
        ...call,
        self: target.self,
        args: [...target.args, ...call.args],
        keywords,
      });
    }
    if (isOpaque(target)) return callForeign(machine, target, call, name);
    const { callMethod } = machine.semantics.classes;
    if (callMethod && target instanceof Table && target.type) return invokeMethod(machine, target, callMethod, call);
    return isNullish(target) ? setting(undefined) : UNKNOWN;
  });
}

/** Where a model fails on what it is given, the result is unknown, and so is what it did to a router. */
function runModel(machine: Machine, call: Invocation, run: () => Value, model?: Native): Value {
  try {
    return run();
  } catch (error) {
    const result = unknownAfter(error);
    if ([model, call.self, ...argumentsOf(call)].some((value) => holdsHost(machine, value)))
      machine.report(call.site, 'featuremap failed to follow this call, which is handed a router');
    return result;
  }
}

function callForeign(machine: Machine, callee: Unknown | External, call: Invocation, name: string | undefined): Value {
  // `once(start)()`, `promisify(listen)()`: what a package made of one function runs that function.
  const wrapped = callee instanceof External ? callee.call?.args.filter(isFunction) : undefined;
  if (wrapped?.length === 1) return invoke(machine, wrapped[0], call);

  const known = machine.environment.onForeignCall(callee, name, call);
  if (known !== undefined) return known;
  const { guard } = machine.branches;
  for (const callback of argumentsOf(call).flatMap(partsOf).filter(isFunction)) {
    const target = callback instanceof Bound ? callback.target : callback;
    machine.postpone({
      callback: target instanceof Closure ? target : undefined,
      self: callback instanceof Bound ? callback.self : undefined,
      run: () =>
        machine.branches.under(guard, () =>
          machine.environment.onEscape(invoke(machine, callback, { args: [], open: true, site: call.site })),
        ),
    });
  }
  if (callee instanceof Unknown) return callee.lost ? callee : UNKNOWN;
  return new External(`${callee.name}()`, callee, call);
}

/** An argument's items, where it is a list or a plain object of options. */
function partsOf(value: Value): Value[] {
  if (value instanceof List) return value.items;
  return value instanceof Table && value.constructor === Table && !value.type ? [...value.entries.values()] : [value];
}

/** `new` on a plain function. */
function constructWith(machine: Machine, closure: Closure, call: Invocation): Value {
  const self = new Table();
  const prototype = machine.get(closure, 'prototype');
  if (prototype instanceof Table) self.prototype = prototype;
  const result = runClosure(machine, closure, { ...call, self });
  return result instanceof Table ? result : self;
}

function runClosure(machine: Machine, closure: Closure, call: Invocation): Value {
  const { effort } = machine;
  const run = (): Value => runBody(machine, closure, call);
  const given = [call.self, ...argumentsOf(call)];
  const isRouting =
    closure.scope.module.isRouting ||
    machine.environment.insistsOn(call.site) ||
    given.some((value) => holdsHost(machine, value, 1));
  if (isRouting) return effort.afresh(false, run, effort.isGlancing);
  if (effort.isExhausted) {
    machine.deferCall(call.site, [closure, ...given], () => effort.afresh(true, run));
    return new Unknown('a computation that is too long to follow', true);
  }
  const detour = (): Value => effort.detour(closure.node, run);
  // A constructor's result is its object, which nothing would come back to fill.
  if (!effort.wasFruitless(closure.node) || call.isNew !== undefined) return detour();
  const result = machine.deferCall(call.site, [closure, ...given], detour);
  return call.discarded ? UNKNOWN : result;
}

function runBody(machine: Machine, closure: Closure, call: Invocation): Value {
  if (isTooDeep(machine, closure)) {
    if (argumentsOf(call).some((value) => holdsHost(machine, value, 0)))
      machine.report(call.site, 'a router is handed to calls that nest too deeply to follow');
    return UNKNOWN;
  }
  const { node } = closure;
  const { semantics } = machine;
  const selfIsArgument = semantics.receiver === 'first-parameter';
  const args = selfIsArgument && call.self !== undefined ? [call.self, ...call.args] : call.args;
  const activation = { closure, self: selfIsArgument ? args[0] : call.self, yields: node.generator && [] };
  const scope = new Scope(closure.scope.module, closure.scope, activation);
  const { place } = machine;
  scope.module.reach(node);
  machine.stack.push({ closure, call, guard: machine.branches.guard });
  try {
    semantics.bindArguments(machine, node.parameters, { ...call, args }, scope);
    const { exit, taken, value } = runBlock(machine, node.body, scope);
    if (activation.yields) return new List(activation.yields);
    if (exit !== 'return') return exit === 'throw' ? UNKNOWN : semantics.nothing;
    const result =
      typeof taken === 'boolean'
        ? value
        : taken.side
          ? merge(taken.fork, value, undefined)
          : merge(taken.fork, undefined, value);
    if (result instanceof Closure && result.born > scope.born)
      result.wraps ??= call.args.findLast((arg) => isFunction(machine.peek(arg)));
    return result;
  } finally {
    machine.stack.pop();
    machine.place = place;
  }
}

/** Recursion that is steered by known values runs to its end; recursion on unknown ones has none. */
function isTooDeep({ stack, branches }: Machine, { node }: Closure): boolean {
  const earlier = stack.filter(({ closure }) => closure.node === node);
  const blind = earlier.length > 1 && earlier.at(-1)?.guard !== branches.guard;
  return stack.length >= LIMITS.callDepth || earlier.length >= LIMITS.recursion || blind;
}
