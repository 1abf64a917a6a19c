import { optionsOf } from '../../evaluate/choices.js';
import { itemsOf, valuesOf } from '../../evaluate/iteration.js';
import type { Machine } from '../../evaluate/machine.js';
import { addTo } from '../../evaluate/modelling.js';
import { bind } from '../../evaluate/patterns.js';
import type { Scope } from '../../evaluate/scope.js';
import type { Semantics } from '../../evaluate/semantics.js';
import { isNullish, isPrimitive, List, Unknown, UNKNOWN, type Invocation, type Value } from '../../evaluate/values.js';
import type { Parameter } from '../../syntax/summary.js';
import { nameIn } from '../../syntax/walk.js';
import { APPEND } from './forms.js';
import { models } from './library.js';
import { modules } from './modules.js';
import { traits } from './traits.js';
import { instantiate, memberOf, readField, withType } from './values.js';

export const semantics: Semantics = {
  ...traits,
  nothing: null,
  missingMember: UNKNOWN,
  emptyIsFalse: false,
  models,
  builtinMember: memberOf,
  bindArguments,
  withType,
  iterate: valuesOf,
  equals,
  operate: (_, operator, slice, items) => (operator === APPEND && slice === null ? items : UNKNOWN),
  updateInPlace(machine, operator, slice, items) {
    const lists = operator === APPEND ? optionsOf(slice).filter((option) => option instanceof List) : [];
    for (const list of lists) addTo(machine, list, itemsOf(machine, items));
    return lists.length > 0;
  },
  classes: {
    // What a struct embeds is a field of it, and no ancestor.
    define: (_, type) => void (type.bases = []),
    instantiate,
    readField,
    holders: (type, isStatic) => (isStatic ? [] : [type.members]),
    bindMethod: (_, member) => member,
    constructorName: '',
    constructorOf: () => undefined,
    decoratorsMayWait: false,
  },
  modules,
};

function equals(a: Value, b: Value): Value {
  if (isNullish(a) || isNullish(b)) return isNullish(a) && isNullish(b);
  return isPrimitive(a) && isPrimitive(b) ? false : UNKNOWN;
}

function bindArguments(machine: Machine, parameters: readonly Parameter[], call: Invocation, scope: Scope): void {
  const [only] = call.args.map((value) => machine.peek(value));
  // `f(g())` passes all of g's results.
  const isSpread = call.args.length === 1 && only instanceof List && parameters.filter(({ rest }) => !rest).length > 1;
  const args = isSpread ? only.items : call.args;
  for (const [index, { target, type, rest }] of parameters.entries()) {
    const given = index < args.length ? args[index] : new Unknown(target.kind === 'name' ? nameIn(target) : undefined);
    const value = type ? withType(machine, given, type, scope.parent as Scope) : given;
    bind(machine, target, rest ? new List(args.slice(index), call.open) : value, scope, 'declare');
  }
}
