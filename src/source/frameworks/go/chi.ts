import { construct } from '../../evaluate/classes.js';
import { within } from '../../evaluate/modelling.js';
import { applyBinary } from '../../evaluate/operators.js';
import { isNullish, Unknown, type Behaviour, type Invocation, type Table, type Value } from '../../evaluate/values.js';
import type { Framework } from '../framework.js';
import { withoutTrailingSlash } from '../paths.js';
import type { MountOptions, PathStyle, Router } from '../router.js';
import { perVerb, routerOf, type Method } from '../routing.js';
import { CATCH_ALL, GO_FRAMEWORK, UPPER_VERBS, versionsOf, withoutPatterns } from './common.js';
import { addHandler, mountInner, routersBehind } from './handlers.js';
import { splitPattern } from './net-http.js';

const VERBS = [...UPPER_VERBS, 'CONNECT', 'TRACE'].map((verb) => verb.charAt(0) + verb.slice(1).toLowerCase());

const NESTED: PathStyle = {
  parse: (path) => [withoutPatterns(path, false).replace(/\*$/, CATCH_ALL)],
  join: (prefix, path) => (path === '' ? prefix : withoutTrailingSlash(prefix) + path),
};

export const chi: Framework = {
  ...GO_FRAMEWORK,
  name: 'chi',
  mention: /\bchi\.(NewRouter|NewMux|Router)\b/,
  registers: VERBS,
  mounts: ['Mount'],
  model(routing, machine) {
    const add = (router: Router, call: Invocation, methods: Value, [path, handler]: Value[]): undefined =>
      void addHandler(routing, machine, router, call, {
        methods,
        path,
        handler,
        ...(machine.byDefault(path) === '/' && { eitherSlash: true }),
      });
    const handle: Method = (router, call) =>
      void routing.eachText(call.args[0], (pattern) => {
        const { methods, path } =
          typeof pattern === 'string' ? splitPattern(pattern) : { methods: 'all', path: pattern };
        add(router, call, methods, [path, call.args[1]]);
      });
    const withMethod: Method = (router, call) => add(router, call, call.args[0], call.args.slice(1));
    const subrouter = (router: Router, call: Invocation, prefix: Value, fill: Value, options?: MountOptions): Table => {
      const made = construct(machine, mux, call);
      routing.mount(router, call, prefix, routerOf(made) as Router, options);
      const filler = machine.force(fill);
      if (filler instanceof Unknown) routing.notFollowed(call, filler, 'function that fills the router');
      else if (!isNullish(filler)) machine.call(filler, [made], call);
      return made;
    };
    const mount: Method = (router, call) => {
      const [given, handler] = call.args;
      const prefix = machine.across(given, (text) => (typeof text === 'string' ? text.replace(/\/?\*?$/, '') : text));
      // Another router of chi's is told what is left of the path. Any other handler sees all of it.
      const own = routersBehind(machine, handler).filter((inner) => inner.router.framework === 'chi');
      for (const inner of own) mountInner(routing, router, call, prefix, inner);
      if (own.length > 0) return undefined;
      if (machine.force(handler) instanceof Unknown)
        routing.notFollowed(call, machine.force(handler), 'mounted handler');
      else add(router, call, 'all', [applyBinary(machine, 'text', prefix, '/*'), handler]);
      return undefined;
    };
    const mux = routing.routerClass({
      framework: 'chi',
      style: NESTED,
      isApp: true,
      methods: {
        ...perVerb((verb) => (router, call) => add(router, call, verb, call.args), VERBS),
        Handle: handle,
        HandleFunc: handle,
        Method: withMethod,
        MethodFunc: withMethod,
        Use: (router, call) => void routing.middleware(router, call),
        With: (router, call) => subrouter(router, call, '', null, { guarded: true }),
        Group: (router, call) => subrouter(router, call, '', call.args[0]),
        Route: (router, call) => subrouter(router, call, call.args[0], call.args[1]),
        Mount: mount,
        ServeHTTP: () => undefined,
      },
    });
    const create: Behaviour = (call) => construct(machine, mux, call);
    return { exports: within(versionsOf('github.com/go-chi/chi'), { NewRouter: create, NewMux: create }) };
  },
};
