import type { Call, Expression, FunctionExpression, Index, Member, Property, Spread } from '../syntax/summary.js';
import { evaluateCall, isSuper, readSuper } from './call-sites.js';

import { decorate, defineClass } from './classes.js';
import { describe } from './describe.js';
import { unknownAfter } from './failures.js';
import { append, copyEntries, forEachItem, itemsOf } from './iteration.js';
import type { Machine } from './machine.js';
import { getIndex, setIndex, slice } from './members.js';
import { applyBinary, concatenate, evaluateBinary, evaluateUnary } from './operators.js';
import { bind } from './patterns.js';
import type { Scope } from './scope.js';
import { Closure, Dictionary, isNullish, List, Regex, Table, Unknown, UNKNOWN, type Value } from './values.js';
import { readVariable } from './variables.js';

export function evaluate(machine: Machine, expression: Expression, scope: Scope): Value {
  machine.spend();
  const mark = machine.registries.pending.length;
  try {
    const value = evaluateByKind(machine, expression, scope);
    machine.registries.noteResult(value, mark);
    return value;
  } catch (error) {
    return unknownAfter(error);
  }
}

function evaluateByKind(machine: Machine, expression: Expression, scope: Scope): Value {
  switch (expression.kind) {
    case 'literal':
      return expression.value;
    case 'name':
    case 'member':
    case 'index':
    case 'call':
      return evaluateNamed(machine, expression, scope);
    case 'template':
      return concatenate(
        machine,
        expression.parts.map((part) => evaluate(machine, part, scope)),
      );
    case 'regex':
      return new Regex(expression.source, expression.flags);
    case 'list':
      return evaluateItems(machine, expression.items, scope);
    case 'object':
      return evaluateObject(machine, expression.properties, scope);
    case 'slice': {
      const [start, end] = [expression.start, expression.end].map((bound) => bound && evaluate(machine, bound, scope));
      return slice(machine, evaluate(machine, expression.object, scope), start, end);
    }
    case 'dynamicImport':
      return machine.loader.importDynamically(
        scope.module,
        evaluate(machine, expression.from, scope),
        expression.from.kind === 'literal',
      );
    case 'function':
      return defineFunction(machine, expression, scope);
    case 'class':
      return defineClass(machine, expression, scope);
    case 'binary':
      return evaluateBinary(machine, expression, scope);
    case 'unary':
      return evaluateUnary(machine, expression, scope);
    case 'conditional':
      return machine.branches.either(
        machine.test(evaluate(machine, expression.test, scope)),
        () => evaluate(machine, expression.then, scope),
        () => evaluate(machine, expression.otherwise, scope),
      );
    case 'assign':
      return evaluateAssignment(machine, expression, scope);
    case 'comprehension':
      return evaluateComprehension(machine, expression, scope);
    case 'opaque':
      return UNKNOWN;
  }
}

/** An expression that users can name: in the config to give it a value, and in messages when it has none. */
function evaluateNamed(
  machine: Machine,
  expression: (Expression & { kind: 'name' }) | Member | Index | Call,
  scope: Scope,
): Value {
  const { settings } = machine.environment;
  const supplied = settings.size > 0 ? settings.get(describe(expression) ?? '') : undefined;
  if (supplied !== undefined) return supplied;

  let value: Value;
  if (expression.kind === 'name') value = readVariable(machine, expression.name, scope);
  else if (expression.kind === 'call') value = evaluateCall(machine, expression, scope);
  else if (expression.kind === 'member' && isSuper(expression.object))
    value = readSuper(machine, expression.name, scope);
  else {
    const object = evaluate(machine, expression.object, scope);
    if (expression.optional && isNullish(object)) return undefined;
    value =
      expression.kind === 'member'
        ? machine.get(object, expression.name)
        : getIndex(machine, object, evaluate(machine, expression.index, scope));
  }
  return value === UNKNOWN ? new Unknown(describe(expression)) : value;
}

export function evaluateItems(machine: Machine, items: readonly (Expression | Spread)[], scope: Scope): List {
  const list = new List();
  for (const item of items) {
    if (item.kind !== 'spread') list.items.push(evaluate(machine, item, scope));
    else append(machine, list, itemsOf(machine, evaluate(machine, item.value, scope)));
  }
  return list;
}

function evaluateObject(machine: Machine, properties: readonly (Property | Spread)[], scope: Scope): Table {
  const object = machine.semantics.indexing === 'item' ? new Dictionary() : new Table();
  for (const property of properties) {
    const value = evaluate(machine, property.value, scope);
    if (property.kind === 'spread') copyEntries(machine, object, value);
    else setIndex(machine, object, evaluate(machine, property.key, scope), value);
  }
  machine.registries.noteLiteral(object);
  return object;
}

function defineFunction(machine: Machine, node: FunctionExpression, scope: Scope): Value {
  const closure = new Closure(node, scope);
  return node.decorators ? decorate(machine, closure, node, scope) : closure;
}

const SHORT_CIRCUITS = new Set(['&&', '||', '??']);

function evaluateAssignment(
  machine: Machine,
  { target, value, operator }: Expression & { kind: 'assign' },
  scope: Scope,
): Value {
  let result: Value;
  if (operator === undefined || target.kind === 'listPattern' || target.kind === 'objectPattern') {
    result = evaluate(machine, value, scope);
  } else if (SHORT_CIRCUITS.has(operator)) {
    result = evaluateBinary(machine, { operator, left: target, right: value }, scope);
  } else {
    const [left, right] = [machine.force(evaluate(machine, target, scope)), evaluate(machine, value, scope)];
    if (machine.semantics.updateInPlace?.(machine, operator, left, right)) return left;
    result = applyBinary(machine, operator, left, right);
  }
  bind(machine, target, result, scope, machine.semantics.assignment === 'declares' ? 'declare' : 'assign');
  return result;
}

function evaluateComprehension(
  machine: Machine,
  { key, value, clauses }: Expression & { kind: 'comprehension' },
  outer: Scope,
): Value {
  const result = key ? new Dictionary() : new List();
  const run = (depth: number, scope: Scope): void => {
    const clause = clauses[depth];
    if (!clause) {
      const item = evaluate(machine, value, scope);
      if (result instanceof List) append(machine, result, new List([item]));
      else setIndex(machine, result, key && evaluate(machine, key, scope), item);
      return;
    }
    forEachItem(machine, evaluate(machine, clause.items, scope), (item) => {
      const inner = scope.child();
      bind(machine, clause.target, item, inner, 'declare');
      const filter = ([test, ...rest]: Expression[]): Value =>
        test
          ? machine.branches.either(
              machine.test(evaluate(machine, test, inner)),
              () => filter(rest),
              () => undefined,
            )
          : void run(depth + 1, inner);
      return filter(clause.tests);
    });
  };
  run(0, outer);
  return result;
}
