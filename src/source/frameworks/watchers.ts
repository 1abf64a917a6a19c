import { argumentsOf } from '../evaluate/call-sites.js';
import { invokeMethod } from '../evaluate/calls.js';
import { optionsOf } from '../evaluate/choices.js';
import type { Environment, Machine } from '../evaluate/machine.js';
import { External, isFunction, Unknown, type Invocation } from '../evaluate/values.js';
import type { Language } from '../languages/language.js';
import { frameworksOf } from './index.js';
import { routerOf, VERBS, type Routing } from './routing.js';

export type Watchers = Pick<Environment, 'progress' | 'onForeignCall' | 'onNamed' | 'onLastRound'>;

/** Turns the points where the evaluator loses sight of something into reports, when routes may be behind them. */
export function watchers(language: Language, current: () => { machine: Machine; routing: Routing }): Watchers {
  const frameworks = frameworksOf(language);
  const registering = new Set([...VERBS, ...frameworks.flatMap(({ registers = [] }) => registers)]);
  const mounting = new Set<string | undefined>(frameworks.flatMap(({ mounts = [] }) => mounts));
  const makesRoutes = (name: string): boolean => frameworks.some(({ routeMakers }) => routeMakers?.test(name));
  const looksLikeRoute = (machine: Machine, name: string | undefined, { args }: Invocation): boolean => {
    const path = machine.peek(args[0]);
    const hasHandler =
      language.handlers === 'decorated'
        ? machine.isDecorating
        : args.length > 1 && isFunction(machine.peek(args.at(-1)));
    return (
      name !== undefined && registering.has(name) && typeof path === 'string' && path.startsWith('/') && hasHandler
    );
  };
  return {
    progress: () => current().routing.stepCount,
    onForeignCall(callee, name, call) {
      const { machine } = current();
      // `app = instrument(app)`: what is registered on a package's wrapper goes to the app inside it.
      const wrapped = callee instanceof External ? machine.peek(callee.from?.call?.args[0]) : undefined;
      const mounts = mounting.has(name) && argumentsOf(call).some((value) => routerOf(machine.peek(value)));
      if (routerOf(wrapped)?.isApp && name !== undefined && (mounts || looksLikeRoute(machine, name, call)))
        return invokeMethod(machine, wrapped, name, call) ?? null;

      const routers = argumentsOf(call)
        .flatMap((value) => optionsOf(machine.peek(value)))
        .flatMap((value) => routerOf(value) ?? []);
      for (const router of routers) router.escapedAt ??= call.site;
      const fillsRouter = routers.length > 0 && /^(register|add|attach|load)_?(routes|controllers)$/i.test(name ?? '');
      if (callee instanceof External && (fillsRouter || makesRoutes(callee.name)))
        machine.report(call.site, `the routes that ${callee.name} makes are not known`);
      if (!(callee instanceof Unknown)) return undefined;
      const origin = callee.cause ? `: it comes from ${callee.cause}` : '';
      if (callee.lost && routers.length > 0)
        machine.report(call.site, `a router is handed to code that is not known${origin}`);
      else if (looksLikeRoute(machine, name, call)) machine.report(call.site, `the router is not known${origin}`);
      return undefined;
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
