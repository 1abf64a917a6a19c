import { decoratorSite } from '../../evaluate/classes.js';
import { evaluate } from '../../evaluate/expressions.js';
import { Machine } from '../../evaluate/machine.js';
import { Scope } from '../../evaluate/scope.js';
import type { ClassSemantics } from '../../evaluate/semantics.js';
import { runBlock } from '../../evaluate/statements.js';
import { Class, Closure, record, Table, type Value } from '../../evaluate/values.js';
import type { ClassMember, FunctionExpression } from '../../syntax/summary.js';

export const classes: ClassSemantics = {
  define(machine, type, node, scope) {
    if (node.name) scope.entries.set(node.name, type);
    type.entries.set('prototype', type.members);
    type.members.entries.set('constructor', type);
    for (const member of node.members) defineMember(machine, type, member, scope);
  },
  holders: (type, isStatic) => [isStatic ? type : type.members],
  bindMethod: (_, member) => member,
  constructorName: 'constructor',
  constructorOf: (type) => type.members.entries.get('#constructor'),
  initialiseFields,
  decoratorsMayWait: false,
};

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
    const site = decoratorSite(decorator, member.value, scope);
    machine.call(evaluate(machine, decorator, scope), [holder, member.name, record({ value: method })], { site });
  }
}

const FIELD_INITIALISER: FunctionExpression = { kind: 'function', parameters: [], body: [], line: 1, endLine: 1 };

/** Where field initialisers run: they have a `this`, as a method does. */
function selfScope(self: Value, type: Class, scope: Scope): Scope {
  return new Scope(scope.module, scope, { closure: new Closure(FIELD_INITIALISER, scope, type), self });
}

function initialiseFields(machine: Machine, type: Class, self: Table): void {
  if (!type.source) return;
  const scope = selfScope(self, type, type.source.scope);
  for (const member of type.source.node.members) {
    if (member.kind === 'field' && !member.static && member.value) {
      machine.branches.write(self, member.name, evaluate(machine, member.value, scope));
    }
  }
}
