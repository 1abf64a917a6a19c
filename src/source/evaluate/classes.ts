import type { ClassExpression, ClassMember, Expression, FunctionExpression, Lines } from '../syntax/summary.js';
import { invoke } from './calls.js';
import { whenPresent } from './choices.js';
import { evaluate } from './expressions.js';
import type { Machine } from './machine.js';
import { Scope } from './scope.js';
import { runBlock } from './statements.js';
import {
  ABSENT,
  Bound,
  Class,
  Closure,
  Deferred,
  isExternal,
  isOpaque,
  record,
  Table,
  type Invocation,
  type Value,
} from './values.js';

export function defineClass(machine: Machine, node: ClassExpression, outer: Scope): Value {
  const type = new Class(node.name ?? '');
  const scope = outer.child();
  type.source = { node, scope };
  type.bases = node.bases.map((base) => evaluate(machine, base, outer));
  if (machine.python) {
    runPythonBody(machine, type, node, scope);
    announceSubclass(machine, type, node, outer);
  } else {
    if (node.name) scope.entries.set(node.name, type);
    type.entries.set('prototype', type.members);
    type.members.entries.set('constructor', type);
    for (const member of node.members) defineMember(machine, type, member, scope);
  }
  return decorate(machine, type, node, outer);
}

function runPythonBody(machine: Machine, type: Class, node: ClassExpression, scope: Scope): void {
  for (const member of node.members) {
    if (member.kind === 'statements') runBlock(machine, member.body, scope);
    else if (member.kind === 'field') {
      if (!member.value) continue;
      const value = evaluate(machine, member.value, scope);
      const isNamedText =
        isExternal(value, 'enum.auto()') && type.bases.some((base) => isExternal(base, 'enum.StrEnum'));
      scope.entries.set(member.name, isNamedText ? member.name.toLowerCase() : value);
    } else if (!member.value.decorators?.some(isAccessorOf(member.name))) {
      // Methods do not see the class body's names; their decorators do.
      scope.entries.set(
        member.name,
        decorate(machine, new Closure(member.value, scope.parent as Scope, type), member.value, scope),
      );
    }
  }
  for (const [name, value] of scope.entries) type.entries.set(name, whenPresent(value));
}

/** Bases that are loaded learn of a new subclass, which is how registries of views fill. */
function announceSubclass(machine: Machine, type: Class, node: ClassExpression, scope: Scope): void {
  for (const base of type.bases.map((value) => machine.peek(value))) {
    if (!(base instanceof Class)) continue;
    base.subclasses.push(type);
    const hook = base.entries.get('__init_subclass__');
    if (!(hook instanceof Closure)) continue;
    const keywords = new Map(
      (node.keywords ?? []).map(({ name = '', value }) => [name, evaluate(machine, value, scope)]),
    );
    invoke(machine, hook, { self: type, args: [], keywords, site: machine.place, discarded: true });
  }
}

/** `@size.setter` must not displace the getter `size`. */
const isAccessorOf = (name: string) => (decorator: Expression) =>
  decorator.kind === 'member' && decorator.object.kind === 'name' && decorator.object.name === name;

function defineMember(machine: Machine, type: Class, member: ClassMember, scope: Scope): void {
  if (member.kind === 'statements') return void runBlock(machine, member.body, selfScope(type, type, scope));
  const holder = member.static ? type : type.members;
  if (member.kind === 'field') {
    if (member.static)
      holder.entries.set(member.name, member.value && evaluate(machine, member.value, selfScope(type, type, scope)));
    return;
  }
  if (member.value.setter) return;
  const method = new Closure(member.value, scope, type);
  holder.entries.set(member.name === 'constructor' ? '#constructor' : member.name, method);
  for (const decorator of member.value.decorators?.toReversed() ?? []) {
    const site = siteOf(decorator, member.value, scope);
    machine.call(evaluate(machine, decorator, scope), [holder, member.name, record({ value: method })], { site });
  }
}

const FIELD_INITIALISER: FunctionExpression = { kind: 'function', parameters: [], body: [], line: 1, endLine: 1 };

/** Where field initialisers run: they have a `this`, as a method does. */
function selfScope(self: Value, type: Class, scope: Scope): Scope {
  return new Scope(scope.module, scope, { closure: new Closure(FIELD_INITIALISER, scope, type), self });
}

function siteOf(decorator: Expression, { line, endLine }: Lines, scope: Scope): Invocation['site'] {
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
    const site = siteOf(expression, node, scope);
    const apply = (): Value => {
      const decorated = machine.byDefault(machine.call(decorator, [inner], { site }));
      return isOpaque(decorated) || decorated === undefined || target instanceof Class ? inner : decorated;
    };
    result = machine.python && machine.peek(decorator) instanceof Deferred ? machine.defer(apply) : apply();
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
    const holders = machine.python ? [ancestor, ancestor.members] : [isStatic ? ancestor : ancestor.members];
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
  if (ancestors.length === 0) return machine.python ? fillFields(machine, self, call) : undefined;
  if (!(type instanceof Class)) {
    if (type instanceof Closure) invoke(machine, type, { ...call, self, isNew: false });
    return initialise(machine, rest, self, call);
  }
  if (type.initialise) return type.initialise(self, call, machine);

  const constructor = machine.python ? type.entries.get('__init__') : type.members.entries.get('#constructor');
  if (constructor === undefined) {
    initialise(machine, rest, self, call);
    return initialiseFields(machine, type, self);
  }
  if (type.bases.length === 0) {
    // TypeScript's parameter properties are there before the fields that may read them.
    for (const [index, { field, target }] of constructor instanceof Closure
      ? constructor.node.parameters.entries()
      : []) {
      if (field && target.kind === 'name') self.entries.set(target.name, call.args[index]);
    }
    initialiseFields(machine, type, self);
  }
  invoke(machine, new Bound(constructor, self), { ...call, isNew: false });
}

export function initialiseFields(machine: Machine, type: Class, self: Table): void {
  if (machine.python || !type.source) return;
  const scope = selfScope(self, type, type.source.scope);
  for (const member of type.source.node.members) {
    if (member.kind === 'field' && !member.static && member.value) {
      machine.branches.write(self, member.name, evaluate(machine, member.value, scope));
    }
  }
}

/** The annotated fields of a Python class, inherited ones first. */
export function fieldsOf(machine: Machine, type: Class): string[] {
  return lineage(machine, type)
    .toReversed()
    .flatMap((ancestor) => (ancestor instanceof Class ? (ancestor.source?.node.members ?? []) : []))
    .flatMap((member) => (member.kind === 'field' && member.type ? [member.name] : []));
}

/** What dataclasses, named tuples and models do when they have no `__init__`: arguments become fields. */
export function fillFields(machine: Machine, self: Table, { args, keywords, site }: Invocation): void {
  const fields = fieldsOf(machine, self.type as Class);
  for (const [index, value] of args.slice(0, fields.length).entries()) self.entries.set(fields[index], value);
  for (const [name, value] of keywords ?? []) self.entries.set(name, value);
  const finish = findInherited(machine, lineage(machine, self.type as Class), '__post_init__', false);
  if (finish instanceof Closure) invoke(machine, finish, { self, args: [], site, isNew: false });
}
