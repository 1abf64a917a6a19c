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
import type { PathStyle, Router, RouterStep } from './router.js';
import {
  chained,
  fluent,
  NODE_VERBS,
  perVerb,
  hasPlainArguments,
  routerOf,
  type Method,
  type Routing,
} from './routing.js';

/** Packages whose middleware answers requests itself. */
const SERVES_REQUESTS =
  /^(express\.static|serve-static|express-static-gzip|swagger-ui-express|http-proxy-middleware|koa-static|koa-mount)\b/;

/** Packages whose middleware answers GraphQL queries, at whatever path it is given. */
const SERVES_GRAPHQL =
  /^(express-graphql(\.graphqlHTTP)?|graphql-http[\w/]*\.createHandler|@(apollo\/server|as-integrations)[\w/]*\.expressMiddleware)\(\)$/;

/** Packages that make one middleware of the routers that they are given. */
const COMBINES_ROUTERS = /^(koa-convert|koa-combine-routers|compose-middleware|vhost)\b/;

/** What a package makes or exports is middleware, unless it may have been read from settings. */
function isMiddlewareOfPackage(value: Value): boolean {
  if (!(value instanceof External) || /^(config|nconf|convict)\b/.test(value.name)) return false;
  return value.call !== undefined || !/\(\)|prefix|path|base|url|route|api|version/i.test(value.name);
}

/** Middleware is made by a call, and comes from a package that the project lists. A router has a path to itself. */
function mayBeRouter(machine: Machine, value: External, hasPath: boolean): boolean {
  if (/rout(er|es)(\(\))?$/i.test(value.name)) return true;
  const signs = [hasPath, value.call === undefined, machine.loader.isUndeclared(value)];
  return signs.filter(Boolean).length > 1;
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
    if (child) return routing.mount(router, call, prefix, child, { copies, onlyLinks: hasPlainArguments(call) });
    const isLast = machine.peek(handlers.at(-1)) === handler;
    if (handler instanceof Unknown && (handler.lost || (isLast && path !== undefined)))
      routing.notFollowed(call, handler, 'middleware or router');
    if (handler === undefined && isLast) routing.notFollowed(call, UNKNOWN, 'middleware or router');
    if (handler instanceof External) {
      if (SERVES_REQUESTS.test(handler.name)) routing.opaque(router, call, prefix);
      else if (SERVES_GRAPHQL.test(handler.name))
        routing.route(router, call, { methods: 'post', path: path ?? '/', handler, eitherSlash: true });
      else if (isLast && mayBeRouter(machine, handler, path !== undefined))
        routing.missingRouter(call, handler, 'router');
    }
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
  dispatch: 'chained',
  mention: /['"](express(-\w+-router|-ws)?|router|ultimate-express)['"]/,
  creation: callsDefaultOf('express', /\bexpress\(\)|\(['"]express['"]\)\(\)/i),
  wiring: { dispatchers: /(^|\.)app\.handle$/ },
  registers: ['route', 'ws'],
  mounts: ['use'],
  routeMakers:
    /^(awilix-express\.(loadControllers|controller)|express-(openapi\.initialize|file-routing|routes-mapper)|@decorators\/express\.attachControllers|@overnightjs\/core\..*addControllers|@ts-rest\/\w+\.createExpressEndpoints)/,
  model(routing, machine) {
    const verbs = [...NODE_VERBS, 'all', 'del', 'ws'];
    const register = (router: Router, call: Invocation, verb: string, path: Value): void =>
      routing.route(router, call, {
        methods: verb === 'del' ? 'delete' : verb,
        path,
        handler: call.args.at(-1),
        // A mount takes the slash after its prefix, however strict the router is.
        ...(path === '/' && { eitherSlash: true }),
      });

    const route: Method = (router, { args: [path] }) => {
      // Beside other verbs, `all` is how a route gets middleware, unless it cannot pass the request on.
      let hasVerb = false;
      let provisional: RouterStep[] = [];
      const add = (verb: string): [string, Behaviour] => [
        verb,
        (call) => {
          const handler = machine.force(call.args.at(-1));
          const mayPassOn = verb === 'all' && !(handler instanceof Closure && handler.node.parameters.length < 3);
          const prefix = machine.byDefault(path);
          if (mayPassOn)
            routing.middleware(router, call, {
              prefix: typeof prefix === 'string' ? router.style.parse(prefix)[0] : undefined,
            });
          if (mayPassOn && hasVerb) return call.self;
          if (!mayPassOn) for (const step of provisional.splice(0)) router.steps.splice(router.steps.indexOf(step), 1);
          const known = router.steps.length;
          register(router, call, verb, path);
          if (mayPassOn) provisional = [...provisional, ...router.steps.slice(known)];
          else hasVerb = true;
          return call.self;
        },
      ];
      return withMethods(Object.fromEntries(verbs.map(add)));
    };

    const settingsOf = (self: Table): Table => (self.entries.get('settings') as Table | undefined) ?? new Table();
    const configure = (value?: boolean): Method =>
      fluent((router, { self, args }) => {
        const [name, given] = [machine.byDefault(args[0]), value ?? args[1]];
        if (name === 'strict routing') router.eitherSlash = !routing.flag(given);
        machine.branches.write(settingsOf(self), name, given);
      });
    // Before version 5, a wildcard has no name: what follows it is text.
    const style: PathStyle = {
      ...SEGMENTS,
      parse: (path) =>
        SEGMENTS.parse(/\*\w/.test(path) && routing.majorOf('express') === 4 ? path.replace(/\*(?=\w)/g, '*\\') : path),
    };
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
      ...chained('engine'),
      enable: configure(true),
      disable: configure(false),
      route,
      use: fluent((router, call) => use(routing, machine, router, call)),
      param: routing.hook,
      set: configure(),
      listen: routing.listen,
    };
    const kind = { framework: 'express', style, methods };
    const app = routing.routerClass({
      ...kind,
      isApp: true,
      create(created, { self }) {
        created.eitherSlash = true;
        self.entries.set('settings', new Table()).set('locals', new Table());
      },
    });
    const router = routing.routerClass({
      ...kind,
      isApp: false,
      create: (created, { args }) => (created.eitherSlash = !routing.flag(routing.option(args[0], 'strict'))),
    });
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
