import { invokeMethod } from '../evaluate/calls.js';
import { setting } from '../evaluate/choices.js';
import { lineage } from '../evaluate/classes.js';
import { argument } from '../evaluate/library/helpers.js';
import { importObject } from '../evaluate/library/python-modules.js';
import type { Machine } from '../evaluate/machine.js';
import { Module } from '../evaluate/scope.js';
import {
  Class,
  Deferred,
  Dictionary,
  List,
  Native,
  Table,
  UNKNOWN,
  withMethods,
  type Invocation,
  type Value,
} from '../evaluate/values.js';
import { flaskApis } from './flask-apis.js';
import { addView, RULES } from './flask-views.js';
import type { Framework } from './framework.js';
import { perVerb, routerOf, type Method } from './routing.js';

/** `app.config`: what the program loads into it are defaults. */
function configuration(machine: Machine): Dictionary {
  const config = new Dictionary();
  config.missing = (name) => machine.environment.settings.get(name) ?? setting(undefined, name);
  const fromObject = (call: Invocation): Value => {
    const given = machine.byDefault(call.args[0]);
    const source = machine.byDefault(typeof given === 'string' ? importObject(machine, given, call) : given);
    const type = source instanceof Class ? source : source instanceof Table ? source.type : undefined;
    const holders = [source, ...(type ? lineage(machine, type) : [])];
    const names =
      source instanceof Module
        ? machine.loader.namesOf(source)
        : holders.flatMap((holder) => (holder instanceof Table ? [...holder.entries.keys()] : []));
    for (const name of names) {
      if (typeof name !== 'string' || name !== name.toUpperCase()) continue;
      machine.branches.write(
        config,
        name,
        machine.environment.settings.get(name) ?? setting(machine.get(source, name), name),
      );
    }
    return undefined;
  };
  config.attributes = withMethods({ from_object: fromObject });
  return config;
}

export const flask: Framework = {
  name: 'flask',
  language: 'python',
  mention: /\b(Flask|Quart|Blueprint|Namespace|Api)\(|\.(register_blueprint|add_url_rule|add_resource|add_namespace)\(/,
  creation: /\b(Flask|Quart)\(|\((Flask|Quart)\):/,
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
    const hook: Method = (router, call) => (routing.middleware(router, call, { anyOrder: true }), call.args[0]);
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
          routing.mount(router, call, routing.optional(given), child);
        });
        return undefined;
      },
      run: (router) => void (router.started = true),
    };
    const kind = { framework: 'flask', style: RULES, methods };
    const blueprint = routing.routerClass({
      ...kind,
      isApp: false,
      create: (_, call) => call.self.entries.set('url_prefix', argument(call, 5, 'url_prefix') ?? null),
    });
    let current: Value = UNKNOWN;
    const app = routing.routerClass({
      ...kind,
      isApp: true,
      create(router, call) {
        current = call.self;
        call.self.entries.set('config', configuration(machine));
        const path = machine.byDefault(argument(call, 1, 'static_url_path')) ?? '/static';
        if (argument(call, 2, 'static_folder') !== null && typeof path === 'string') routing.opaque(router, call, path);
      },
    });
    const view = new Class('View');
    withMethods({ as_view: ({ self }) => self }, view.members);
    return {
      exports: {
        ...{ 'flask.Flask': app, 'flask.app.Flask': app, 'quart.Quart': app, 'apiflask.APIFlask': app },
        ...{ 'flask.Blueprint': blueprint, 'flask.blueprints.Blueprint': blueprint, 'quart.Blueprint': blueprint },
        ...{ 'apiflask.APIBlueprint': blueprint, 'flask_smorest.Blueprint': blueprint },
        ...{ 'flask.views.View': view, 'flask.views.MethodView': view, 'quart.views.MethodView': view },
        'flask.current_app': new Deferred(() => current, true),
        ...flaskApis(routing, machine, view),
      },
    };
  },
};
