import { HTTP_METHODS } from '../../routes/route.js';
import { construct } from '../evaluate/classes.js';
import { concatenate } from '../evaluate/operators.js';
import { Class, External, record, Table, type Value } from '../evaluate/values.js';
import { use } from './express.js';
import type { Framework } from './framework.js';
import { nestDecorators, type Notes } from './nest-decorators.js';
import { addNestRoutes, eachModule, NEUTRAL_VERSION, type NestApp } from './nest-routes.js';
import { nestServices } from './nest-services.js';
import { SEGMENTS } from './paths.js';
import type { Router } from './router.js';
import { chained, perVerb, routerOf, type Method } from './routing.js';

const named = (names: string[]): Table => record(Object.fromEntries(names.map((name) => [name, name])));

export const nestjs: Framework = {
  name: 'nestjs',
  language: 'javascript',
  mention: /\bNestFactory\b/,
  creation: /\bNestFactory\s*\.create\s*[(<]/,
  model(routing, machine) {
    const notes = new Map<Value, Notes>();
    const apps = new Map<Router, NestApp>();
    const modulePaths = new Map<Value, Value>();
    const services = nestServices(routing, machine);

    const configure =
      (change: (args: Value[], site: Router['site']) => Partial<NestApp>): Method =>
      (router, call) => {
        Object.assign(apps.get(router) ?? {}, change(call.args, call.site));
        return call.self;
      };
    const everywhere: Method = (router, call) => (routing.middleware(router, call, { anyOrder: true }), call.self);
    const application = routing.routerClass({
      framework: 'nestjs',
      style: SEGMENTS,
      isApp: true,
      methods: {
        ...chained('select', 'init', 'enableShutdownHooks', 'useLogger', 'set', 'disable', 'enable'),
        ...perVerb(
          () => everywhere,
          [
            'useGlobalPipes',
            'useGlobalGuards',
            'useGlobalInterceptors',
            'useGlobalFilters',
            'enableCors',
            'useBodyParser',
          ],
        ),
        ...perVerb(() => (_, call) => services.provide(call.args[0], call), ['get', 'resolve']),
        use: (router, call) => (use(routing, machine, router, call), call.self),
        useStaticAssets: (router, call) => (
          routing.opaque(router, call, routing.optional(routing.option(call.args[1], 'prefix'))),
          call.self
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
      exports: {
        ...nestDecorators(routing, machine, notes),
        ...services.exports,
        '@nestjs/core.NestFactory.create': (call) => {
          const self = construct(machine, application, call);
          const app = { router: routerOf(self) as Router, root: call.args[0] };
          apps.set(app.router, app);
          app.router.routesFollow = true;
          // Loading the modules now lets them register their settings before the program asks for one.
          eachModule(routing, machine, notes, app, () => undefined);
          return self;
        },
        '@nestjs/core.RouterModule.register': ({ args }) => void registerPaths(args[0], ''),
        '@nestjs/common.forwardRef': (call) => machine.defer(() => machine.call(call.args[0], [], call)),
        '@nestjs/common.VERSION_NEUTRAL': NEUTRAL_VERSION,
        '@nestjs/common.VersioningType': named(['URI', 'HEADER', 'MEDIA_TYPE', 'CUSTOM']),
        '@nestjs/common.RequestMethod': named([...HTTP_METHODS, 'ALL']),
        '@nestjs/swagger.SwaggerModule.setup': (call) => {
          const router = routerOf(machine.byDefault(call.args[1]));
          return router && void routing.opaque(router, call, call.args[0]);
        },
      },
      finish() {
        for (const app of apps.values()) addNestRoutes(routing, machine, notes, app, modulePaths);
      },
    };
  },
};
