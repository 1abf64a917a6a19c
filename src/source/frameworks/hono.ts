import { invokeMethod } from '../evaluate/calls.js';
import { construct } from '../evaluate/classes.js';
import { first, within } from '../evaluate/modelling.js';
import { External, List, Table, withMethods, type Class, type Invocation, type Value } from '../evaluate/values.js';
import { javascript } from '../languages/javascript/index.js';
import { splitPath } from './express.js';
import type { Framework } from './framework.js';
import { keepingSlash, parseHonoPath, SEGMENTS, withoutTrailingSlash } from './paths.js';
import type { Flags, PathStyle, Router } from './router.js';
import {
  chained,
  fluent,
  perVerb,
  hasPlainArguments,
  routerOf,
  VERBS,
  type Method,
  type RouteSpec,
} from './routing.js';

type Call = Invocation & { self: Table };

const { parse, join } = keepingSlash(SEGMENTS, parseHonoPath);
const STYLE: PathStyle = { parse, join, nest: join };

export const hono: Framework = {
  name: 'hono',
  title: 'Hono',
  language: javascript,
  dispatch: 'chained',
  mention: /['":](hono(\/(tiny|quick|factory))?|@hono\/(zod-openapi|hono))['"@]/,
  creation: /\bnew (OpenAPI)?Hono\b|\.createApp\(/,
  wiring: { dispatchers: /(^|\.)app\.(request|fetch)$/ },
  registers: ['openapi'],
  model(routing, machine) {
    /** `basePath()` gives a second object that writes to the same routes. */
    const views = new WeakMap<Table, Router>();
    const lastPath = new WeakMap<Table, Value>();
    const target = (router: Router, { self }: Call): Router => views.get(self) ?? router;

    const add = (router: Router, call: Call, spec: RouteSpec): Value => {
      const handler = machine.force(spec.handler);
      const isSocket = call.args.some((arg) => arg instanceof External && /upgradeWebSocket\(\)$/.test(arg.name));
      const route = { ...spec, handler, methods: isSocket ? 'ws' : spec.methods };
      routing.route(target(router, call), call, route);
      // `/files/*` answers `/files` too.
      routing.eachText(spec.path, (text) => {
        if (typeof text !== 'string' || !/(^|\/)\*$/.test(text)) return;
        const path = withoutTrailingSlash(text.slice(0, -1));
        routing.route(target(router, call), call, { ...route, path, root: path === '' ? 'needsPrefix' : undefined });
      });
      return call.self;
    };
    const pathIn = ({ self, args }: Call, otherwise: Value): Value => {
      const path = args.length > 1 ? splitPath(machine, args).path : undefined;
      lastPath.set(self, path ?? otherwise);
      return path ?? otherwise;
    };
    const documented = (route: Value): Flags => ({
      deprecated: routing.flag(machine.get(route, 'deprecated')),
      hidden: routing.flag(machine.get(route, 'hide')),
    });
    const document: Method = (router, call) =>
      add(router, call, { methods: 'get', path: call.args[0], builtin: true, hidden: true });

    const app: Class = routing.routerClass({
      framework: 'hono',
      style: STYLE,
      isApp: true,
      create(router, { args }) {
        if (machine.byDefault(routing.option(args[0], 'strict')) === false) router.eitherSlash = true;
      },
      methods: {
        ...perVerb(
          (verb) => (router, call) =>
            add(router, call, {
              methods: verb,
              path: pathIn(call, lastPath.get(call.self) ?? '/'),
              handler: call.args.at(-1),
            }),
          [...VERBS, 'query', 'all'],
        ),
        ...chained('fire'),
        onError: routing.hook,
        notFound: routing.hook,
        doc: document,
        doc31: document,
        on: (router, call) => {
          lastPath.set(call.self, call.args[1]);
          return add(router, call, { methods: call.args[0], path: call.args[1], handler: call.args.at(-1) });
        },
        openapiRoutes: fluent((_, call) =>
          routing.each(call.args[0], (definition) => {
            if (machine.byDefault(machine.get(definition, 'addRoute')) === false) return;
            const args = ['route', 'handler'].map((key) => machine.get(definition, key));
            invokeMethod(machine, call.self, 'openapi', { ...call, args });
          }),
        ),
        openapi: (router, call) => {
          const [route, handler] = call.args;
          return add(router, call, {
            methods: machine.get(route, 'method'),
            path: machine.across(machine.get(route, 'path'), (path) =>
              typeof path === 'string' ? path.replace(/\/\{(.+?)\}/g, '/:$1') : path,
            ),
            handler,
            ...documented(route),
          });
        },
        use: (router, call) => {
          const path = machine.byDefault(pathIn(call, '*'));
          if (
            call.args.some((arg) => arg instanceof External && /serveStatic\(\)$/.test(arg.name)) &&
            typeof path === 'string'
          ) {
            routing.opaque(target(router, call), call, path.replace(/\*$/, ''));
          }
          routing.middleware(target(router, call), call, {
            prefix: typeof path === 'string' ? parse(path).at(-1) : undefined,
          });
          return call.self;
        },
        route: (router, call) => {
          routing.each(call.args[1], (value) => {
            const child = routerOf(value);
            const options = { copies: () => true, onlyLinks: hasPlainArguments(call) };
            if (child) routing.mount(target(router, call), call, call.args[0], child, options);
            else routing.missingRouter(call, value, 'sub-app');
          });
          return call.self;
        },
        mount: fluent((router, call) => routing.opaque(target(router, call), call, call.args[0])),
        basePath: (router, call) => {
          const view = Object.assign(new Table(), { type: call.self.type, host: router });
          const inner = routing.create('hono', STYLE, call.site, false);
          routing.mount(target(router, call), call, call.args[0], inner);
          views.set(view, inner);
          return view;
        },
      },
    });
    const factory = ({ args: [options] }: Invocation): Table => {
      const methods = {
        createApp: (call: Invocation) => {
          const created = construct(machine, app, call);
          machine.call(routing.option(options, 'initApp'), [created], call);
          return created;
        },
        createMiddleware: first,
        createHandlers: ({ args }: Invocation) => new List(args),
      };
      return withMethods(methods);
    };
    return {
      exports: {
        ...within(['hono', 'hono/tiny', 'hono/quick', '@hono/hono'], { Hono: app }),
        ...within('@hono/zod-openapi', { OpenAPIHono: app, createRoute: first, defineOpenAPIRoute: first, $: first }),
        ...within('hono/factory', { createFactory: factory, createMiddleware: first }),
        'chanfana.fromHono': first,
      },
    };
  },
};
