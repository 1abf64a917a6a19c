import { setting } from '../../evaluate/choices.js';
import { evaluate } from '../../evaluate/expressions.js';
import { append, copyEntries, itemsOf, keysOf } from '../../evaluate/iteration.js';
import { Machine } from '../../evaluate/machine.js';
import { concatenate, joinText } from '../../evaluate/operators.js';
import { bind } from '../../evaluate/patterns.js';
import { Scope } from '../../evaluate/scope.js';
import type { Semantics } from '../../evaluate/semantics.js';
import {
  Dictionary,
  type Invocation,
  List,
  UNKNOWN,
  type Value,
  isNullish,
  isPrimitive,
} from '../../evaluate/values.js';
import type { Parameter } from '../../syntax/summary.js';
import { classes } from './classes.js';
import { models } from './library/builtins.js';
import { pythonMember } from './library/members.js';
import { modules } from './modules.js';
import { traits } from './traits.js';

export const semantics: Semantics = {
  ...traits,
  nothing: null,
  missingMember: UNKNOWN,
  emptyIsFalse: true,
  models,
  builtinMember: pythonMember,
  bindArguments: bindByName,
  iterate: keysOf,
  equals,
  operate,
  updateInPlace(machine, operator, left, right) {
    if (operator !== '+' || !(left instanceof List)) return false;
    append(machine, left, itemsOf(machine, right));
    return true;
  },
  classes,
  modules,
};

function equals(a: Value, b: Value, loosely: boolean): Value {
  if (isNullish(a) || isNullish(b)) return isNullish(a) && isNullish(b);
  // `==` compares the contents of objects.
  return !loosely || (isPrimitive(a) && isPrimitive(b)) ? false : UNKNOWN;
}

function operate(machine: Machine, operator: string, a: Value, b: Value): Value {
  if (operator === '/' && typeof a === 'string') return joinText(joinText(a, '/'), b);
  if (operator === '%' && typeof a === 'string') {
    const [first = '', ...pieces] = a.split(/%[sd]/);
    const values = b instanceof List ? b.items : [b];
    return values.length === pieces.length
      ? concatenate(machine, [first, ...pieces.flatMap((piece, index) => [values[index], piece])])
      : UNKNOWN;
  }
  if ((operator === '+' || operator === '|') && a instanceof List && b instanceof List) {
    const sum = new List();
    for (const part of [a, b]) append(machine, sum, part);
    return sum;
  }
  if (operator === '|' && a instanceof Dictionary) {
    const union = new Dictionary();
    for (const part of [a, b]) copyEntries(machine, union, part);
    return union;
  }
  return UNKNOWN;
}

function bindByName(
  machine: Machine,
  parameters: readonly Parameter[],
  { args, keywords, open }: Invocation,
  scope: Scope,
): void {
  const unused = new Dictionary(keywords);
  let next = 0;
  for (const parameter of parameters) {
    const name = parameter.target.kind === 'name' ? parameter.target.name : '';
    let value: Value;
    if (parameter.restKeywords) value = unused;
    else if (parameter.rest) [value, next] = [new List(args.slice(next)), args.length];
    else if (!parameter.keywordOnly && next < args.length) value = args[next++];
    else if (unused.entries.has(name)) value = unused.entries.get(name);
    else {
      const byDefault = parameter.default && evaluate(machine, parameter.default, scope.parent as Scope);
      value = open || !parameter.default ? setting(byDefault, name) : byDefault;
    }
    if (!parameter.restKeywords) unused.entries.delete(name);
    bind(machine, parameter.target, value, scope, 'declare');
  }
}
