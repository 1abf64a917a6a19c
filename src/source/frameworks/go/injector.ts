// Uber's fx calls constructors and functions with whatever has the type of each parameter.
import { getOrCreate } from '../../../support/collections.js';
import { invoke } from '../../evaluate/calls.js';
import { evaluate } from '../../evaluate/expressions.js';
import { itemsOf } from '../../evaluate/iteration.js';
import type { Machine, Models } from '../../evaluate/machine.js';
import { first, within } from '../../evaluate/modelling.js';
import {
  Closure,
  External,
  List,
  UNKNOWN,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../evaluate/values.js';
import type { Expression } from '../../syntax/summary.js';

class Option extends List {
  constructor(
    readonly role: 'provide' | 'invoke' | 'group',
    items: Value[],
  ) {
    super(items);
  }
}

export function injectorModels(machine: Machine): Models {
  const functionsOf = (value: Value, role: Option['role']): Closure[] => {
    const option = machine.byDefault(value);
    if (!(option instanceof Option)) return [];
    if (option.role === 'group') return option.items.flatMap((inner) => functionsOf(inner, role));
    const items = option.role === role ? option.items.map((item) => machine.byDefault(item)) : [];
    return items.filter((item) => item instanceof Closure);
  };
  const identityOf = (type: Expression | undefined, { scope }: Closure): Value => {
    const value = type && machine.force(evaluate(machine, type, scope));
    return value instanceof External ? value.name : value;
  };

  const start = (call: Invocation): Value => {
    const all = new Option('group', call.args);
    const providers = functionsOf(all, 'provide');
    const made = new Map<Closure, Value>();
    const supply = (type: Value): Value => {
      const provider = providers.find((other) => type !== UNKNOWN && identityOf(other.node.returns, other) === type);
      if (!provider) return UNKNOWN;
      const result = getOrCreate(made, provider, () => machine.defer(() => run(provider)));
      // A constructor may return an error as well.
      const hasError = provider.node.returns?.kind !== 'opaque' && machine.force(result) instanceof List;
      return hasError ? itemsOf(machine, result).items[0] : machine.force(result);
    };
    const run = (target: Closure): Value => {
      const args = target.node.parameters.map(({ type }) => supply(identityOf(type, target)));
      return invoke(machine, target, { args, site: call.site });
    };
    for (const target of functionsOf(all, 'invoke')) run(target);
    return new External('fx.App');
  };
  const option =
    (role: Option['role']): Behaviour =>
    ({ args }) =>
      new Option(role, args);
  return within('go.uber.org/fx', {
    Provide: option('provide'),
    Invoke: option('invoke'),
    Options: option('group'),
    Module: option('group'),
    Annotate: first,
    New: start,
  });
}
