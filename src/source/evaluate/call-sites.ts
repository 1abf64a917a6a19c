import type { Call } from '../syntax/summary.js';
import { callOn, invoke, invokeMethod } from './calls.js';
import { findInherited, initialise, lineage } from './classes.js';
import { evaluate, evaluateItems } from './expressions.js';
import { copyEntries } from './iteration.js';
import type { Machine } from './machine.js';
import { attach } from './members.js';
import { holdsHost } from './reach.js';
import type { Scope } from './scope.js';
import {
  ABSENT,
  Class,
  Deferred,
  Dictionary,
  isNullish,
  isOpaque,
  Table,
  Unknown,
  UNKNOWN,
  type Invocation,
  type Value,
} from './values.js';

/** A call as it is written: works out the receiver and the arguments, and whether the call can wait. */
export function evaluateCall(machine: Machine, node: Call, scope: Scope, discarded = false): Value {
  const { callee } = node;
  const { receiver, indexing, classes } = machine.semantics;
  if (callee.kind === 'name' && callee.name === 'super' && receiver === 'this')
    return callSuper(machine, classes.constructorName, node, scope);
  if (callee.kind === 'member' && isSuper(callee.object)) return callSuper(machine, callee.name, node, scope);

  const isMethod = (callee.kind === 'member' || (callee.kind === 'index' && indexing === 'member')) && !node.new;
  const target = machine.peek(evaluate(machine, isMethod ? callee.object : callee, scope));
  if (isNullish(target) && (node.optional || (isMethod && callee.optional))) return undefined;
  const name = !isMethod ? undefined : callee.kind === 'member' ? callee.name : evaluate(machine, callee.index, scope);
  const call = { ...evaluateArguments(machine, node, scope), discarded, node };

  const run = (): Value => {
    if (!isMethod) return invoke(machine, target, call);
    const key = machine.byDefault(name);
    if (typeof key === 'string') return invokeMethod(machine, target, key, call);
    if (isOpaque(key) && holdsHost(machine, target, 0))
      machine.report(call.site, 'a router is called by a method name that is not known');
    return typeof key === 'number' ? invoke(machine, evaluate(machine, callee, scope), call) : new Unknown();
  };
  if (!(target instanceof Deferred) || machine.environment.insistsOn(call.site)) return run();
  const given = argumentsOf(call);
  if (given.some((value) => holdsHost(machine, value))) return run();
  const result = machine.deferCall(call.site, [target, name, ...given], run);
  machine.postpone({ run: () => void machine.force(result) });
  return discarded && machine.effort.skipsUnloadedCode ? UNKNOWN : result;
}

export function argumentsOf({ args, keywords }: Invocation): Value[] {
  return keywords ? [...args, ...keywords.values()] : args;
}

function evaluateArguments(machine: Machine, node: Call, scope: Scope): Invocation {
  const { items, open } = evaluateItems(machine, node.args, scope);
  const site = { file: scope.module.file, line: node.line, endLine: node.endLine };
  if (!node.keywords) return { args: items, open, isNew: node.new, site };

  const keywords = new Dictionary();
  for (const { name, value } of node.keywords) {
    if (name === undefined) copyEntries(machine, keywords, evaluate(machine, value, scope));
    else keywords.entries.set(name, evaluate(machine, value, scope));
  }
  return {
    args: items,
    keywords: keywords.entries as Map<string, Value>,
    open: open || keywords.open,
    isNew: node.new,
    site,
  };
}

export function isSuper(expression: Call['callee']): boolean {
  const name = expression.kind === 'call' ? expression.callee : expression;
  return name.kind === 'name' && name.name === 'super';
}

/** The running method's object and class, and the classes that `super` looks in. */
function aboveMethod(machine: Machine, scope: Scope): { self: Table; owner: Class; ancestors: Value[] } | undefined {
  const { self, closure } = scope.method ?? {};
  const owner = closure?.owner;
  if (!owner || !(self instanceof Table)) return undefined;
  const all = lineage(machine, self instanceof Class ? self : (self.type ?? owner));
  return { self, owner, ancestors: all.slice(all.indexOf(owner) + 1) };
}

export function readSuper(machine: Machine, name: string, scope: Scope): Value {
  const above = aboveMethod(machine, scope);
  if (!above) return UNKNOWN;
  const { self, ancestors } = above;
  const member = findInherited(machine, ancestors, name, self instanceof Class);
  return member === ABSENT ? (self.missing?.(name) ?? UNKNOWN) : attach(machine, member, self);
}

function callSuper(machine: Machine, name: string, node: Call, scope: Scope): Value {
  const call = evaluateArguments(machine, node, scope);
  const above = aboveMethod(machine, scope);
  if (!above) return UNKNOWN;
  const { self, owner, ancestors } = above;
  if (name === machine.semantics.classes.constructorName) {
    initialise(machine, ancestors, self, call);
    machine.semantics.classes.initialiseFields?.(machine, owner, self);
    return undefined;
  }
  const method = findInherited(machine, ancestors, name, self instanceof Class);
  return method === ABSENT ? UNKNOWN : invoke(machine, attach(machine, method, self), callOn(machine, self, call));
}
