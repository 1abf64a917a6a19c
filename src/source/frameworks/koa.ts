import { invokeMethod } from '../evaluate/calls.js';
import { construct } from '../evaluate/classes.js';
import { Table, type Behaviour, type Invocation, type Value } from '../evaluate/values.js';
import { javascript } from '../languages/javascript/index.js';
import { use } from './express.js';
import { callsDefaultOf, type Framework } from './framework.js';
import { CONCATENATED, MAX_VARIANTS, withoutTrailingSlash } from './paths.js';
import type { Path, Router } from './router.js';
import { chained, fluent, NODE_VERBS, perVerb, routerOf, VERBS, type Method } from './routing.js';

export const koa: Framework = {
  name: 'koa',
  title: 'Koa',
  language: javascript,
  dispatch: 'ordered',
  mention: /['"](koa|koa-([\w-]+-)?router?|@koa\/router|koa-mount|koa-compose)['"]/,
  creation: callsDefaultOf('koa', /\bnew Koa\b/i),
  routeMakers: /^awilix-koa\.(loadControllers|controller)/,
  model(routing, machine) {
    const setPrefix = (router: Router, prefix: Value, keepsSlash: boolean): void => {
      const [first] = router.steps;
      // Before version 15, the routes so far keep their old prefix too, behind the new one.
      if (first && router.prefixes.some((old) => old !== '') && (routing.majorOf('@koa/router') ?? 0) < 15) {
        const child = routing.create('koa', CONCATENATED, router.site, false);
        Object.assign(child, { prefixes: router.prefixes, name: router.name, mounted: true });
        child.steps.push(...router.steps);
        const middleware = router.steps.filter(({ kind }) => kind === 'middleware');
        router.steps.splice(
          0,
          Infinity,
          { kind: 'mount', prefix: '', child, site: router.site, at: first.at, guards: [] },
          ...middleware,
        );
      }
      const prefixes: Path[] = [];
      routing.eachPath(router, routing.optional(prefix), (path) =>
        prefixes.push(typeof path === 'string' && !keepsSlash ? withoutTrailingSlash(path) : path),
      );
      router.prefixes = prefixes.slice(0, MAX_VARIANTS);
    };

    /** `get(name?, path, ...handlers)` */
    const pathOf = ({ args }: Invocation): Value =>
      args.length > 2 && typeof machine.byDefault(args[1]) === 'string' ? args[1] : args[0];
    const isSlashedRoot = ({ prefixes: [prefix] }: Router, call: Invocation): boolean =>
      typeof prefix === 'string' && /.\/$/.test(prefix) && machine.byDefault(pathOf(call)) === '/';
    const routes: Method = (_, { self }) => self;
    const router = routing.routerClass({
      framework: 'koa',
      style: CONCATENATED,
      isApp: false,
      create(created, { args }) {
        created.eitherSlash = !routing.flag(routing.option(args[0], 'strict'));
        setPrefix(created, routing.option(args[0], 'prefix'), true);
      },
      methods: {
        ...perVerb(
          (verb) => (target, call) => {
            const path = pathOf(call);
            routing.route(target, call, {
              methods: verb === 'del' ? 'delete' : verb,
              ...(isSlashedRoot(target, call) ? { path: '', root: 'needsSlash' } : { path }),
              // A slash may be added to a path, but not left out of it.
              ...(typeof path === 'string' && /.\/$/.test(path) && { eitherSlash: false }),
              handler: call.args.at(-1),
            });
            return call.self;
          },
          [...NODE_VERBS, 'all', 'del'],
        ),
        ...{ routes, middleware: routes },
        register: (target, call) =>
          void routing.route(target, call, { path: call.args[0], methods: call.args[1], handler: call.args[2] }),
        // koa-joi-router takes its routes as objects too.
        route: fluent((target, call) =>
          routing.each(call.args[0], (spec) => {
            if (typeof spec === 'string') return;
            const [methods, path, handler] = ['method', 'path', 'handler'].map((key) => machine.get(spec, key));
            routing.route(target, call, { methods, path, handler });
          }),
        ),
        redirect: fluent((target, call) => routing.route(target, call, { methods: 'all', path: call.args[0] })),
        prefix: fluent((target, call) => setPrefix(target, call.args[0], false)),
        use: fluent((target, call) => use(routing, machine, target, call, () => true)),
        param: routing.hook,
      },
    });
    const app = routing.routerClass({
      framework: 'koa',
      style: CONCATENATED,
      isApp: true,
      methods: {
        ...chained('on'),
        use: fluent((target, call) => use(routing, machine, target, call)),
        listen: routing.listen,
      },
    });
    /** koa-route makes a middleware of each route. */
    const singleRoutes = [...VERBS, 'all', 'del'].map((verb): [string, Behaviour] => [
      `koa-route.${verb}`,
      (call) => invokeMethod(machine, construct(machine, router, { ...call, args: [] }), verb, call),
    ]);
    return {
      patterns: [routing.derivedRouters(/^[\w@/-]*koa[\w/-]*(\.([A-Z]\w*)?Router|-router)$/, router)],
      exports: {
        ...Object.fromEntries(singleRoutes),
        koa: app,
        'koa-router': router,
        '@koa/router': router,
        '@koa/router.Router': router,
        'koa-websocket': ({ args }) => args[0],
        'koa-compose': ({ args }) => args[0],
        'koa-mount': (call) => {
          const holder = new Table();
          holder.host = routing.create('koa', CONCATENATED, call.site, false);
          use(routing, machine, routerOf(holder) as Router, call);
          return holder;
        },
      },
    };
  },
};
