import { invokeMethod } from '../evaluate/calls.js';
import { construct } from '../evaluate/classes.js';
import { argument, within } from '../evaluate/modelling.js';
import type { Machine, Models } from '../evaluate/machine.js';
import { concatenate } from '../evaluate/operators.js';
import { List, Native, type Class, type Invocation, type Value } from '../evaluate/values.js';
import { addView, RULES } from './flask-views.js';
import type { Router } from './router.js';
import { routerOf, type Method, type Routing } from './routing.js';

/** Prefixes and rules are joined as typed here. */
const AS_TYPED = { parse: RULES.parse, join: (prefix: string, rule: string) => prefix + rule };

/** The resource layers that many Flask servers use: Flask-RESTful, Flask-RESTX and flask-smorest. */
export function flaskApis(routing: Routing, machine: Machine, view: Class): Models {
  const addResource: Method = (router, call) =>
    void addView(routing, machine, router, call, new List(call.args.slice(1)), argument(call, 0, 'resource'));
  const route: Method = (router, call) =>
    new Native(({ args: [resource], site }) => {
      addResource(router, { ...call, site, args: [resource, ...call.args] });
      return resource;
    });

  const attach = (api: Router, call: Invocation, target: Value): undefined => {
    routing.each(target, (value) => {
      const parent = routerOf(value);
      if (parent) routing.mount(parent, call, routing.optional(machine.get(call.self, 'prefix')), api);
    });
  };
  const addNamespace: Method = (api, call) => {
    routing.each(argument(call, 0, 'ns'), (value) => {
      const child = routerOf(value);
      if (!child) return routing.notFollowed(call, value, 'namespace');
      const own = machine.across(machine.get(value, 'path'), (path) =>
        typeof path === 'string' ? path.replace(/\/$/, '') : path,
      );
      routing.mount(api, call, machine.force(argument(call, 1, 'path')) ?? own, child);
    });
    return undefined;
  };

  const kind = { framework: 'flask', style: AS_TYPED, isApp: false };
  const namespace = routing.routerClass({
    ...kind,
    methods: { route, add_resource: addResource },
    create: (_, call) =>
      call.self.entries.set(
        'path',
        machine.force(argument(call, 2, 'path')) ?? concatenate(machine, ['/', argument(call, 0, 'name')]),
      ),
  });
  const api = routing.routerClass({
    ...kind,
    create(router, call) {
      call.self.entries.set('prefix', call.keywords?.get('prefix') ?? '').set('app', argument(call, 0, 'app'));
      attach(router, call, argument(call, 0, 'app'));
    },
    methods: {
      route,
      resource: route,
      add_resource: addResource,
      add_namespace: addNamespace,
      init_app: (router, call) => {
        call.self.entries.set('app', call.args[0]);
        return attach(router, call, call.args[0]);
      },
      register_blueprint: (_, call) => invokeMethod(machine, call.self.entries.get('app'), 'register_blueprint', call),
      namespace: (router, call) => {
        const created = construct(machine, namespace, call);
        addNamespace(router, { ...call, args: [created], keywords: undefined });
        return created;
      },
    },
  });
  return within(['flask_restful', 'flask_restx', 'flask_restplus', 'flask_smorest'], {
    Api: api,
    Namespace: namespace,
    Resource: view,
  });
}
