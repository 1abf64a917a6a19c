import { invokeMethod } from '../../evaluate/calls.js';
import type { Machine, Models } from '../../evaluate/machine.js';
import { argument, within } from '../../evaluate/modelling.js';
import { List, Native, type Class, type Invocation, type Table, type Value } from '../../evaluate/values.js';
import { importObject } from '../../languages/python/library/modules.js';
import { withoutTrailingSlash } from '../paths.js';
import type { PathStyle, Router } from '../router.js';
import { perVerb, routerOf, type Method, type Routing } from '../routing.js';

const NINJA_PATHS: PathStyle = {
  parse: (path) => [
    path.replace(
      /[{<](?:(\w+):)?(\w+)[}>]/g,
      (_, converter, name) => `{${name}${converter === 'path' ? ':path' : ''}}`,
    ),
  ],
  join: (prefix, path) => (path === '' ? prefix : `${withoutTrailingSlash(prefix)}/${path.replace(/^\/+/, '')}`),
};

const DOCS = { openapi_url: '/openapi.json', docs_url: '/docs' };

/** django-ninja. An API is no app: it is served through `path("api/", api.urls)`. */
export function ninjaModels(routing: Routing, machine: Machine): Models {
  const keyword = (call: Invocation, name: string): Value => call.keywords?.get(name);
  const decorator = (call: Invocation, methods: Value, path: Value): Native =>
    new Native(({ args: [view], site }) => {
      invokeMethod(machine, call.self, 'add_api_operation', {
        args: [path, methods, view],
        keywords: call.keywords,
        site,
      });
      return view;
    });
  const verb =
    (name: string): Method =>
    (_, call) =>
      decorator(call, new List([name.toUpperCase()]), argument(call, 0, 'path'));
  const hook: Method = (router, call) => void routing.hook(router, call);

  const methods: Record<string, Method> = {
    ...perVerb(verb, ['get', 'post', 'put', 'patch', 'delete']),
    api_operation: (_, call) => decorator(call, argument(call, 0, 'methods'), argument(call, 1, 'path')),
    add_api_operation: (router, call) =>
      void routing.route(router, call, {
        path: argument(call, 0, 'path'),
        methods: argument(call, 1, 'methods'),
        handler: argument(call, 2, 'view_func'),
        deprecated: routing.flag(keyword(call, 'deprecated')),
        hidden: machine.byDefault(keyword(call, 'include_in_schema')) === false,
      }),
    add_router: (router, call) =>
      void routing.each(argument(call, 1, 'router'), (given) => {
        const value = typeof given === 'string' ? machine.byDefault(importObject(machine, given, call)) : given;
        const child = routerOf(value);
        if (!child) return routing.missingRouter(call, value, 'router');
        routing.mount(router, call, argument(call, 0, 'prefix'), child, { guarded: call.keywords?.has('auth') });
      }),
    add_exception_handler: hook,
    add_decorator: hook,
    exception_handler: (router, call) =>
      new Native(({ args: [handler], site }) => {
        hook(router, { ...call, site });
        return handler;
      }),
  };

  const createRouter = (router: Router, call: Invocation & { self: Table }): void => {
    if (['auth', 'throttle', 'renderer', 'parser'].some((name) => call.keywords?.has(name))) hook(router, call);
  };
  const createApi = (router: Router, call: Invocation & { self: Table }): void => {
    createRouter(router, call);
    call.self.entries.set('urls', call.self).set('default_router', call.self);
    for (const [name, usual] of Object.entries(DOCS)) {
      const path = machine.byDefault(call.keywords?.has(name) ? keyword(call, name) : usual);
      if (typeof path !== 'string') break;
      routing.route(router, call, { methods: 'get', path, builtin: true, hidden: true });
    }
  };
  const classOf = (create: typeof createApi): Class =>
    routing.routerClass({ framework: 'django', style: NINJA_PATHS, isApp: false, methods, create });
  const [api, router] = [classOf(createApi), classOf(createRouter)];
  return {
    ...within(['ninja', 'ninja.main'], { NinjaAPI: api }),
    ...within(['ninja', 'ninja.router', 'ninja_extra'], { Router: router }),
    'ninja.pagination.RouterPaginated': router,
    'ninja_extra.NinjaExtraAPI': api,
  };
}
