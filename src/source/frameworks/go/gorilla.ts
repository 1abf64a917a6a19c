import { invoke } from '../../evaluate/calls.js';
import { construct } from '../../evaluate/classes.js';
import type { Machine } from '../../evaluate/machine.js';
import { within } from '../../evaluate/modelling.js';
import { concatenate } from '../../evaluate/operators.js';
import {
  List,
  Table,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../evaluate/values.js';
import type { Framework } from '../framework.js';
import { withoutTrailingSlash } from '../paths.js';
import type { PathStyle, Router, RouterStep } from '../router.js';
import { chained, perVerb, routerOf, type Method, type Routing } from '../routing.js';
import { GO_FRAMEWORK, withoutPatterns } from './common.js';
import { addHandler } from './handlers.js';

const NESTED: PathStyle = {
  // A prefix may end in a catch-all of its own.
  parse: (path) => [withoutPatterns(path, true).replace(/(?<=:path\})\{path:path\}$/, '')],
  join: (prefix, path) => (path.startsWith('/') ? withoutTrailingSlash(prefix) : prefix) + path,
};

/** What a route can ask of a request besides its method and path. */
const OTHER_MATCHERS = [
  'Host',
  'Headers',
  'HeadersRegexp',
  'Queries',
  'Schemes',
  'MatcherFunc',
  'Name',
  'BuildVarsFunc',
];

/** A route is described by a chain of calls, in any order. */
class RouteBuilder {
  path: Value = '';
  /** Without a `Path`, any rest matches. */
  isExact = false;
  handler?: { value: Value; call: Invocation };
  private readonly later: Invocation['site'][] = [];
  private steps: RouterStep[] = [];

  constructor(
    private readonly routing: Routing,
    private readonly machine: Machine,
    readonly router: Router,
    public methods: Value,
  ) {}

  addPath(path: Value, isExact: boolean): void {
    const start = this.machine.across(this.path, (text) =>
      typeof text === 'string' ? withoutTrailingSlash(text) : text,
    );
    this.path = concatenate(this.machine, [start, path]);
    this.isExact = isExact;
  }

  /** Replaces what the chain had registered so far. */
  update({ site }: Invocation): void {
    const { router, handler, machine } = this;
    if (!handler) return;
    if (site !== handler.call.site) this.later.push(site);
    for (const step of this.steps) router.steps.splice(router.steps.indexOf(step), 1);
    const known = router.steps.length;
    const path = this.isExact ? this.path : concatenate(machine, [this.path, '{path:.*}']);
    addHandler(this.routing, machine, router, handler.call, { methods: this.methods, path, handler: handler.value });
    this.steps = router.steps.slice(known);
    for (const step of this.steps)
      if (step.kind === 'route') step.registrations = [...step.registrations, ...this.later];
  }
}

export const gorilla: Framework = {
  ...GO_FRAMEWORK,
  name: 'gorilla',
  dispatch: 'ordered',
  mention: /\bmux\.(NewRouter|Router)\b/,
  model(routing, machine) {
    /** A subrouter's routes have the methods of the route that it was made from. */
    const inherited = new Map<Router, Value>();

    const newRoute = (router: Router): Table => {
      const builder = new RouteBuilder(routing, machine, router, inherited.get(router) ?? 'all');
      const route = Object.assign(new Table(), { host: builder, missing: () => UNKNOWN });
      const step =
        (describe: (call: Invocation) => void): Behaviour =>
        (call) => {
          describe(call);
          builder.update(call);
          return route;
        };
      const handler = step((call) => (builder.handler = { value: call.args[0], call }));
      const Subrouter: Behaviour = (call) => {
        const made = construct(machine, mux, call);
        const child = routerOf(made) as Router;
        inherited.set(child, builder.methods);
        routing.mount(router, call, builder.path, child);
        return made;
      };
      return withMethods(
        {
          ...Object.fromEntries(OTHER_MATCHERS.map((name) => [name, step(() => undefined)])),
          Path: step(({ args }) => builder.addPath(args[0], true)),
          PathPrefix: step(({ args }) => builder.addPath(args[0], false)),
          Methods: step(({ args, open }) => (builder.methods = new List(args, open))),
          Handler: handler,
          HandlerFunc: handler,
          Subrouter,
        },
        route,
      );
    };
    const send = (route: Value, name: string, args: Value[], call: Invocation): Value =>
      machine.call(machine.get(route, name), args, call);
    const handle: Method = (router, call) =>
      send(send(newRoute(router), 'Path', [call.args[0]], call), 'Handler', [call.args[1]], call);
    const mux = routing.routerClass({
      framework: 'gorilla',
      style: NESTED,
      isApp: true,
      methods: {
        ...chained('StrictSlash', 'SkipClean', 'UseEncodedPath', 'ServeHTTP'),
        ...perVerb(
          (name) => (router, call) => invoke(machine, machine.get(newRoute(router), name), call),
          [...OTHER_MATCHERS, 'Path', 'PathPrefix', 'Methods'],
        ),
        NewRoute: newRoute,
        Handle: handle,
        HandleFunc: handle,
        Use: routing.hook,
      },
    });
    return {
      exports: within('github.com/gorilla/mux', { Router: mux, NewRouter: (call) => construct(machine, mux, call) }),
    };
  },
};
