import { invoke } from '../../evaluate/calls.js';
import { whenPresent } from '../../evaluate/choices.js';
import { decorate, findInherited, initialise, lineage } from '../../evaluate/classes.js';
import { evaluate } from '../../evaluate/expressions.js';
import { Machine } from '../../evaluate/machine.js';
import { attach } from '../../evaluate/members.js';
import { Scope } from '../../evaluate/scope.js';
import type { ClassSemantics } from '../../evaluate/semantics.js';
import { runBlock } from '../../evaluate/statements.js';
import {
  Bound,
  Class,
  Closure,
  Deferred,
  isExternal,
  Native,
  Table,
  type Invocation,
  type Value,
} from '../../evaluate/values.js';
import type { ClassExpression, Expression } from '../../syntax/summary.js';

export const classes: ClassSemantics = {
  define(machine, type, node, scope) {
    runBody(machine, type, node, scope);
    announceSubclass(machine, type, node, scope.parent as Scope);
  },
  holders: (type) => [type, type.members],
  specialMember: (ancestors, name) => (name === '__init__' ? unboundInitialiser(ancestors) : undefined),
  bindMethod(machine, member, receiver) {
    if (member instanceof Deferred) return attach(machine, machine.force(member), receiver);
    if (!(member instanceof Closure) || member.binding === 'static') return member;
    if (member.binding === 'class') return new Bound(member, receiver.type ?? receiver);
    return receiver instanceof Class ? member : new Bound(member, receiver);
  },
  constructorName: '__init__',
  constructorOf: (type) => type.entries.get('__init__'),
  initialiseByDefault: fillFields,
  callMethod: '__call__',
  decoratorsMayWait: true,
};

function runBody(machine: Machine, type: Class, node: ClassExpression, scope: Scope): void {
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
    machine.registries.noteAddition(base);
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

/** `Base.__init__(self, ...)`, which also reaches the constructors of modelled classes. */
function unboundInitialiser(ancestors: readonly Value[]): Native {
  return new Native(({ args: [self, ...args], ...call }, machine) =>
    machine.across(
      self,
      (object) => void (object instanceof Table && initialise(machine, ancestors, object, { ...call, args })),
    ),
  );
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
