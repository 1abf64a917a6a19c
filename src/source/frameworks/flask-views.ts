import { lineage } from '../evaluate/classes.js';
import type { Machine } from '../evaluate/machine.js';
import { argument } from '../evaluate/modelling.js';
import {
  Class,
  Closure,
  Dictionary,
  External,
  isFunction,
  isNullish,
  List,
  record,
  Table,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../evaluate/values.js';
import { withoutTrailingSlash } from './paths.js';
import type { Path, PathStyle, Router } from './router.js';
import { VERBS, type Routing } from './routing.js';

export const RULES: PathStyle = {
  parse: (rule) => [
    rule.replace(
      /<(?:(\w+)(?:\([^>]*\))?:)?(\w+)>/g,
      // The app may learn of a converter after the rule, so the name stays until `applyUrlMaps`.
      (_, converter: string | undefined, name: string) => `{${name}${converter ? `:${converter}` : ''}}`,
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
  if (routing.flag(call.keywords?.get('build_only'))) return;
  const isStrict = machine.byDefault(call.keywords?.get('strict_slashes'));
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
      eitherSlash: typeof isStrict === 'boolean' ? !isStrict : undefined,
      handler: defined.includes(verb) ? machine.get(type, verb) : view,
    });
  });
}

/** `app.url_map`: its converters, whether slashes are strict, and rules that are added by hand. */
export function urlMap(routing: Routing, machine: Machine, app: Router): Table {
  const add: Behaviour = (call) => {
    const rule = machine.byDefault(call.args[0]);
    if (!(rule instanceof External && rule.name.endsWith('.Rule()') && rule.call))
      return void machine.report(call.site, 'the rules that this adds are not known');
    return void addView(routing, machine, app, rule.call, argument(rule.call, 0, 'string'), undefined);
  };
  return Object.assign(withMethods({ add }, record({ converters: new Dictionary() })), {
    open: true,
    host: { of: app },
  });
}

/** Once the program has run, each converter is known to span segments or not. */
export function applyUrlMaps(routing: Routing, machine: Machine, maps: ReadonlyMap<Router, Table>): void {
  const spanning = new Set<Value>(['path']);
  for (const [app, { entries }] of maps) {
    app.eitherSlash = machine.byDefault(entries.get('strict_slashes')) === false;
    const converters = entries.get('converters');
    for (const [name, type] of converters instanceof Table ? converters.entries : [])
      if (spansSegments(machine, machine.byDefault(type))) spanning.add(name);
  }
  const settle = (path: Path): Path =>
    typeof path === 'string'
      ? path.replace(
          /\{(\w+):(\w+)\}/g,
          (_, name: string, converter: string) => `{${name}${spanning.has(converter) ? ':path' : ''}}`,
        )
      : path;
  for (const step of routing.routers.flatMap(({ framework, steps }) => (framework === 'flask' ? steps : []))) {
    if (step.kind === 'route') step.path = settle(step.path);
    else if (step.kind !== 'middleware') step.prefix = settle(step.prefix);
  }
}

function spansSegments(machine: Machine, converter: Value): boolean {
  const ancestors = converter instanceof Class ? lineage(machine, converter) : [converter];
  const isolates = machine.byDefault(machine.get(converter, 'part_isolating'));
  if (typeof isolates === 'boolean') return !isolates;
  return ancestors.some((ancestor) => ancestor instanceof External && ancestor.name.endsWith('.PathConverter'));
}
