import type { ClassExpression, Expression, FunctionExpression, Lines } from '../syntax/summary.js';
import { invoke } from './calls.js';
import { whenPresent } from './choices.js';
import { evaluate } from './expressions.js';
import type { Machine } from './machine.js';
import { Scope } from './scope.js';
import { ABSENT, Bound, Class, Closure, Deferred, isOpaque, Table, type Invocation, type Value } from './values.js';

export function defineClass(machine: Machine, node: ClassExpression, outer: Scope): Value {
  const type = new Class(node.name ?? '');
  const scope = outer.child();
  type.source = { node, scope };
  type.bases = node.bases.map((base) => evaluate(machine, base, outer));
  machine.semantics.classes.define(machine, type, node, scope);
  return decorate(machine, type, node, outer);
}

export function decoratorSite(decorator: Expression, { line, endLine }: Lines, scope: Scope): Invocation['site'] {
  return { file: scope.module.file, line: decorator.kind === 'call' ? decorator.line : line, endLine };
}

/** A decorator that we cannot see into leaves its target as it is. */
export function decorate(
  machine: Machine,
  target: Closure | Class,
  node: FunctionExpression | ClassExpression,
  scope: Scope,
): Value {
  let result: Value = target;
  for (const expression of node.decorators?.toReversed() ?? []) {
    machine.isDecorating = true;
    const decorator = evaluate(machine, expression, scope);
    machine.isDecorating = false;
    const inner: Value = result;
    const site = decoratorSite(expression, node, scope);
    const apply = (): Value => {
      const decorated = machine.byDefault(machine.call(decorator, [inner], { site }));
      return isOpaque(decorated) || decorated === undefined || target instanceof Class ? inner : decorated;
    };
    const mayWait = machine.semantics.classes.decoratorsMayWait && machine.peek(decorator) instanceof Deferred;
    result =
      mayWait && !machine.environment.insistsOn(site) ? machine.deferCall(site, [decorator, inner], apply) : apply();
  }
  return result;
}

/** A class and its ancestors in look-up order. Bases that we cannot see are there as they are. */
export function lineage(machine: Machine, type: Class, depth = 0): Value[] {
  machine.spend();
  if (depth > 32) return [];
  const ancestors = type.bases.flatMap((value) => {
    const base = machine.byDefault(value);
    return base instanceof Class ? lineage(machine, base, depth + 1) : [base];
  });
  // A shared ancestor comes after all that derive from it.
  return [type, ...ancestors.filter((ancestor, index) => ancestors.lastIndexOf(ancestor) === index)];
}

export function inherits(machine: Machine, type: Class, ancestor: Class): boolean {
  return lineage(machine, type).includes(ancestor);
}

export function findInherited(machine: Machine, ancestors: readonly Value[], name: string, isStatic: boolean): Value {
  for (const ancestor of ancestors) {
    if (!(ancestor instanceof Class)) continue;
    const holders = machine.semantics.classes.holders(ancestor, isStatic);
    const holder = holders.find(({ entries }) => entries.has(name));
    if (holder) return whenPresent(holder.entries.get(name));
  }
  return ABSENT;
}

export function construct(machine: Machine, type: Class, call: Invocation): Table {
  const self = new Table();
  self.type = type;
  initialise(machine, lineage(machine, type), self, call);
  return self;
}

/** Runs the first constructor among `ancestors`. */
export function initialise(machine: Machine, ancestors: readonly Value[], self: Table, call: Invocation): void {
  const [type, ...rest] = ancestors;
  const { classes } = machine.semantics;
  if (ancestors.length === 0) return classes.initialiseByDefault?.(machine, self, call);
  if (!(type instanceof Class)) {
    if (type instanceof Closure) invoke(machine, type, { ...call, self, isNew: false });
    return initialise(machine, rest, self, call);
  }
  if (type.initialise) return type.initialise(self, call, machine);

  const constructor = classes.constructorOf(type);
  if (constructor === undefined) {
    initialise(machine, rest, self, call);
    return classes.initialiseFields?.(machine, type, self);
  }
  if (type.bases.length === 0) {
    // TypeScript's parameter properties are there before the fields that may read them.
    for (const [index, { field, target }] of constructor instanceof Closure
      ? constructor.node.parameters.entries()
      : []) {
      if (field && target.kind === 'name') self.entries.set(target.name, call.args[index]);
    }
    classes.initialiseFields?.(machine, type, self);
  }
  invoke(machine, new Bound(constructor, self), { ...call, isNew: false });
}
