import { isConcrete, optionsOf } from '../evaluate/choices.js';
import type { Machine } from '../evaluate/machine.js';
import { lookUp } from '../evaluate/members.js';
import {
  Closure,
  External,
  List,
  record,
  Regex,
  Table,
  Unknown,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../evaluate/values.js';
import { javascript } from '../languages/javascript/index.js';
import { callsDefaultOf, type Framework } from './framework.js';
import { SEGMENTS } from './paths.js';
import type { Router } from './router.js';
import { chained, fluent, perVerb, routerOf, VERBS, type Method, type Routing } from './routing.js';

/** Packages whose middleware answers requests itself. */
const SERVES_REQUESTS =
  /^(express\.static|serve-static|express-static-gzip|swagger-ui-express|http-proxy-middleware|koa-static|koa-mount)\b/;

/** Packages that make one middleware of the routers that they are given. */
const COMBINES_ROUTERS = /^(koa-convert|koa-combine-routers|compose-middleware|vhost)\b/;

/** What a package makes or exports is middleware, unless it may have been read from settings. */
function isMiddlewareOfPackage(value: Value): boolean {
  if (!(value instanceof External) || /^(config|nconf|convict)\b/.test(value.name)) return false;
  return value.call !== undefined || !/\(\)|prefix|path|base|url|route|api|version/i.test(value.name);
}

function combinedIn(value: Value): Value[] | undefined {
  if (!(value instanceof External) || !COMBINES_ROUTERS.test(value.name)) return undefined;
  return value.call?.args.length ? value.call.args : combinedIn(value.from);
}

/** Splits `use(path?, ...handlers)`. An unknown first argument is a path when a router follows it. */
export function splitPath(machine: Machine, args: readonly Value[]): { path?: Value; handlers: Value[] } {
  const [head, ...rest] = args;
  const isPath = (value: Value): boolean =>
    typeof value === 'string' ||
    value instanceof Regex ||
    (value instanceof List && isPath(machine.byDefault(value.items[0])));
  const options = optionsOf(machine.force(head)).map((option) => machine.force(option));
  const isVague = !options.some(isConcrete) && !options.every(isMiddlewareOfPackage);
  return options.some(isPath) || (isVague && rest.length > 0)
    ? { path: head, handlers: rest }
    : { handlers: [...args] };
}

/** `use`, as Express and Koa's router have it. */
export function use(
  routing: Routing,
  machine: Machine,
  router: Router,
  call: Invocation,
  copies?: () => boolean,
): void {
  const { path, handlers } = splitPath(machine, call.args);
  const prefix = path === undefined ? '' : path;
  const known = machine.byDefault(prefix);
  const below = typeof known === 'string' ? router.style.parse(known)[0] : undefined;
  const add = (handler: Value): void => {
    const combined = combinedIn(handler);
    if (combined) return routing.each(new List(combined), add);
    const child = routerOf(handler);
    if (child) return routing.mount(router, call, prefix, child, { copies });
    if (handler instanceof Unknown && handler.lost) routing.notFollowed(call, handler, 'middleware or router');
    if (handler instanceof External && SERVES_REQUESTS.test(handler.name)) routing.opaque(router, call, prefix);
    // An error handler takes four parameters, and follows the routes that it serves.
    routing.middleware(router, call, {
      prefix: below,
      anyOrder: handler instanceof Closure && handler.node.parameters.length === 4,
    });
  };
  routing.each(new List(handlers, call.open), add);
}

export const express: Framework = {
  name: 'express',
  title: 'Express',
  language: javascript,
  mention: /['"](express(-\w+-router|-ws)?|router|ultimate-express)['"]/,
  creation: callsDefaultOf('express', /\bexpress\(\)|\(['"]express['"]\)\(\)/i),
  registers: ['route', 'ws'],
  mounts: ['use'],
  routeMakers:
    /^(awilix-express\.(loadControllers|controller)|express-(openapi\.initialize|file-routing|routes-mapper)|@decorators\/express\.attachControllers|@overnightjs\/core\..*addControllers|@ts-rest\/\w+\.createExpressEndpoints)/,
  model(routing, machine) {
    const verbs = [...VERBS, 'all', 'del', 'trace', 'ws'];
    const register = (router: Router, call: Invocation, verb: string, path: Value): void =>
      routing.route(router, call, { methods: verb === 'del' ? 'delete' : verb, path, handler: call.args.at(-1) });

    const route: Method = (router, { args: [path] }) => {
      const add = (verb: string): [string, Behaviour] => [
        verb,
        (call) => {
          // In a chain with other verbs, `all` is how a route gets middleware; it is a route only when it ends the request.
          const handler = machine.force(call.args.at(-1));
          const passesOn = verb === 'all' && !(handler instanceof Closure && handler.node.parameters.length < 3);
          const prefix = machine.byDefault(path);
          if (passesOn)
            routing.middleware(router, call, {
              prefix: typeof prefix === 'string' ? router.style.parse(prefix)[0] : undefined,
            });
          else register(router, call, verb, path);
          return call.self;
        },
      ];
      return withMethods(Object.fromEntries(verbs.map(add)));
    };

    const settingsOf = (self: Table): Table => (self.entries.get('settings') as Table | undefined) ?? new Table();
    const methods: Record<string, Method> = {
      ...perVerb(
        (verb) => (router, call) => {
          if (verb === 'get' && call.args.length === 1 && !call.open)
            return lookUp(settingsOf(call.self), machine.byDefault(call.args[0]), UNKNOWN);
          register(router, call, verb, call.args[0]);
          return call.self;
        },
        verbs,
      ),
      ...chained('enable', 'disable', 'engine'),
      route,
      use: fluent((router, call) => use(routing, machine, router, call)),
      param: routing.hook,
      set: fluent((_, { self, args }) => machine.branches.write(settingsOf(self), machine.byDefault(args[0]), args[1])),
      listen: routing.listen,
    };
    const kind = { framework: 'express', style: SEGMENTS, methods };
    const app = routing.routerClass({
      ...kind,
      isApp: true,
      create: (_, { self }) => self.entries.set('settings', new Table()).set('locals', new Table()),
    });
    const router = routing.routerClass({ ...kind, isApp: false });
    return {
      patterns: [routing.derivedRouters(/^[\w@/-]*express[\w/-]*\.([A-Z]\w*)?Router$/, router)],
      exports: {
        express: app,
        'express.Router': router,
        'express-promise-router': router,
        router,
        'ultimate-express': app,
        'ultimate-express.Router': router,
        'express-ws': ({ args }) => Object.assign(record({ app: args[0] }), { open: true }),
      },
    };
  },
};
