import type { Machine } from '../evaluate/machine.js';
import { Class, Closure, isFunction, isNullish, List, type Invocation, type Value } from '../evaluate/values.js';
import { withoutTrailingSlash } from './paths.js';
import type { PathStyle, Router } from './router.js';
import { VERBS, type Routing } from './routing.js';

export const RULES: PathStyle = {
  parse: (rule) => [
    rule.replace(
      /<(?:(\w+)(?:\([^>]*\))?:)?(\w+)>/g,
      (_, converter, name) => `{${name}${converter === 'path' ? ':path' : ''}}`,
    ),
  ],
  join: (prefix, rule) => (rule === '' ? prefix : `${withoutTrailingSlash(prefix)}/${rule.replace(/^\/+/, '')}`),
};

/** Adds a view's routes: a class answers the verbs that it has methods for. */
export function addView(
  routing: Routing,
  machine: Machine,
  router: Router,
  call: Invocation,
  path: Value,
  view: Value,
): void {
  const type = machine.byDefault(view);
  const given = machine.byDefault(call.keywords?.get('methods'));
  const own =
    type instanceof Class || type instanceof Closure ? machine.byDefault(machine.get(type, 'methods')) : undefined;
  const defined =
    type instanceof Class ? VERBS.filter((verb) => isFunction(machine.byDefault(machine.get(type, verb)))) : [];
  const implied = own instanceof List ? own : new List(defined.length > 0 ? defined : ['get']);
  const methods = isNullish(given) ? implied : given;
  const isSocket = routing.flag(call.keywords?.get('websocket'));
  routing.eachText(isSocket ? 'ws' : methods, (method) => {
    const verb = typeof method === 'string' ? method.toLowerCase() : '';
    routing.route(router, call, {
      methods: method,
      path,
      handler: defined.includes(verb) ? machine.get(type, verb) : view,
    });
  });
}
