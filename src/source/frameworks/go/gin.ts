import { construct } from '../../evaluate/classes.js';
import { first, within } from '../../evaluate/modelling.js';
import { applyBinary } from '../../evaluate/operators.js';
import type { Behaviour, Invocation, Value } from '../../evaluate/values.js';
import { cleanPath } from '../../languages/go/library.js';
import type { Framework } from '../framework.js';
import type { PathStyle, Router } from '../router.js';
import { fluent, perVerb, routerOf, type Method } from '../routing.js';
import { GO_FRAMEWORK, UPPER_VERBS } from './common.js';
import { addHandler, routersBehind } from './handlers.js';

/** Paths are joined as file paths are, but the last keeps its trailing slash. */
const JOINED: PathStyle = {
  parse: (path) => [
    path
      .replace(/(?<!\\):([^/]+)/g, '{$1}')
      .replace(/\*([^/]+)/, '{$1:path}')
      .replaceAll('\\:', ':'),
  ],
  join(prefix, path) {
    const joined = cleanPath('/', prefix, path);
    if (path === '') return prefix;
    return path.endsWith('/') && !joined.endsWith('/') ? `${joined}/` : joined;
  },
};

export const gin: Framework = {
  ...GO_FRAMEWORK,
  name: 'gin',
  mention: /\bgin\.(New|Default)\(/,
  registers: [...UPPER_VERBS, 'Any'],
  model(routing, machine) {
    const add = (router: Router, call: Invocation, methods: Value, [path, ...handlers]: Value[]): void =>
      addHandler(routing, machine, router, call, { methods, path, handler: handlers.at(-1) });
    const withMethod = fluent((router, call) => add(router, call, call.args[0], call.args.slice(1)));
    const files = fluent((router, call) => routing.opaque(router, call, call.args[0]));
    const file = fluent((router, call) => routing.route(router, call, { methods: 'get', path: call.args[0] }));
    const listen: Method = (router) => void (router.started = true);
    const methods: Record<string, Method> = {
      ...perVerb((verb) => fluent((router, call) => add(router, call, verb, call.args)), UPPER_VERBS),
      Any: fluent((router, call) => add(router, call, 'all', call.args)),
      Handle: withMethod,
      Match: withMethod,
      Static: files,
      StaticFS: files,
      StaticFile: file,
      StaticFileFS: file,
      Use: fluent((router, call) => routing.middleware(router, call)),
      Group: (router, call) => {
        const made = construct(machine, group, call);
        made.entries.set(
          'basePath',
          applyBinary(machine, 'text', call.self.entries.get('basePath') ?? '', call.args[0]),
        );
        routing.mount(router, call, call.args[0], routerOf(made) as Router, { guarded: call.args.length > 1 });
        return made;
      },
      BasePath: (_, { self }) =>
        machine.across(self.entries.get('basePath') ?? '', (path) =>
          typeof path === 'string' ? JOINED.join('/', path) : path,
        ),
    };
    const kind = { framework: 'gin', style: JOINED };
    const group = routing.routerClass({ ...kind, isApp: false, methods });
    const engine = routing.routerClass({
      ...kind,
      isApp: true,
      create: (_, { self }) => self.entries.set('RouterGroup', self),
      methods: {
        ...methods,
        ...perVerb(() => listen, ['Run', 'RunTLS', 'RunUnix', 'RunListener']),
        ...perVerb(() => fluent(() => undefined), ['Handler', 'With', 'ServeHTTP']),
        NoRoute: (router, call) => {
          for (const inner of routersBehind(machine, call.args.at(-1)).filter((other) => other.router !== router))
            routing.mount(router, call, inner.stripped, inner.router, { delegatedAt: '' });
          return undefined;
        },
      },
    });
    const create: Behaviour = (call) => construct(machine, engine, call);
    return {
      exports: within('github.com/gin-gonic/gin', {
        New: create,
        Default: create,
        HandlerFunc: first,
        WrapH: first,
        WrapF: first,
      }),
    };
  },
};
