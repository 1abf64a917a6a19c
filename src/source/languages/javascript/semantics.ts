import { setting } from '../../evaluate/choices.js';
import { pairsOf } from '../../evaluate/iteration.js';
import { Machine } from '../../evaluate/machine.js';
import { bindElement } from '../../evaluate/patterns.js';
import { Scope } from '../../evaluate/scope.js';
import type { Semantics } from '../../evaluate/semantics.js';
import { type Invocation, type Value, isNullish, isPrimitive, List, Table, UNKNOWN } from '../../evaluate/values.js';
import type { Parameter } from '../../syntax/summary.js';
import { classes } from './classes.js';
import { models, promiseMethods } from './library/globals.js';
import { javascriptMember } from './library/members.js';
import { modules } from './modules.js';
import { traits } from './traits.js';

export const semantics: Semantics = {
  ...traits,
  nothing: undefined,
  missingMember: undefined,
  emptyIsFalse: false,
  models,
  builtinMember: javascriptMember,
  promiseMethods,
  bindArguments: bindByPosition,
  iterate: pairsOf,
  equals,
  classes,
  modules,
};

function equals(a: Value, b: Value, loosely: boolean): Value {
  if (!loosely) return false;
  if (isNullish(a) || isNullish(b)) return isNullish(a) && isNullish(b);
  // Values of different types are converted.
  return isPrimitive(a) && typeof a === typeof b ? false : UNKNOWN;
}

function bindByPosition(
  machine: Machine,
  parameters: readonly Parameter[],
  { args, open, self }: Invocation,
  scope: Scope,
): void {
  if (!scope.activation?.closure.node.arrow) scope.entries.set('arguments', new List(args, open));
  for (const [index, parameter] of parameters.entries()) {
    const given = index < args.length || !open ? args[index] : setting(undefined);
    bindElement(machine, parameter, parameter.rest ? new List(args.slice(index), open) : given, scope, 'declare');
    if (parameter.field && parameter.target.kind === 'name' && self instanceof Table) {
      machine.branches.write(self, parameter.target.name, scope.entries.get(parameter.target.name));
    }
  }
}
