import type { Unresolved } from '../../routes/table.js';
import { isConcrete, optionsOf } from '../evaluate/choices.js';
import type { Machine } from '../evaluate/machine.js';
import { namedIn, partsOf } from '../evaluate/reach.js';
import { Module, type Block, type Scope } from '../evaluate/scope.js';
import { Deferred, External, isFunction, Table, type Value } from '../evaluate/values.js';
import { someBodyText } from '../syntax/packed-summary.js';
import {
  possibleRegistrations,
  registrationTest,
  type PossibleRegistration,
  type Vocabulary,
} from '../syntax/registrations.js';
import type { Expression, Pattern, Spread } from '../syntax/summary.js';
import { findAll, walk } from '../syntax/walk.js';
import type { Router } from './router.js';
import { routerOf } from './routing.js';

type Look = (expression: Expression | Spread | undefined) => Value;

/** The first registration in each function that was never called, and in each loop that never went round. */
export function unreachedRegistrations(machine: Machine, vocabulary: Vocabulary): Unresolved[] {
  const mayRegister = registrationTest(vocabulary);
  return machine.loader.started.flatMap(({ file, unreached }) =>
    [...unreached].flatMap(([block, scope]) => {
      if (!scope || (block.kind === 'function' && !someBodyText(block, mayRegister))) return [];
      const look = lookingFrom(machine, block, scope);
      const first = possibleRegistrations(block.body, vocabulary).find((candidate) =>
        registers(candidate, look, vocabulary),
      );
      const message = 'start-up was not seen to reach this registration, so its routes are not listed';
      return first ? { file, line: first.call.line, message } : [];
    }),
  );
}

/** A router that nothing mounts may still be served by a function that names it, such as a middleware that calls it. */
export function noteUnreachedUses(machine: Machine, routers: readonly Router[]): void {
  const strays = routers.filter(
    ({ mounted, isApp, escapedAt, steps }) => !mounted && !isApp && !escapedAt && steps.length > 0,
  );
  if (strays.length === 0) return;
  const straysIn = (values: Iterable<Value>): Router[] =>
    [...values]
      .flatMap((value) => optionsOf(machine.peek(value)))
      .flatMap((value) => (routerOf(value) ? value : [...partsOf(value)]))
      .flatMap((value) => strays.filter((stray) => stray === routerOf(machine.peek(value))));
  const isInSight = (scope: Scope | undefined): boolean =>
    scope !== undefined && (straysIn(scope.entries.values()).length > 0 || isInSight(scope.parent));
  for (const { file, unreached } of machine.loader.started) {
    for (const [{ body, line, endLine }, scope] of [...unreached].filter(([, around]) => isInSight(around)))
      for (const stray of straysIn(namedIn(machine, body, scope as Scope))) stray.escapedAt ??= { file, line, endLine };
  }
}

function registers({ call, receiver, method, use }: PossibleRegistration, look: Look, { mounts }: Vocabulary): boolean {
  const targets = optionsOf(look(receiver));
  const onRouter = targets.some((target) => routerOf(target));
  if (!onRouter && targets.some((target) => target instanceof External || isKnown(target))) return false;

  const [first, last] = [call.args[0], call.args.at(-1)];
  const path = optionsOf(look(first))[0];
  const hasPath = typeof path === 'string' && path.startsWith('/');
  const isNamed = last?.kind === 'name' || last?.kind === 'member';
  if (method !== undefined && mounts.has(method)) {
    if (call.args.some((argument) => routerOf(look(argument)))) return true;
    const given = look(last);
    // A function, or what a package makes, is middleware.
    if (last?.kind === 'function' || isFunction(given) || given instanceof External) return false;
    return hasPath ? call.args.length > 1 && (onRouter || isNamed) : onRouter && isNamed;
  }
  if (onRouter) return true;
  if (!hasPath) return false;
  if (use === 'decorates' || (use === 'chained' && call.args.length === 1)) return true;
  return call.args.length > 1 && (use === 'dropped' || last?.kind === 'function' || isFunction(look(last)));
}

function isKnown(value: Value): boolean {
  return isConcrete(value) && !(value instanceof Deferred);
}

/** Reads names and their members as they are around code that did not run. Undefined for the code's own variables. */
function lookingFrom(machine: Machine, block: Block, scope: Scope): Look {
  const own = namesBoundIn(block);
  const look: Look = (expression) => {
    switch (expression?.kind) {
      case 'literal':
        return expression.value;
      case 'template':
        return expression.parts.map(look).find((part) => part !== '');
      case 'binary':
        return look(expression.left);
      case 'name': {
        const { name } = expression;
        if (name === 'this') return block.kind !== 'function' || block.arrow ? scope.method?.self : undefined;
        return own.has(name) ? undefined : machine.peek(scope.find(name)?.entries.get(name));
      }
      case 'member': {
        const object = look(expression.object);
        if (object instanceof Module) return machine.peek(object.scope.entries.get(expression.name));
        if (object instanceof External) return object;
        return object instanceof Table ? machine.peek(object.entries.get(expression.name)) : undefined;
      }
      case 'call': {
        const callee = look(expression.callee);
        return callee instanceof External ? callee : undefined;
      }
      default:
        return undefined;
    }
  };
  return look;
}

function namesBoundIn(block: Block): Set<string> {
  const targets: Pattern[] = [];
  walk(block, ({ kind, target }) => void (target && kind !== 'assign' && targets.push(target as Pattern)));
  return new Set(findAll(targets, 'name').map(({ name }) => name));
}
