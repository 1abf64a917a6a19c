import { EXTENSION_METHODS, HTTP_METHODS } from '../../routes/route.js';
import { getOrCreate } from '../../support/collections.js';
import { construct } from '../evaluate/classes.js';
import { itemsOf } from '../evaluate/iteration.js';
import { itself } from '../evaluate/modelling.js';
import { concatenate } from '../evaluate/operators.js';
import {
  Class,
  External,
  record,
  Table,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../evaluate/values.js';
import { javascript } from '../languages/javascript/index.js';
import { use } from './express.js';
import type { Framework } from './framework.js';
import { nestContainer } from './nest-container.js';
import { nestDecorators, type NestMetadata } from './nest-decorators.js';
import { addNestRoutes, eachModule, NEUTRAL_VERSION, type NestApp } from './nest-routes.js';
import { nestServices } from './nest-services.js';
import { SEGMENTS } from './paths.js';
import type { Router } from './router.js';
import { chained, fluent, perVerb, routerOf, type Method } from './routing.js';

const named = (names: string[]): Table => record(Object.fromEntries(names.map((name) => [name, name])));

/** Builds a base class whose static methods, `register` unless it is renamed, give a dynamic module of the subclass. */
const moduleBuilder: Behaviour = (_, machine) => {
  let name: Value = 'register';
  const dynamicModule: Behaviour = ({ self }) => record({ module: self });
  return withMethods({
    setExtras: itself,
    setFactoryMethodName: itself,
    setClassMethodName: ({ self, args }) => {
      name = machine.byDefault(args[0]);
      return self;
    },
    build: () => {
      const methods = typeof name === 'string' ? { [name]: dynamicModule, [`${name}Async`]: dynamicModule } : {};
      const base = withMethods(methods, new Class('ConfigurableModuleClass'));
      return Object.assign(record({ ConfigurableModuleClass: base }), { open: true });
    },
  });
};

export const nestjs: Framework = {
  name: 'nestjs',
  title: 'NestJS',
  language: javascript,
  dispatch: 'ordered',
  mention: /\b(NestFactory|HttpAdapterHost)\b/,
  ambient: ['@nestjs/core.HttpAdapterHost'],
  creation: /\bNestFactory\s*\.create\s*[(<]/,
  routeMakers: /^@(nestjsx|dataui)\/crud\.Crud$/,
  wiring: { container: nestContainer },
  model(routing, machine) {
    const notes = new Map<Value, NestMetadata>();
    const apps = new Map<Router, NestApp>();
    const modulePaths = new Map<Value, Value>();
    const services = nestServices(routing, machine);

    const configure =
      (change: (args: Value[], site: Router['site']) => Partial<NestApp>): Method =>
      (router, call) => {
        Object.assign(apps.get(router) ?? {}, change(call.args, call.site));
        return call.self;
      };
    /** The Express or Fastify app below Nest's. Its own routes get no global prefix. */
    const platforms = new Map<Router, Table>();
    const platformOf = (router: Router, call: Invocation): Table =>
      getOrCreate(platforms, router, () => {
        const name = routing.dependsOn('@nestjs/platform-fastify') ? 'fastify' : 'express';
        return adopt(router, call, machine.call(machine.external(name), [], call));
      });
    const adopt = (router: Router, call: Invocation, platform: Value): Table => {
      routing.mount(router, call, '', routerOf(platform) as Router);
      return withMethods({ getInstance: () => platform }, platform as Table);
    };
    const application = routing.routerClass({
      framework: 'nestjs',
      style: SEGMENTS,
      isApp: true,
      methods: {
        ...chained('select', 'init', 'enableShutdownHooks', 'useLogger', 'set', 'disable', 'enable'),
        ...perVerb(
          () => routing.hook,
          [
            'useGlobalPipes',
            'useGlobalGuards',
            'useGlobalInterceptors',
            'useGlobalFilters',
            'enableCors',
            'useBodyParser',
          ],
        ),
        ...perVerb(() => (_, call) => machine.defer(() => services.provide(call.args[0], call)), ['get', 'resolve']),
        getHttpAdapter: platformOf,
        use: fluent((router, call) => use(routing, machine, router, call)),
        useStaticAssets: fluent((router, call) =>
          routing.opaque(router, call, routing.optional(routing.option(call.args[1], 'prefix'))),
        ),
        setGlobalPrefix: configure(([path, options], site) => ({
          prefix: { path, exclude: routing.option(options, 'exclude'), site },
        })),
        enableVersioning: configure(([options]) => ({ versioning: options ?? new Table() })),
        useWebSocketAdapter: configure(([adapter]) => ({
          plainSockets: adapter instanceof External && adapter.name.startsWith('@nestjs/platform-ws.'),
        })),
        listen: (router) => void (router.started = true),
      },
    });

    const registerPaths = (routes: Value, base: Value): void =>
      routing.each(routes, (route) => {
        if (route instanceof Class) return void modulePaths.set(route, base);
        if (!(route instanceof Table)) return;
        const path = concatenate(machine, [
          base,
          '/',
          machine.across(machine.get(route, 'path'), (text) =>
            typeof text === 'string' ? text.replace(/^\/|\/$/g, '') : text,
          ),
        ]);
        const tidy = machine.across(path, (text) => (typeof text === 'string' ? text.replace(/\/$/, '') : text));
        for (const key of ['module', 'children']) registerPaths(machine.get(route, key), tidy);
      });

    return {
      // Editors often import from a folder inside the package.
      patterns: [
        {
          names: /^@nestjs\/(common|core)\/[\w./-]+\.[A-Z]\w*$/,
          model: (name) => machine.external(name.replace(/^(@nestjs\/\w+)\/.*\./, '$1.')),
        },
      ],
      exports: {
        ...nestDecorators(routing, machine, notes),
        ...services.exports,
        '@nestjs/core.NestFactory.create': (call) => {
          const self = construct(machine, application, call);
          const app = { router: routerOf(self) as Router, root: call.args[0] };
          apps.set(app.router, app);
          app.router.routesFollow = true;
          app.router.eitherSlash = !routing.dependsOn('@nestjs/platform-fastify');
          services.setAdapter(machine.defer(() => platformOf(app.router, call)));
          const adapter = machine.byDefault(call.args[1]);
          const platform = adapter instanceof External ? machine.byDefault(adapter.call?.args[0]) : undefined;
          if (routerOf(platform)) platforms.set(app.router, adopt(app.router, call, platform));
          // Loading the modules now lets them register their settings before the program asks for one.
          eachModule(routing, machine, notes, app, (_, metadata) =>
            services.addProviders(machine.get(metadata, 'providers')),
          );
          return self;
        },
        '@nestjs/core.RouterModule.register': ({ args }) => void registerPaths(args[0], ''),
        'nest-router.RouterModule.forRoutes': ({ args }) => void registerPaths(args[0], ''),
        '@nestjs/common.ConfigurableModuleBuilder': moduleBuilder,
        '@nestjs/common.forwardRef': (call) => machine.defer(() => machine.call(call.args[0], [], call)),
        '@nestjs/common.VERSION_NEUTRAL': NEUTRAL_VERSION,
        '@nestjs/common.VersioningType': named(['URI', 'HEADER', 'MEDIA_TYPE', 'CUSTOM']),
        '@nestjs/common.RequestMethod': named([...HTTP_METHODS, ...EXTENSION_METHODS, 'ALL']),
        '@nestjs/swagger.SwaggerModule.setup': (call) => {
          const router = routerOf(machine.byDefault(call.args[1]));
          return router && void routing.opaque(router, call, call.args[0]);
        },
      },
      finish() {
        for (const app of apps.values()) {
          addNestRoutes(routing, machine, notes, app, modulePaths);
          eachModule(routing, machine, notes, app, (module, metadata) => {
            const lists = ['providers', 'controllers'].map((key) => itemsOf(machine, machine.get(metadata, key)).items);
            for (const member of [module, ...lists.flat()]) services.startIfItTakesAdapter(member, app.router.site);
          });
        }
      },
    };
  },
};
