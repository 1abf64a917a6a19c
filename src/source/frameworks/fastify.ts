import { construct } from '../evaluate/classes.js';
import { setMember } from '../evaluate/members.js';
import { environmentVariable } from '../evaluate/modelling.js';
import { Module } from '../evaluate/scope.js';
import {
  Closure,
  External,
  isFunction,
  Native,
  Table,
  type Class,
  type Invocation,
  type Value,
} from '../evaluate/values.js';
import { javascript } from '../languages/javascript/index.js';
import { defaultIn } from '../languages/javascript/library/settings-packages.js';
import { isInvalidSchema } from './json-schema.js';
import { autoload, SKIPS_SCOPE } from './fastify-autoload.js';
import { callsDefaultOf, type Framework } from './framework.js';
import { locate, unwrap } from './handlers.js';
import { CONCATENATED, keepingSlash, parseFastifyPath } from './paths.js';
import type { Router } from './router.js';
import { chained, fluent, perVerb, routerOf, VERBS, type Method } from './routing.js';

const STYLE = keepingSlash(CONCATENATED, parseFastifyPath);

/** Plugins that answer below a prefix: the option that names it, and its default. */
const SERVING_PLUGINS = new Map([
  ['@fastify/static', ['prefix', '/']],
  ['@fastify/swagger-ui', ['routePrefix', '/documentation']],
  ['@fastify/http-proxy', ['prefix', '/']],
  ['@scalar/fastify-api-reference', ['routePrefix', '/reference']],
]);

export const fastify: Framework = {
  name: 'fastify',
  title: 'Fastify',
  language: javascript,
  mention: /['"](fastify|fastify-plugin|@fastify\/autoload)['"]/,
  creation: callsDefaultOf(
    'fastify',
    /\bfastify\s*(<[^(]*>)?\(|\(['"]fastify['"]\)\(|['"](@fastify\/|fastify-)autoload['"]/i,
  ),
  mounts: ['register'],
  wiring: { refuses: isInvalidSchema, dispatchers: /\.inject$/ },
  model(routing, machine) {
    const add = (
      router: Router,
      call: Invocation,
      methods: Value,
      path: Value,
      options: Value,
      handler: Value,
    ): Value => {
      const schema = routing.option(options, 'schema');
      const slash =
        machine.byDefault(path) === '/'
          ? (machine.byDefault(routing.option(options, 'prefixTrailingSlash')) ?? 'both')
          : undefined;
      const flags = {
        ...(slash === 'both' && { eitherSlash: true }),
        ...(slash === 'slash' && { root: 'needsSlash' as const }),
        deprecated: routing.flag(routing.option(schema, 'deprecated')),
        hidden: routing.flag(routing.option(schema, 'hide')),
      };
      const socketHandler = machine.byDefault(routing.option(options, 'wsHandler'));
      const isSocket = routing.flag(routing.option(options, 'websocket'));
      routing.route(router, call, {
        methods: isSocket ? 'ws' : methods,
        path,
        handler: handler ?? routing.option(options, 'handler'),
        ...flags,
      });
      if (isFunction(socketHandler))
        routing.route(router, call, { methods: 'ws', path, handler: socketHandler, ...flags });
      return call.self;
    };
    const shorthand =
      (verb: string): Method =>
      (router, call) => {
        const [path, second, third] = call.args;
        const hasOptions =
          third !== undefined || (machine.byDefault(second) instanceof Table && !isFunction(machine.byDefault(second)));
        return add(router, call, verb, path, hasOptions ? second : undefined, hasOptions ? third : second);
      };

    const register = (self: Table, call: Invocation, value: Value, given: Value): void => {
      const router = routerOf(self) as Router;
      const plugin =
        value instanceof Module || (value instanceof Table && !isFunction(value))
          ? machine.byDefault(machine.get(value, 'default'))
          : value;
      if (plugin instanceof External) {
        const [option, byDefault] = SERVING_PLUGINS.get(plugin.name.replace(/\.\w+$/, '')) ?? [];
        const prefix = machine.byDefault(routing.option(given, 'prefix'));
        if (option) routing.opaque(router, call, machine.byDefault(routing.option(given, option)) ?? byDefault);
        else if (machine.loader.isUndeclared(plugin) || (typeof prefix === 'string' && /\w/.test(prefix)))
          routing.missingRouter(call, plugin, 'plugin');
        return routing.middleware(router, call, { anyOrder: true });
      }
      if (!isFunction(plugin)) return routing.missingRouter(call, plugin, 'plugin');
      const options = isFunction(machine.peek(given)) ? machine.call(given, [self], call) : (given ?? new Table());
      const done = new Native(() => undefined);
      if (routing.flag(plugin.entries.get(SKIPS_SCOPE)))
        return void machine.force(machine.call(plugin, [self, options, done], call));

      const child = Object.assign(new Table(), { type: self.type, prototype: self });
      const source = locate(unwrap(machine, plugin));
      child.host = Object.assign(routing.create('fastify', STYLE, source ?? call.site, false), {
        name: source?.name,
      });
      const prefix = machine.across(routing.optional(routing.option(options, 'prefix')), (text) =>
        typeof text === 'string' && /^[^/]/.test(text) ? `/${text}` : text,
      );
      routing.mount(router, call, prefix, child.host as Router);
      machine.force(machine.call(plugin, [child, options, done], call));
    };

    const { hook } = routing;
    const app: Class = routing.routerClass({
      framework: 'fastify',
      style: STYLE,
      isApp: true,
      create(router, { args: [options] }) {
        const holders = [options, routing.option(options, 'routerOptions')];
        router.eitherSlash = holders.some((holder) => routing.flag(routing.option(holder, 'ignoreTrailingSlash')));
      },
      methods: {
        ...perVerb(shorthand, [...VERBS, 'all', 'trace', 'query']),
        addHttpMethod: fluent((_, { self, args }) => {
          const method = machine.byDefault(args[0]);
          if (typeof method !== 'string') return;
          const added = new Native((call) =>
            shorthand(method)(routerOf(call.self) as Router, call as Parameters<Method>[1]),
          );
          machine.branches.write(self, method.toLowerCase(), added);
        }),
        ...chained('withTypeProvider', 'addSchema', 'addConstraintStrategy', 'setGenReqId', 'setChildLoggerFactory'),
        ...perVerb(
          () => hook,
          ['setErrorHandler', 'setNotFoundHandler', 'addContentTypeParser', 'decorateRequest', 'decorateReply', 'use'],
        ),
        ...perVerb(
          () => hook,
          ['setValidatorCompiler', 'setSerializerCompiler', 'setSchemaErrorFormatter', 'setReplySerializer'],
        ),
        // The hooks of start-up and shutdown are not in front of any route.
        addHook: (router, call) =>
          ['onReady', 'onListen', 'onClose', 'preClose'].includes(call.args[0] as string)
            ? call.self
            : hook(router, call),
        after: fluent((_, call) => machine.call(call.args[0], [undefined], call)),
        decorate: fluent((_, { self, args: [name, value] }) => {
          if (typeof name === 'string') setMember(machine, self, name, value);
        }),
        route: (router, call) => {
          routing.each(call.args[0], (options) =>
            add(
              router,
              call,
              machine.get(options, 'method'),
              routing.option(options, 'url') ?? routing.option(options, 'path'),
              options,
              undefined,
            ),
          );
          return call.self;
        },
        register: fluent((_, call) =>
          routing.each(call.args[0], (plugin) => register(call.self, call, plugin, call.args[1])),
        ),
        listen: routing.listen,
      },
    });

    const unscoped = (plugin: Value): Value => {
      if (plugin instanceof Table) plugin.entries.set(SKIPS_SCOPE, true);
      return plugin;
    };
    /** `@fastify/env` decorates the app with the settings that its schema declares. */
    const environment = new Native(({ args: [self, options] }) => {
      const [settings, key] = [new Table(), machine.byDefault(routing.option(options, 'confKey')) ?? 'config'];
      settings.missing = (name) => defaultIn(machine, options, name) ?? environmentVariable(machine, name);
      if (typeof key === 'string') setMember(machine, self, key, settings);
      return undefined;
    });
    const fastifyPlugin = ({ args }: Invocation): Value =>
      routing.flag(routing.option(args[1] instanceof Table ? args[1] : undefined, 'encapsulate'))
        ? args[0]
        : machine.across(args[0], unscoped);
    const loader = unscoped(
      new Native(
        (call) =>
          void autoload(routing, machine, call, (self, plugin, options) => register(self, call, plugin, options)),
      ),
    ) as Native;
    return {
      exports: {
        fastify: app,
        'fastify.fastify': app,
        'fastify-plugin': fastifyPlugin,
        'fastify-plugin.fastifyPlugin': fastifyPlugin,
        '@fastify/autoload': loader,
        '@fastify/autoload.fastifyAutoload': loader,
        'fastify-autoload': loader,
        '@fastify/env': unscoped(environment) as Native,
        '@fastify/env.fastifyEnv': environment,
        'fastify-env': environment,
      },
      // fastify-cli makes the app, and registers the entry's default export.
      adopt(entry) {
        const plugin = machine.byDefault(machine.get(entry, 'default'));
        if (
          !(plugin instanceof Closure) ||
          plugin.node.parameters.length === 0 ||
          !['fastify', 'fastify-cli'].some((name) => routing.dependsOn(name))
        )
          return;
        const call = { args: [], site: { file: entry.file, line: plugin.node.line, endLine: plugin.node.line } };
        register(construct(machine, app, call), call, plugin, undefined);
      },
    };
  },
};
