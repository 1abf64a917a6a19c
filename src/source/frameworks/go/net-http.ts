import { invokeMethod } from '../../evaluate/calls.js';
import { construct } from '../../evaluate/classes.js';
import { first, within } from '../../evaluate/modelling.js';
import {
  Deferred,
  External,
  isNullish,
  type Behaviour,
  type Invocation,
  type Table,
  type Value,
} from '../../evaluate/values.js';
import type { Framework } from '../framework.js';
import { withoutTrailingSlash } from '../paths.js';
import type { PathStyle } from '../router.js';
import type { Method } from '../routing.js';
import { CATCH_ALL, GO_FRAMEWORK } from './common.js';
import { addHandler, addWrappers, routersBehind, Stripped } from './handlers.js';
import { injectorModels } from './injector.js';
import { runUnreachedMakers } from './start-up.js';

const PATTERNS: PathStyle = {
  parse: (path) => [
    path
      .replace(/\/$/, `/${CATCH_ALL}`)
      .replace(/\{\$\}$/, '')
      .replace(/\{(\w+)\.\.\.\}/, '{$1:path}'),
  ],
  join: (prefix, path) => withoutTrailingSlash(prefix) + path,
};

/** `[METHOD ][HOST]/path` */
export function splitPattern(pattern: string): { methods: string; path: string } {
  const [, methods = 'all', path = '/'] = /^\s*(?:([A-Za-z]+)\s+)?[^/]*(.*)$/.exec(pattern) ?? [];
  return { methods, path };
}

export const netHttp: Framework = {
  ...GO_FRAMEWORK,
  name: 'net-http',
  title: 'Go',
  mention: /\b(NewServeMux|ListenAndServe\w*)\(|\bhttp\.(Server|ServeMux)\b/,
  creation: /^func main\(\)/m,
  registers: ['Handle', 'HandleFunc'],
  routeMakers: /\/(huma(\/v\d)?|go-restful(\/v\d)?|fuego)\.(Register|Get|Post|Put|Patch|Delete)$/,
  model(routing, machine) {
    const handle: Method = (router, call) =>
      void routing.eachText(call.args[0], (pattern) => {
        const parts = typeof pattern === 'string' ? splitPattern(pattern) : { methods: 'all', path: pattern };
        addHandler(routing, machine, router, call, { ...parts, handler: call.args[1] });
      });
    const mux = routing.routerClass({
      framework: 'net-http',
      style: PATTERNS,
      isApp: true,
      methods: { Handle: handle, HandleFunc: handle, ServeHTTP: () => undefined },
    });
    let shared: Table | undefined;
    const defaultMux = (site = machine.place): Table =>
      (shared ??= machine.branches.under(undefined, () => construct(machine, mux, { args: [], site })));
    const onDefaultMux: Behaviour = (call) => invokeMethod(machine, defaultMux(call.site), 'Handle', call);

    const serve = (handler: Value, call: Invocation): Value => {
      const given = isNullish(machine.byDefault(handler)) ? shared : handler;
      for (const { router, stripped, wrappers } of routersBehind(machine, given)) {
        router.started = true;
        addWrappers(routing, router, call, wrappers);
        if (machine.byDefault(stripped) === '') continue;
        const outer = routing.create(router.framework, PATTERNS, call.site, true);
        outer.started = true;
        routing.mount(outer, call, stripped, router);
      }
      return new External('net/http.Server');
    };
    const serveAt =
      (position: number): Behaviour =>
      (call) =>
        serve(call.args[position], call);
    return {
      exports: {
        ...injectorModels(machine),
        ...within('net/http', {
          ServeMux: mux,
          NewServeMux: (call) => construct(machine, mux, call),
          DefaultServeMux: new Deferred(defaultMux, true),
          Handle: onDefaultMux,
          HandleFunc: onDefaultMux,
          HandlerFunc: first,
          Handler: first,
          StripPrefix: ({ args: [prefix, handler] }) =>
            new Stripped(
              machine.across(prefix, (text) => (typeof text === 'string' ? withoutTrailingSlash(text) : text)),
              handler,
            ),
          Server: (call) => serve(call.keywords?.get('Handler'), call),
          Serve: serveAt(1),
          ListenAndServe: serveAt(1),
          ListenAndServeTLS: serveAt(3),
        }),
      },
      finish: () => runUnreachedMakers(routing, machine),
    };
  },
};
