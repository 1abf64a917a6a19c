import { argumentsOf } from '../evaluate/call-sites.js';
import { invokeMethod } from '../evaluate/calls.js';
import { optionsOf } from '../evaluate/choices.js';
import type { Environment, Machine } from '../evaluate/machine.js';
import { holdsHost, partsOf } from '../evaluate/reach.js';
import { Bound, External, isFunction, List, Native, Table, type Invocation, type Value } from '../evaluate/values.js';
import type { Language } from '../languages/language.js';
import { frameworksOf } from './index.js';
import type { Router } from './router.js';
import { routerOf, type Routing } from './routing.js';
import { vocabularyOf } from './vocabulary.js';

export type Watchers = Pick<Environment, 'progress' | 'onForeignCall' | 'onEscape' | 'onNamed' | 'onLastRound'>;

const FILLS_ROUTER = /^(register|add|attach|load)_?(routes|controllers)$/i;

/** Turns the points where the evaluator loses sight of something into reports, when routes may be behind them. */
export function watchers(language: Language, current: () => { machine: Machine; routing: Routing }): Watchers {
  const frameworks = frameworksOf(language);
  const { verbs, registers, mounts } = vocabularyOf(language);
  const makesRoutes = (name: string): boolean => frameworks.some(({ routeMakers }) => routeMakers?.test(name));
  const hasPathAndHandler = (machine: Machine, { args }: Invocation): boolean => {
    if (!isPath(machine.peek(args[0]))) return false;
    if (language.handlers === 'decorated' && machine.isDecorating) return true;
    return args.length > 1 && isFunction(machine.force(args.at(-1)));
  };
  const looksLikeRoute = (machine: Machine, name: string, call: Invocation): boolean =>
    (verbs.has(name) || registers.has(name)) && hasPathAndHandler(machine, call);

  /** An installed package may be handed the app, to serve or to watch it. More than that is a way to add routes. */
  const packageAddsRoutes = (machine: Machine, callee: External, name: string, call: Invocation): boolean => {
    if (makesRoutes(callee.name)) return true;
    const given = openedUp(machine, argumentsOf(call));
    if (given.some((value) => isRegistrar(machine, value))) return true;
    const routers = given.flatMap((value) => routerOf(value) ?? []);
    if (routers.length === 0) return routerOf(call.self) !== undefined && hasPathAndHandler(machine, call);
    return FILLS_ROUTER.test(name) || given.some(isPath) || machine.loader.isUndeclared(callee);
  };

  return {
    progress: () => current().routing.stepCount,
    onForeignCall(callee, name = '', call) {
      const { machine } = current();
      const routers = routersIn(machine, argumentsOf(call));
      // `app = instrument(app)`: what is registered on a package's wrapper goes to the app inside it.
      const wrapped = callee instanceof External ? machine.peek(callee.from?.call?.args[0]) : undefined;
      if (routerOf(wrapped)?.isApp && ((mounts.has(name) && routers.length > 0) || looksLikeRoute(machine, name, call)))
        return invokeMethod(machine, wrapped, name, call) ?? null;

      for (const router of routers) router.escapedAt ??= call.site;
      if (callee instanceof External) {
        if (packageAddsRoutes(machine, callee, name, call))
          machine.report(call.site, `the routes that ${callee.name} makes are not known`);
        return undefined;
      }
      const origin = callee.cause ? `: it comes from ${callee.cause}` : '';
      if (openedUp(machine, argumentsOf(call)).some((value) => holdsHost(machine, value, 0)))
        machine.report(call.site, `a router is handed to code that is not known${origin}`);
      else if (looksLikeRoute(machine, name, call)) machine.report(call.site, `the router is not known${origin}`);
      return undefined;
    },
    onEscape(value) {
      const { machine } = current();
      for (const router of routersIn(machine, [value])) router.escapedAt ??= machine.place;
    },
    onNamed(value, name) {
      const router = routerOf(value);
      if (router) router.name ??= name;
    },
    onLastRound(place, run) {
      const { machine, routing } = current();
      const before = routing.stepCount;
      const result = run();
      if (routing.stepCount > before)
        machine.report(place, 'this loop registers routes, and how often it runs is not known');
      return result;
    },
  };
}

function isPath(value: Value): boolean {
  const [byDefault] = optionsOf(value);
  return typeof byDefault === 'string' && /^\/(?!@repository)/.test(byDefault);
}

/** A router's bound method, or the decorator that one gave. */
function isRegistrar(machine: Machine, value: Value): boolean {
  let target = value;
  while (target instanceof Bound) target = target.target;
  return target instanceof Native && holdsHost(machine, value, 0);
}

/** The values, with lists and plain objects of options replaced by what they hold. */
function openedUp(machine: Machine, values: readonly Value[], depth = 3, seen = new Set<Value>()): Value[] {
  return values
    .flatMap((value) => optionsOf(machine.peek(value)))
    .flatMap((value) => {
      const isPlain =
        value instanceof List || (value instanceof Table && !value.type && !value.host && !isFunction(value));
      if (!isPlain || depth === 0) return [value];
      if (seen.has(value)) return [];
      seen.add(value);
      const parts = partsOf(value);
      machine.spend(parts.length >> 3);
      return openedUp(machine, parts, depth - 1, seen);
    });
}

function routersIn(machine: Machine, values: readonly Value[]): Router[] {
  return openedUp(machine, values).flatMap((value) => routerOf(value) ?? []);
}
