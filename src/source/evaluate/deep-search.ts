import { getOrCreate } from '../../support/collections.js';
import type { FunctionExpression } from '../syntax/summary.js';
import { findAll } from '../syntax/walk.js';
import { optionsOf } from './choices.js';
import { lineage } from './classes.js';
import type { Machine } from './machine.js';
import { holdsHost, namedIn, partsOf } from './reach.js';
import { Module } from './scope.js';
import {
  Bound,
  Class,
  Closure,
  Deferred,
  Dictionary,
  isFunction,
  isPrimitive,
  Table,
  type Cells,
  type Value,
} from './values.js';

/** A step to a value. With a name, only code that spells that name takes it. */
type Step = [name: Value, value: Value];

const unnamed = (values: readonly Value[]): Step[] => values.map((value) => [undefined, value]);
const membersOf = ({ entries }: Cells): Step[] =>
  [...entries].map(([key, value]) => [typeof key === 'string' && !/^(#|__)/.test(key) ? key : undefined, value]);

const memberNames = new WeakMap<FunctionExpression, string[]>();

/**
 * Searches to any depth for what a value leads to. It is too slow for every call, so it is asked afterwards, about
 * what evaluation left out. It reads a function's code only where `readsCodeIn` says that this may lead somewhere.
 */
export class DeepSearch {
  private readonly barren = new Set<Value>();
  private readonly steps = new Map<Value, Step[]>();

  constructor(
    private readonly machine: Machine,
    private readonly isWanted: (value: Value) => boolean,
    private readonly readsCodeIn: (module: Module) => boolean,
  ) {}

  finds(roots: readonly Value[]): boolean {
    const seen = new Set<Value>(roots);
    // The set grows while it is walked.
    for (const value of seen) {
      if (isPrimitive(value) || this.barren.has(value)) continue;
      if (this.isWanted(value)) return true;
      for (const [, next] of this.stepsFrom(value)) seen.add(next);
    }
    for (const value of seen) this.barren.add(value);
    return false;
  }

  findsIn(module: Module): boolean {
    return this.finds([...module.scope.entries.values(), ...partsOf(module.handle)]);
  }

  /** The same for code that holds only these words. The functions that it gets to add their own. */
  findsByName(root: Value, words: ReadonlySet<Value>): boolean {
    const known = new Set<Value>([undefined, ...words]);
    const waiting = new Map<Value, Value[]>();
    const seen = new Set<Value>([root]);
    for (const value of seen) {
      if (isPrimitive(value) || this.barren.has(value)) continue;
      if (this.isWanted(value)) return true;
      for (const name of value instanceof Closure && this.readsCodeIn(value.scope.module) ? namesIn(value) : []) {
        known.add(name);
        for (const next of waiting.get(name) ?? []) seen.add(next);
      }
      for (const [name, next] of this.stepsFrom(value)) {
        if (known.has(name)) seen.add(next);
        else getOrCreate(waiting, name, () => []).push(next);
      }
    }
    return false;
  }

  private stepsFrom(value: Value): Step[] {
    return getOrCreate(this.steps, value, () => {
      const { machine } = this;
      const isRead = value instanceof Deferred && value.source?.started && this.readsCodeIn(value.source);
      const options = optionsOf(isRead ? machine.force(value) : machine.peek(value));
      if (options[0] !== value) return unnamed(options);
      if (value instanceof Module) return this.readsCodeIn(value) ? this.exportsOf(value) : [];
      if (value instanceof Closure) return [...membersOf(value), ...unnamed(this.closedOver(value))];
      if (value instanceof Class) return [...membersOf(value), ...unnamed([value.members, ...value.bases])];
      if (!(value instanceof Table) || value instanceof Bound || value instanceof Dictionary)
        return unnamed(partsOf(value));
      return [...membersOf(value), ...unnamed([value.prototype]), ...this.methodsOf(value)];
    });
  }

  private exportsOf({ scope, handle, exports, stars }: Module): Step[] {
    const listed = [...exports].map(([name, local]): Step => [
      name === this.machine.semantics.defaultExport ? undefined : name,
      scope.entries.get(local),
    ]);
    const own = this.machine.semantics.exports === 'everything' ? membersOf(scope) : listed;
    return [...own, ...unnamed([...partsOf(handle), ...stars])];
  }

  /** An object's constructor has run already. */
  private methodsOf({ type }: Table): Step[] {
    const { classes } = this.machine.semantics;
    return (type ? lineage(this.machine, type) : [])
      .filter((ancestor) => ancestor instanceof Class)
      .flatMap((ancestor) =>
        classes
          .holders(ancestor, false)
          .flatMap(membersOf)
          .filter(([, member]) => member !== ancestor && member !== classes.constructorOf(ancestor)),
      );
  }

  private closedOver({ node, scope }: Closure): Value[] {
    const { machine } = this;
    if (this.readsCodeIn(scope.module)) return namedIn(machine, node.body, scope);
    const locals: Value[] = [];
    for (let around = scope; around.parent; around = around.parent) locals.push(...around.entries.values());
    if (locals.some((local) => holdsHost(machine, local, 1))) return namedIn(machine, node.body, scope);
    // A wrapper leads wherever the functions that it was made around do.
    return locals.filter((local) => isFunction(machine.peek(local)));
  }
}

function namesIn({ node }: Closure): string[] {
  return getOrCreate(memberNames, node, () => findAll(node.body, 'member').map(({ name }) => name));
}
