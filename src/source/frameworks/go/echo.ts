import { construct } from '../../evaluate/classes.js';
import { first, within } from '../../evaluate/modelling.js';
import { External, type Invocation, type Value } from '../../evaluate/values.js';
import type { Framework } from '../framework.js';
import type { PathStyle, Router } from '../router.js';
import { perVerb, routerOf, type Method } from '../routing.js';
import { CATCH_ALL, GO_FRAMEWORK, middlewareIn, UPPER_VERBS, versionsOf } from './common.js';
import { addHandler } from './handlers.js';

const VERBS = [...UPPER_VERBS, 'CONNECT', 'TRACE'];

const CONCATENATED: PathStyle = {
  parse: (path) => [
    path
      .replace(/(?<!\\):([^/]+)/g, '{$1}')
      .replace(/\*.*/, CATCH_ALL)
      .replaceAll('\\:', ':'),
  ],
  join: (prefix, path) => prefix + path,
};

export const echo: Framework = {
  ...GO_FRAMEWORK,
  name: 'echo',
  mention: /\becho\.New(WithConfig)?\(/,
  middlewareIn(method, args) {
    if (method === 'Add' || method === 'Match') return args.slice(3);
    return method === 'Any' || VERBS.includes(method) ? args.slice(2) : middlewareIn(method, args);
  },
  model(routing, machine) {
    const add = (router: Router, call: Invocation, methods: Value, [path, handler]: Value[]): Value => {
      addHandler(routing, machine, router, call, { methods, path, handler });
      return new External('echo.Route');
    };
    const withMethod: Method = (router, call) => add(router, call, call.args[0], call.args.slice(1));
    const files: Method = (router, call) => void routing.opaque(router, call, call.args[0]);
    const file: Method = (router, call) => void routing.route(router, call, { methods: 'get', path: call.args[0] });
    const subgroup = (router: Router, call: Invocation, prefix: Value): Value => {
      const made = construct(machine, group, call);
      routing.mount(router, call, prefix, routerOf(made) as Router, { guarded: call.args.length > 1 });
      return made;
    };
    const methods: Record<string, Method> = {
      ...perVerb((verb) => (router, call) => add(router, call, verb, call.args), VERBS),
      Any: (router, call) => add(router, call, 'all', call.args),
      Add: withMethod,
      Match: withMethod,
      AddRoute: (router, call) => {
        const [method, ...rest] = ['Method', 'Path', 'Handler'].map((name) => routing.option(call.args[0], name));
        return add(router, call, method, rest);
      },
      Static: files,
      StaticFS: files,
      File: file,
      FileFS: file,
      Use: (router, call) => void routing.middleware(router, call),
      Group: (router, call) => subgroup(router, call, call.args[0]),
    };
    const kind = { framework: 'echo', style: CONCATENATED };
    const group = routing.routerClass({ ...kind, isApp: false, methods });
    const listen: Method = (router) => void (router.started = true);
    const app = routing.routerClass({
      ...kind,
      isApp: true,
      methods: {
        ...methods,
        ...perVerb(() => listen, ['Start', 'StartTLS', 'StartAutoTLS', 'StartServer', 'StartH2CServer']),
        Use: routing.hook,
        Pre: routing.hook,
        Host: (router, call) => subgroup(router, call, ''),
        ServeHTTP: () => undefined,
      },
    });
    return {
      exports: within(versionsOf('github.com/labstack/echo'), {
        ...Object.fromEntries(VERBS.map((verb) => [verb, verb])),
        New: (call) => construct(machine, app, call),
        NewWithConfig: (call) => construct(machine, app, call),
        HandlerFunc: first,
        WrapHandler: first,
      }),
    };
  },
};
