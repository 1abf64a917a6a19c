import { External, Table, type Invocation, type Value } from '../evaluate/values.js';
import { use } from './express.js';
import type { Framework } from './framework.js';
import { CONCATENATED, withoutTrailingSlash } from './paths.js';
import type { Router } from './router.js';
import { chained, perVerb, routerOf, VERBS, type Method } from './routing.js';

export const koa: Framework = {
  name: 'koa',
  language: 'javascript',
  mention: /['"](koa|koa-router|@koa\/router|koa-mount|koa-compose)['"]/,
  creation: /\bnew Koa\b/i,
  model(routing, machine) {
    // A second prefix goes in front of the first.
    const addPrefix = (router: Router, prefix: Value): void =>
      routing.eachText(routing.optional(prefix), (text) => {
        const { prefix: old } = router;
        router.prefix =
          typeof text !== 'string'
            ? text
            : typeof old === 'string'
              ? withoutTrailingSlash(router.style.parse(text)[0] ?? '') + old
              : old;
      });

    /** `get(name?, path, ...handlers)` */
    const pathOf = ({ args }: Invocation): Value =>
      args.length > 2 && typeof machine.byDefault(args[1]) === 'string' ? args[1] : args[0];
    const routes: Method = (_, { self }) => self;
    const router = routing.routerClass({
      framework: 'koa',
      style: CONCATENATED,
      isApp: false,
      create: (created, { args }) => addPrefix(created, routing.option(args[0], 'prefix')),
      methods: {
        ...perVerb(
          (verb) => (target, call) => {
            routing.route(target, call, {
              methods: verb === 'del' ? 'delete' : verb,
              path: pathOf(call),
              handler: call.args.at(-1),
            });
            return call.self;
          },
          [...VERBS, 'all', 'del'],
        ),
        ...{ routes, middleware: routes },
        register: (target, call) =>
          void routing.route(target, call, { path: call.args[0], methods: call.args[1], handler: call.args[2] }),
        redirect: (target, call) => (routing.route(target, call, { methods: 'all', path: call.args[0] }), call.self),
        prefix: (target, call) => (addPrefix(target, call.args[0]), call.self),
        use: (target, call) => (use(routing, machine, target, call, () => true), call.self),
        param: (target, call) => (routing.middleware(target, call, { anyOrder: true }), call.self),
      },
    });
    const app = routing.routerClass({
      framework: 'koa',
      style: CONCATENATED,
      isApp: true,
      methods: {
        ...chained('on'),
        use: (target, call) => (use(routing, machine, target, call), call.self),
        listen: (target, call) => ((target.started = true), machine.call(new External('http.listen'), call.args, call)),
      },
    });
    return {
      exports: {
        ...{ koa: app, 'koa-router': router, '@koa/router': router, '@koa/router.Router': router },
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
