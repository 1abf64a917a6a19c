import { getOrCreate } from '../../support/collections.js';
import { fromWorkingDirectory, glob } from '../evaluate/file-system.js';
import { within } from '../evaluate/modelling.js';
import { concatenate } from '../evaluate/operators.js';
import {
  Class,
  Closure,
  Native,
  Table,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../evaluate/values.js';
import { javascript } from '../languages/javascript/index.js';
import { requirePath } from '../languages/javascript/library/folder-loaders.js';
import type { Framework } from './framework.js';
import { CONCATENATED } from './paths.js';
import { routerOf, VERBS } from './routing.js';

interface Action {
  method: string;
  path: Value;
  handler: Closure;
}

/** Controller classes on top of Express or Koa: routing-controllers and inversify-express-utils. */
export const controllers: Framework = {
  name: 'express',
  language: javascript,
  mention: /['"](routing-controllers|inversify-express-utils)['"]/,
  creation: /\b(create(Express|Koa)Server|new InversifyExpressServer)\(/,
  model(routing, machine) {
    const basePaths = new Map<Value, Value>();
    const actions = new Map<Value, Action[]>();

    const controller: Behaviour = ({ args: [path] }) =>
      new Native(({ args: [type] }) => void basePaths.set(type, routing.optional(path)));
    const action =
      (method: string): Behaviour =>
      ({ args: [path] }) =>
        new Native(({ args: [prototype, , descriptor] }) => {
          const handler = machine.get(descriptor, 'value');
          if (handler instanceof Closure)
            getOrCreate(actions, prototype, () => []).push({ method, path: routing.optional(path), handler });
          return undefined;
        });
    const decorators = (prefix: string): Record<string, Behaviour> =>
      Object.fromEntries(
        [...VERBS, 'all'].map((verb) => [prefix + verb.charAt(0).toUpperCase() + verb.slice(1), action(verb)]),
      );

    const addController = (app: Value, call: Invocation, prefix: Value, type: Class): void => {
      const [parent, { source }] = [routerOf(machine.byDefault(app)), type];
      if (!parent || !source || !basePaths.has(type)) return;
      const { file } = source.scope.module;
      const { line, endLine } = source.node;
      const router = routing.create(parent.framework, CONCATENATED, { file, line, endLine }, false);
      router.name = type.name;
      for (const { method, path, handler } of actions.get(type.members) ?? []) {
        const site = { file, line: handler.node.line, endLine: handler.node.endLine };
        routing.route(router, { site }, { methods: method, path, handler });
      }
      const base = concatenate(machine, [routing.optional(prefix), basePaths.get(type)]);
      routing.mount(parent, call, base, router);
    };

    const loadMatching = (pattern: string, call: Invocation): void => {
      const files = glob(machine, pattern);
      if (!files?.length) machine.report(call.site, 'no controller matches this pattern');
      for (const file of files ?? []) requirePath(machine, fromWorkingDirectory(machine, file), call);
    };

    /** With no list of classes, every controller that has been loaded is served. */
    const serve = (app: Value, options: Value, call: Invocation): Value => {
      const listed: Class[] = [];
      routing.each(routing.option(options, 'controllers'), (value) => {
        if (value instanceof Class) listed.push(value);
        else if (typeof value === 'string') loadMatching(value, call);
        else routing.notFollowed(call, value, 'controller');
      });
      for (const type of listed.length > 0 ? listed : basePaths.keys())
        if (type instanceof Class) addController(app, call, routing.option(options, 'routePrefix'), type);
      return app;
    };
    const newApp = (name: string, call: Invocation): Value => machine.call(machine.external(name), [], call);
    const inApp: Behaviour = (call) => serve(call.args[0], call.args[1], call);

    const inversifyServer: Behaviour = (created) => {
      const [, , config, given] = created.args;
      const app = machine.byDefault(given) ?? newApp('express', created);
      const configure: Behaviour = (call) => {
        machine.call(call.args[0], [app], call);
        return call.self;
      };
      const options = new Table([['routePrefix', routing.option(config, 'rootPath')]]);
      return withMethods({
        setConfig: configure,
        setErrorConfig: configure,
        build: (call) => serve(app, options, call),
      });
    };

    return {
      exports: {
        ...within('routing-controllers', {
          ...decorators(''),
          Controller: controller,
          JsonController: controller,
          useExpressServer: inApp,
          useKoaServer: inApp,
          createExpressServer: (call) => serve(newApp('express', call), call.args[0], call),
          createKoaServer: (call) => serve(newApp('koa', call), call.args[0], call),
        }),
        ...within('inversify-express-utils', {
          ...decorators('http'),
          controller,
          InversifyExpressServer: inversifyServer,
        }),
      },
    };
  },
};
