import { EXTENSION_METHODS, HTTP_METHODS, METHODS } from '../../routes/route.js';
import type { CodeRange, Unresolved } from '../../routes/table.js';
import { guardsSince } from '../evaluate/branches.js';
import { argumentsOf } from '../evaluate/call-sites.js';
import { optionsOf } from '../evaluate/choices.js';
import { isRuledOut } from '../evaluate/conditions.js';
import { LIMITS } from '../evaluate/effort.js';
import { forEachItem } from '../evaluate/iteration.js';
import type { Machine, ModelPattern } from '../evaluate/machine.js';
import {
  ABSENT,
  Choice,
  Class,
  Closure,
  External,
  isOpaque,
  List,
  Regex,
  Table,
  tick,
  Unknown,
  unknownFrom,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../evaluate/values.js';
import { findAll, nameIn } from '../syntax/walk.js';
import { locate, registeringCalls, unwrap } from './handlers.js';
import {
  OtherValue,
  REGULAR_EXPRESSION,
  Router,
  type Flags,
  type MiddlewareOptions,
  type MountOptions,
  type Path,
  type PathStyle,
  type RouteStep,
} from './router.js';

export const VERBS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'];
/** Those that Node's HTTP server knows, for each of which Express and Koa have a method. */
export const NODE_VERBS = [
  ...[...HTTP_METHODS, ...EXTENSION_METHODS].map((method) => method.toLowerCase()),
  ...'acl checkout m-search merge mkactivity mkcalendar notify rebind source subscribe unbind unsubscribe'.split(' '),
];

export interface RouteSpec extends Flags, Pick<RouteStep, 'scope' | 'group' | 'builtin' | 'eitherSlash' | 'root'> {
  /** A method or a list of them, in any letter case. */
  methods: Value;
  /** A path or a list of them. */
  path: Value;
  handler?: Value;
}

/** A method of a modelled router. */
export type Method = (router: Router, call: Invocation & { self: Table }) => Value;

export interface RouterKind {
  framework: string;
  style: PathStyle;
  isApp: boolean;
  methods: Record<string, Method>;
  create?: (router: Router, call: Invocation & { self: Table }) => void;
}

type Site = Pick<Invocation, 'site'>;

export function routerOf(value: Value): Router | undefined {
  return value instanceof Table && value.host instanceof Router ? value.host : undefined;
}

/** What framework models do to routers. It turns abstract values into steps, one for each thing that they may be. */
export class Routing {
  readonly routers: Router[] = [];
  /** Reports from functions that were tried as the app's factory and were not. The real one may settle them. */
  readonly wrongGuesses: Unresolved[] = [];
  readonly appClasses = new Set<Class>();
  stepCount = 0;

  constructor(private readonly machine: Machine) {}

  /** A class whose instances are routers. Users' classes can extend it. */
  routerClass({ framework, style, isApp, methods, create }: RouterKind): Class {
    const type = new Class(framework);
    if (isApp) this.appClasses.add(type);
    type.initialise = (self, call) => {
      self.host = this.create(framework, style, call.site, isApp);
      create?.(self.host as Router, { ...call, self });
    };
    const behaviours = Object.entries(methods).map(([name, method]): [string, Behaviour] => [
      name,
      (given) => {
        // Python's `Base.method(self, ...)`.
        const call = given.self instanceof Class ? { ...given, self: given.args[0], args: given.args.slice(1) } : given;
        const router = routerOf(call.self);
        if (!router) return new Unknown();
        const start = tick();
        const result = method(router, call as Invocation & { self: Table });
        // What `app.get('/x')` gives a decorator, or `app.route('/x')` a chain, registers on the router too.
        if (result instanceof Table && result.born > start) result.host ??= { of: router };
        return result;
      },
    ]);
    withMethods(Object.fromEntries(behaviours), type.members);
    return type;
  }

  /** Takes the classes of these names for subclasses of a framework's router. */
  derivedRouters(names: RegExp, base: Class): ModelPattern {
    const model = (name: string): Class => {
      const type = new Class(name);
      type.bases = [base];
      type.initialise = (self, call, machine) => {
        base.initialise?.(self, call, machine);
        (self.host as Router).origin = name;
      };
      return type;
    };
    return { names, model };
  }

  create(framework: string, style: PathStyle, site: CodeRange, isApp: boolean): Router {
    const router = new Router(framework, style, site, isApp);
    this.routers.push(router);
    return router;
  }

  route(router: Router, { site }: Site, { methods, path, handler, ...details }: RouteSpec): void {
    const layers = unwrap(this.machine, handler);
    const registrations = registeringCalls(this.machine, site, layers);
    const common = { ...details, registrations, site: registrations[0] as CodeRange, handler: locate(layers) };
    this.eachText(methods, (word) => {
      const method = typeof word === 'string' ? word.toUpperCase() : 'ALL';
      if (!METHODS.includes(method))
        return this.machine.report(site, `a map cannot name the method ${method}, so this route is not listed`);
      this.eachPath(router, typeof word === 'string' ? path : word, (template) =>
        router.steps.push({ kind: 'route', method, path: template, ...common, ...this.now(router) }),
      );
    });
  }

  mount(router: Router, { site }: Site, prefix: Value, child: Router, options: MountOptions = {}): void {
    // A wrapper that falls back on the app, such as Socket.IO's, may be mounted in that very app.
    if (child === router) return this.opaque(router, { site }, prefix);
    child.mounted = true;
    this.eachPath(router, prefix, (template) =>
      router.steps.push({ kind: 'mount', prefix: template, child, site, ...options, ...this.now(router) }),
    );
  }

  middleware(router: Router, { site }: Site, options: MiddlewareOptions = {}): void {
    router.steps.push({ kind: 'middleware', site, ...options, ...this.now(router) });
  }

  opaque(router: Router, { site }: Site, prefix: Value): void {
    this.eachPath(router, prefix, (template) =>
      router.steps.push({ kind: 'opaque', prefix: template, site, ...this.now(router) }),
    );
  }

  /** A method that puts something in front of all of a router's routes, whenever they are added. */
  readonly hook = fluent((router, call) => this.middleware(router, call, { anyOrder: true }));

  /** Node's `listen`, which takes a callback. */
  readonly listen: Method = (router, call) => {
    router.started = true;
    return this.machine.call(new External('http.listen'), call.args, call);
  };

  /** Reports something that should have been a router or a plugin. Those from installed packages have their own routes. */
  notFollowed({ site }: Site, value: Value, what: string): void {
    if (value instanceof Unknown)
      this.machine.report(site, `the ${what} is not known${value.cause ? `: it comes from ${value.cause}` : ''}`);
  }

  /** Reports what can only be a router, and so has routes even when it is an installed package's. */
  missingRouter(call: Site, value: Value, what: string): void {
    if (value instanceof External)
      this.machine.report(call.site, `the ${what} comes from an installed package: ${value.name}`);
    else this.notFollowed(call, value instanceof Unknown ? value : new Unknown(), what);
  }

  /** Visits all that a value may be, and all that its lists hold, each under its own condition. */
  each(value: Value, visit: (option: Value) => void, depth = 0): void {
    const { machine } = this;
    const forced = machine.force(value);
    if (forced instanceof List && depth < 8)
      return void forEachItem(machine, forced, (item) => void this.each(item, visit, depth + 1));
    if (!(forced instanceof Choice)) return visit(forced);
    if (depth > LIMITS.recursion) return visit(new Unknown());
    // A vague option stands for a cache or a caller that we did not see, and adds nothing to the known ones.
    const options = forced.options.filter((option) => !(option instanceof Unknown) || option.lost || option === ABSENT);
    for (const option of options) {
      if (option === ABSENT) continue;
      const run = (): void => this.each(option, visit, depth + 1);
      if (options.length === 1) run();
      else
        machine.branches.inside({ byDefault: forced.hasDefault ? option === forced.options[0] : undefined }, true, run);
    }
  }

  /** Visits the text that a value has by default, or each text that it may be where there is no default. */
  eachText(value: Value, visit: (text: Path) => void): void {
    const forced = this.machine.force(value);
    if (forced instanceof List)
      return void forEachItem(
        this.machine,
        forced,
        (item) => void this.eachText(item instanceof List ? new Unknown() : item, visit),
      );
    const options = optionsOf(forced).map((option) => this.machine.force(option));
    const vague = options.find(isOpaque);
    if (forced instanceof Choice && !forced.hasDefault && !vague)
      return this.each(forced, (option) => this.eachText(option, visit));
    if (isRuledOut(this.machine, forced)) return visit(new OtherValue(unknownFrom(vague).cause));
    const text = this.machine.byDefault(forced);
    if (text instanceof List) return this.eachText(text, visit);
    visit(typeof text === 'string' ? text : text instanceof Regex ? REGULAR_EXPRESSION : unknownFrom(text, vague));
  }

  /** The texts that a value may be, default first, for routes that are no loss when their path is unknown. */
  eachKnownText(value: Value, visit: (text: string) => void): void {
    const text = [this.machine.byDefault(value), ...optionsOf(this.machine.force(value))].find(
      (option) => typeof option === 'string',
    );
    if (text !== undefined) visit(text);
  }

  /** The router inside a package's wrapper, such as `CORSMiddleware(app)`. */
  wrappedRouter(value: Value): Router | undefined {
    const parts = value instanceof External && value.call ? argumentsOf(value.call) : [];
    return parts.map((part) => routerOf(this.machine.peek(part))).find(Boolean);
  }

  /** Notes a function that the framework calls at start-up. It is run if it turns out to touch a router. */
  later(callback: Value, args: Value[], call: Site): void {
    const target = this.machine.peek(callback);
    if (target instanceof Closure)
      this.machine.postpone({ callback: target, args, run: () => this.machine.call(target, args, call) });
  }

  /** Whether the entry's package lists this one. */
  dependsOn(name: string): boolean {
    return this.machine.environment.manifests(['package.json']).some((text) => text.includes(`"${name}"`));
  }

  /** The major version that the entry's package asks for. */
  majorOf(name: string): number | undefined {
    const ranges = this.machine.environment.manifests(['package.json']).map((text) => text.split(`"${name}"`)[1] ?? '');
    const major = ranges.map((rest) => /^\s*:\s*"[\^~>=v ]*(\d+)/.exec(rest)?.[1]).find(Boolean);
    return major === undefined ? undefined : Number(major);
  }

  /** An optional prefix: none where it is certainly not given. A setting that has no default stays unknown. */
  optional(prefix: Value): Value {
    return this.machine.force(prefix) ?? '';
  }

  /** A key of an options object that may not have been given. */
  option(options: Value, name: string): Value {
    return this.machine.across(options, (object) =>
      object === undefined || object === null ? undefined : this.machine.get(object, name),
    );
  }

  /** Whether an option is set, by default. */
  flag(value: Value): boolean {
    return this.machine.byDefault(value) === true;
  }

  eachPath(router: Router, path: Value, visit: (template: Path) => void): void {
    this.eachText(path, (text) => {
      this.machine.spend(typeof text === 'string' ? text.length : 1);
      const templates = typeof text === 'string' ? router.style.parse(text) : [text];
      for (const template of templates.length > 0 ? templates : [REGULAR_EXPRESSION]) visit(template);
    });
  }

  private now(router: Router): { at: number; guards: RouteStep['guards'] } {
    this.stepCount++;
    return { at: tick(), guards: guardsSince(this.machine.branches.guard, router.born) };
  }
}

/** The same method for each HTTP verb. */
export function perVerb(method: (verb: string) => Method, verbs: readonly string[] = VERBS): Record<string, Method> {
  return Object.fromEntries(verbs.map((verb) => [verb, method(verb)]));
}

/** A method that does something and returns the router, so that a chain goes on. */
export function fluent(act: (...parameters: Parameters<Method>) => void): Method {
  return (router, call) => {
    act(router, call);
    return call.self;
  };
}

/** Methods that change no route and return the router, so that a chain goes on. */
export function chained(...names: string[]): Record<string, Method> {
  return Object.fromEntries(names.map((name) => [name, (_, { self }) => self]));
}

/** Whether a call is given only names, literals and modules, so that working out its arguments runs nothing. */
export function hasPlainArguments({ node }: Invocation): boolean {
  if (!node) return false;
  const given = [node.args, node.keywords];
  return (
    findAll(given, 'call').every(({ callee }) => nameIn(callee) === 'require') &&
    findAll(given, 'function').length === 0
  );
}
