import { invoke, invokeMethod } from '../evaluate/calls.js';
import { argument, within } from '../evaluate/modelling.js';
import { applyBinary } from '../evaluate/operators.js';
import {
  Class,
  External,
  isFunction,
  isNullish,
  List,
  Native,
  Table,
  Unknown,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../evaluate/values.js';
import { python } from '../languages/python/index.js';
import { importObject } from '../languages/python/library/modules.js';
import { uvicornCommand } from './fastapi-start.js';
import { includesAreCopies } from './fastapi-version.js';
import type { Framework } from './framework.js';
import { withoutTrailingSlash } from './paths.js';
import type { Flags, PathStyle, Router } from './router.js';
import { perVerb, hasPlainArguments, routerOf, VERBS, type Method } from './routing.js';

type Call = Invocation & { self: Table };

const EXACT: PathStyle = {
  parse: (path) => [path.replace(/\{(\w+):(?!path\})\w+\}/g, '{$1}')],
  join: (prefix, path) => prefix + path,
};

const DOCS = {
  openapi_url: '/openapi.json',
  docs_url: '/docs',
  redoc_url: '/redoc',
  swagger_ui_oauth2_redirect_url: '/docs/oauth2-redirect',
};

export const fastapi: Framework = {
  name: 'fastapi',
  title: 'FastAPI',
  language: python,
  dispatch: 'ordered',
  mention: /\b(FastAPI|Starlette)\(|\wRouter\(|\.(include_router|add_api_route)\(/,
  creation: /\b(FastAPI|FastAPIOffline|Starlette)\(|\(FastAPI\):/,
  wiring: { dispatchers: /\.(TestClient|ASGITransport)$/ },
  registers: ['route', 'api_route', 'websocket', 'add_api_route', 'add_route', 'add_api_websocket_route'],
  mounts: ['include_router', 'mount'],
  routeMakers: /^fastapi_versioning\.VersionedFastAPI/,
  injectors: ['Depends', 'Security'],
  startCommand: uvicornCommand,
  model(routing, machine) {
    const keyword = (call: Invocation, name: string): Value => call.keywords?.get(name);
    const flagsIn = (call: Invocation): Flags => ({
      deprecated: routing.flag(keyword(call, 'deprecated')),
      hidden: machine.byDefault(keyword(call, 'include_in_schema')) === false,
    });
    const defaults = new WeakMap<Router, Flags>();
    const flagsOf = (router: Router, call: Invocation): Flags => {
      const [own, inherited] = [flagsIn(call), defaults.get(router)];
      return { deprecated: own.deprecated || inherited?.deprecated, hidden: own.hidden || inherited?.hidden };
    };
    const prefixed = ({ self }: Call, path: Value): Value =>
      applyBinary(machine, 'text', self.entries.get('prefix') ?? '', path);

    /** Starlette's own methods know nothing of an APIRouter's prefix. */
    const adder =
      (origin: 'fastapi' | 'starlette', fixed?: string): Method =>
      (router, call) => {
        const given = machine.byDefault(argument(call, 2, 'methods'));
        const handler = argument(call, 1, 'endpoint') ?? keyword(call, 'route');
        const path = argument(call, 0, 'path');
        return void routing.route(router, call, {
          methods:
            fixed ??
            (isNullish(given) ? (origin === 'fastapi' ? 'get' : methodsOf(machine.byDefault(handler))) : given),
          path: origin === 'fastapi' ? prefixed(call, path) : path,
          handler,
          ...flagsOf(router, call),
        });
      };
    /** A function answers GET, and a class endpoint the verbs that it defines. Any other ASGI app is given every method. */
    const methodsOf = (endpoint: Value): Value => {
      if (endpoint instanceof External) return /\.[A-Z]\w*\(\)$|asgi/.test(endpoint.name) ? 'all' : 'get';
      if (!(endpoint instanceof Table) || isFunction(endpoint)) return 'get';
      const defined = endpoint instanceof Class ? VERBS.filter((verb) => isFunction(machine.get(endpoint, verb))) : [];
      return defined.length > 0 ? new List(defined) : 'all';
    };
    // Through the object's own methods, because subclasses override them.
    const decorator =
      (target: string): Method =>
      (_, call) =>
        new Native(({ args: [endpoint], site }) => {
          const keywords = new Map(call.keywords);
          keywords.delete('path');
          invokeMethod(machine, call.self, target, {
            args: [argument(call, 0, 'path'), endpoint, ...call.args.slice(1)],
            keywords,
            site,
          });
          return endpoint;
        });
    const verb =
      (name: string): Method =>
      (_, call) =>
        invokeMethod(machine, call.self, 'api_route', {
          ...call,
          self: undefined,
          keywords: new Map([...(call.keywords ?? []), ['methods', new List([name.toUpperCase()])]]),
        });
    const hook: Method = (router, call) => void routing.middleware(router, call, { anyOrder: true });
    const hookDecorator: Method = (router, call) =>
      new Native(({ args: [target], site }) => {
        hook(router, { ...call, site });
        return target;
      });

    const mount: Method = (router, call) => {
      const prefix = machine.across(argument(call, 0, 'path'), (path) =>
        typeof path === 'string' ? withoutTrailingSlash(path) : path,
      );
      const listed = keyword(call, 'routes');
      routing.each(listed ? invoke(machine, apiRouter, { ...call, args: [] }) : argument(call, 1, 'app'), (value) => {
        const child = routerOf(value) ?? routing.wrappedRouter(value);
        if (child) routing.mount(router, call, prefix, child, { isOfApp: true });
        else if (value instanceof Unknown) routing.notFollowed(call, value, 'mounted app');
        else routing.opaque(router, call, prefix);
      });
      return undefined;
    };

    const methods: Record<string, Method> = {
      ...perVerb(verb, [...VERBS, 'trace']),
      api_route: decorator('add_api_route'),
      route: decorator('add_route'),
      add_api_route: adder('fastapi'),
      add_route: adder('starlette'),
      websocket: decorator('add_api_websocket_route'),
      websocket_route: decorator('add_websocket_route'),
      add_api_websocket_route: adder('fastapi', 'ws'),
      add_websocket_route: adder('starlette', 'ws'),
      mount,
      add_middleware: hook,
      add_exception_handler: hook,
      middleware: hookDecorator,
      exception_handler: hookDecorator,
      include_router: (router, call) => {
        const prefix = prefixed(call, keyword(call, 'prefix') ?? (call.open ? UNKNOWN : ''));
        const options = {
          ...flagsOf(router, call),
          guarded: call.keywords?.has('dependencies'),
          copies: () => includesAreCopies(machine),
          dropsApps: true,
          onlyLinks: hasPlainArguments(call),
        };
        routing.each(argument(call, 0, 'router'), (value) => {
          const child = routerOf(value);
          if (child) routing.mount(router, call, prefix, child, options);
          else routing.missingRouter(call, value, 'router');
        });
        return undefined;
      },
    };

    /** `Route(...)` and its kin in a `routes=[...]` list: each is the call that adds it. */
    const listed =
      (method: string): Behaviour =>
      (call) =>
        new Native(({ args: [self] }) => invokeMethod(machine, self, method, call));
    const addListed = (router: Router, call: Call, routes: Value): undefined =>
      void routing.each(routes, (item) => {
        const owner = listOwners.get(item);
        if (owner) routing.mount(router, call, '', owner, { copies: () => true });
        else if (item instanceof Native) machine.call(item, [call.self], call);
        else routing.notFollowed(call, item, 'route');
      });
    /** A router's `routes`, which programs hand to another router or add to. Its items are not known. */
    const listOwners = new Map<Value, Router>();
    const routeList = (router: Router, self: Table): Table => {
      const add: Behaviour = (call) => addListed(router, { ...call, self }, call.args.at(-1));
      const list = withMethods({ append: add, extend: add, insert: add });
      list.open = true;
      listOwners.set(list, router);
      return list;
    };
    const create = (router: Router, call: Call): void => {
      router.hasLifespan =
        call.open === true || ['lifespan', 'on_startup', 'on_shutdown'].some((name) => call.keywords?.has(name));
      defaults.set(router, flagsIn(call));
      call.self.entries
        .set('prefix', keyword(call, 'prefix') ?? (call.open && !router.isApp ? UNKNOWN : ''))
        .set('routes', routeList(router, call.self));
      if (router.isApp)
        call.self.entries.set('router', call.self).set('state', Object.assign(new Table(), { open: true }));
      if (['dependencies', 'route_class', 'middleware', 'exception_handlers'].some((name) => call.keywords?.has(name)))
        hook(router, call);
      addListed(router, call, keyword(call, 'routes'));
      routing.later(keyword(call, 'lifespan'), [call.self], call);
    };
    const addDocs = (router: Router, call: Call): void => {
      const url = (name: keyof typeof DOCS): Value => (call.keywords?.has(name) ? keyword(call, name) : DOCS[name]);
      const add = (name: keyof typeof DOCS, ...then: (keyof typeof DOCS)[]): Value =>
        machine.branches.either(
          machine.test(url(name)),
          () => {
            routing.eachKnownText(url(name), (text) =>
              routing.route(router, call, { methods: 'get', path: text, builtin: true, hidden: true }),
            );
            return void then.forEach((next) =>
              next === 'docs_url' ? add(next, 'swagger_ui_oauth2_redirect_url') : add(next),
            );
          },
          () => undefined,
        );
      add('openapi_url', 'docs_url', 'redoc_url');
    };

    const kind = { framework: 'fastapi', style: EXACT, methods };
    const apiRouter = routing.routerClass({ ...kind, isApp: false, create });
    const starlette = routing.routerClass({ ...kind, isApp: true, create });
    const app = routing.routerClass({
      ...kind,
      isApp: true,
      create: (router, call) => {
        create(router, call);
        addDocs(router, call);
      },
    });
    return {
      patterns: [routing.derivedRouters(/^fastapi_(?!crud)\w+(\.\w+)*\.[A-Z]\w*Router$/, apiRouter)],
      exports: {
        ...within(['fastapi', 'fastapi.applications'], { FastAPI: app }),
        ...within(['fastapi', 'fastapi.routing'], { APIRouter: apiRouter }),
        ...within('starlette.routing', {
          Router: apiRouter,
          Route: listed('add_route'),
          WebSocketRoute: listed('add_websocket_route'),
          Mount: listed('mount'),
        }),
        'fastapi_offline.FastAPIOffline': app,
        'starlette.applications.Starlette': starlette,
        'fastapi.routing.APIRoute': listed('add_api_route'),
        'uvicorn.run': (call) => {
          const given = machine.byDefault(argument(call, 0, 'app'));
          // A script that names its own module has made its app already.
          if (typeof given === 'string' && routing.routers.some((router) => router.isApp)) return undefined;
          const target = machine.byDefault(typeof given === 'string' ? importObject(machine, given, call) : given);
          const router = routerOf(isFunction(target) ? machine.byDefault(machine.call(target, [], call)) : target);
          return router && void (router.started = true);
        },
      },
    };
  },
};
