import { posix } from 'node:path';
import { shellQuote } from '../../support/text.js';
import { invokeMethod } from '../evaluate/calls.js';
import { construct } from '../evaluate/classes.js';
import { forEachItem, itemsOf, pairsOf } from '../evaluate/iteration.js';
import { argument, within } from '../evaluate/modelling.js';
import {
  Class,
  Deferred,
  isNullish,
  List,
  Native,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Invocation,
  type Table,
  type Value,
} from '../evaluate/values.js';
import { python } from '../languages/python/index.js';
import { flaskApis } from './flask-apis.js';
import { configuration } from './flask-config.js';
import { addView, applyUrlMaps, RULES, urlMap } from './flask-views.js';
import type { Framework } from './framework.js';
import type { Router } from './router.js';
import { perVerb, hasPlainArguments, routerOf, type Method } from './routing.js';

export const flask: Framework = {
  name: 'flask',
  title: 'Flask',
  language: python,
  mention:
    /\b((API)?(Flask|Blueprint)|Quart|OpenAPI|Namespace|Api)\(|\.(register_blueprint|add_url_rule|add_resource|add_namespace)\(/,
  creation: /\b(Flask|APIFlask|OpenAPI|Quart)\(|\((Flask|Quart)\):/,
  wiring: { dispatchers: /\.test_client$/ },
  registers: ['route', 'add_url_rule', 'add_resource'],
  mounts: ['register_blueprint'],
  ambient: ['flask.current_app'],
  routeMakers: /^flask_class(ful|y)\.FlaskView\.register/,
  startCommand: (_, entry) => `flask --app ${shellQuote(entry)} run --port $PORT`,
  model(routing, machine) {
    const decorator =
      (verb?: string): Method =>
      (_, call) =>
        new Native(({ args: [view], site }) => {
          const keywords = new Map([...(call.keywords ?? []), ['view_func', view]]);
          keywords.delete('rule');
          if (verb) keywords.set(verb === 'websocket' ? verb : 'methods', verb === 'websocket' || new List([verb]));
          invokeMethod(machine, call.self, 'add_url_rule', { args: [argument(call, 0, 'rule')], keywords, site });
          return view;
        });
    const hook: Method = (router, call) => {
      routing.hook(router, call);
      return call.args[0];
    };
    const methods: Record<string, Method> = {
      ...perVerb(decorator, ['get', 'post', 'put', 'patch', 'delete', 'websocket']),
      ...perVerb(
        () => hook,
        ['before_request', 'after_request', 'teardown_request', 'url_value_preprocessor', 'register_error_handler'],
      ),
      route: decorator(),
      errorhandler: (router, call) => new Native((applied) => hook(router, { ...applied, self: call.self })),
      add_url_rule: (router, call) =>
        void addView(routing, machine, router, call, argument(call, 0, 'rule'), argument(call, 2, 'view_func')),
      register_blueprint: (router, call) => {
        routing.each(argument(call, 0, 'blueprint'), (value) => {
          const child = routerOf(value);
          if (!child) return routing.missingRouter(call, value, 'blueprint');
          // A prefix given here replaces the blueprint's own.
          const given =
            machine.force(call.keywords?.get('url_prefix')) ?? (call.open ? UNKNOWN : machine.get(value, 'url_prefix'));
          routing.mount(router, call, routing.optional(given), child, { onlyLinks: hasPlainArguments(call) });
        });
        return undefined;
      },
      register_api: (_, call) => invokeMethod(machine, call.self, 'register_blueprint', call),
      run: (router) => void (router.started = true),
    };
    /** Static files are served below the folder's name, unless a path is given. */
    const serveStatic = (router: Router, call: Invocation, folder: Value, path: Value): void => {
      const name = machine.byDefault(folder);
      if (isNullish(name)) return;
      const prefix = machine.byDefault(path) ?? (typeof name === 'string' ? `/${posix.basename(name)}` : '/static');
      if (typeof prefix === 'string') routing.opaque(router, call, prefix);
    };
    const maps = new Map<Router, Table>();
    const kind = { framework: 'flask', style: RULES, methods };
    const blueprint = routing.routerClass({
      ...kind,
      isApp: false,
      create(router, call) {
        call.self.entries.set('url_prefix', argument(call, 5, 'url_prefix') ?? null);
        serveStatic(router, call, argument(call, 2, 'static_folder'), argument(call, 3, 'static_url_path'));
      },
    });
    let current: Value = UNKNOWN;
    const app = routing.routerClass({
      ...kind,
      isApp: true,
      create(router, call) {
        current = call.self;
        call.self.entries.set('config', configuration(machine, call.site.file)).set('wsgi_app', call.self);
        maps.set(router, urlMap(routing, machine, router));
        call.self.entries.set('url_map', maps.get(router));
        const folder = argument(call, 2, 'static_folder');
        serveStatic(router, call, folder === undefined ? 'static' : folder, argument(call, 1, 'static_url_path'));
      },
    });
    const view = new Class('View');
    withMethods({ as_view: ({ self }) => self }, view.members);
    /** Flask-Sock's routes are its app's. */
    const sock: Behaviour = (call) => {
      const sockets = construct(machine, blueprint, { args: [], site: call.site });
      const attach: Behaviour = ({ args: [target], site }) =>
        target && invokeMethod(machine, target, 'register_blueprint', { args: [sockets], site });
      attach(call, machine);
      return withMethods({ init_app: attach, route: (use) => invokeMethod(machine, sockets, 'websocket', use) });
    };
    /** Werkzeug's way to mount one app in another. */
    const dispatcher: Behaviour = (call) => {
      const main = machine.byDefault(argument(call, 0, 'app'));
      const parent = routerOf(main);
      if (!parent) return UNKNOWN;
      forEachItem(machine, pairsOf(machine, argument(call, 1, 'mounts')), (pair) => {
        const [prefix, mounted] = itemsOf(machine, pair).items;
        const child = routerOf(machine.byDefault(mounted));
        routing.notFollowed(call, machine.byDefault(mounted), 'mounted app');
        return void (child ? routing.mount(parent, call, prefix, child) : routing.opaque(parent, call, prefix));
      });
      return main;
    };
    return {
      exports: {
        ...within(['werkzeug.middleware.dispatcher', 'werkzeug.wsgi'], { DispatcherMiddleware: dispatcher }),
        ...within(['flask', 'flask.app'], { Flask: app }),
        ...within(['flask', 'flask.blueprints', 'quart', 'flask_smorest'], { Blueprint: blueprint }),
        ...within(['flask.views', 'quart.views'], { View: view, MethodView: view }),
        ...within('apiflask', { APIFlask: app, APIBlueprint: blueprint }),
        ...within('flask_openapi3', { OpenAPI: app, APIBlueprint: blueprint }),
        'quart.Quart': app,
        'flask_sock.Sock': sock,
        'flask.current_app': new Deferred(() => current, true),
        ...flaskApis(routing, machine, view),
      },
      finish: () => applyUrlMaps(routing, machine, maps),
    };
  },
};
