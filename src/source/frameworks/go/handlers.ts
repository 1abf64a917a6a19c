// In Go a router is a handler like any other, and so is middleware around one.
import { argumentsOf } from '../../evaluate/call-sites.js';
import { optionsOf } from '../../evaluate/choices.js';
import { evaluate } from '../../evaluate/expressions.js';
import type { Machine } from '../../evaluate/machine.js';
import { concatenate } from '../../evaluate/operators.js';
import { Bound, Closure, External, isPrimitive, Table, type Invocation, type Value } from '../../evaluate/values.js';
import { Struct } from '../../languages/go/values.js';
import type { Expression, Spread, Statement } from '../../syntax/summary.js';
import { findAll, flatten, nameIn } from '../../syntax/walk.js';
import type { Router } from '../router.js';
import { routerOf, type RouteSpec, type Routing } from '../routing.js';

const MAX_LAYERS = 24;
const SERVE = 'ServeHTTP';

/** What `http.StripPrefix` gives. */
export class Stripped extends Bound {
  constructor(
    readonly prefix: Value,
    handler: Value,
  ) {
    super(handler, undefined);
  }
}

interface Inner {
  router: Router;
  /** What is taken off the path on the way to it. */
  stripped: Value;
  /** The middleware on the way, outermost first. */
  wrappers: Value[];
}

/** The routers to which a handler passes requests on. */
export function routersBehind(machine: Machine, handler: Value): Inner[] {
  const found: Inner[] = [];
  const seen = new Set<Value>();
  const visit = (value: Value, stripped: Value, wrappers: Value[]): void => {
    for (const option of optionsOf(machine.force(value)).map((one) => machine.force(one))) {
      if (isPrimitive(option) || seen.has(option) || wrappers.length > MAX_LAYERS) continue;
      seen.add(option);
      const router = routerOf(option);
      if (router) found.push({ router, stripped, wrappers });
      const prefix = option instanceof Stripped ? concatenate(machine, [stripped, option.prefix]) : stripped;
      for (const next of router ? [] : nextHandlers(machine, option)) visit(next, prefix, [...wrappers, option]);
    }
  };
  visit(handler, '', []);
  return found;
}

function nextHandlers(machine: Machine, handler: Value): Value[] {
  if (handler instanceof External) return [handler.from, ...(handler.call ? argumentsOf(handler.call) : [])];
  if (handler instanceof Struct) return [machine.get(handler, SERVE)];
  if (handler instanceof Closure) return [handler.wraps, ...servedBy(machine, handler)];
  if (!(handler instanceof Bound)) return [];
  const { target, self } = handler;
  return target instanceof Closure ? servedBy(machine, target, self) : [target, self];
}

/** The values of the variables and fields on which a function calls `ServeHTTP`. Nothing is run to find out. */
function servedBy(machine: Machine, { node, scope }: Closure, self?: Value): Value[] {
  const locals = flatten(node.body).filter(
    (statement): statement is Statement & { kind: 'declare' } => statement.kind === 'declare',
  );
  const parameters = node.parameters.map(({ target }) => (target.kind === 'name' ? target.name : ''));
  const valuesOf = (expression: Expression | Spread | undefined, depth = 0): Value[] => {
    if (!expression || depth > MAX_LAYERS) return [];
    const inner = (part: Expression | Spread | undefined): Value[] => valuesOf(part, depth + 1);
    if (expression.kind === 'call') return expression.args.flatMap(inner);
    if (expression.kind === 'member')
      return inner(expression.object).map((object) => machine.get(object, expression.name));
    if (expression.kind !== 'name') return [];
    if (parameters.includes(expression.name)) return expression.name === parameters[0] ? [self] : [];
    const declared = locals.find(({ target }) => target.kind === 'name' && target.name === expression.name);
    return declared ? inner(declared.value) : [evaluate(machine, expression, scope)];
  };
  return findAll(node.body, 'member').flatMap(({ name, object }) =>
    name === SERVE && nameIn(object) !== '_' ? valuesOf(object) : [],
  );
}

/** An object that is a handler answers with its `ServeHTTP`. */
export function functionOf(machine: Machine, handler: Value): Value {
  const given = optionsOf(machine.force(handler)).find((option) => option instanceof Table);
  return given instanceof Struct ? machine.get(given, SERVE) : handler;
}

/** Adds a route. A catch-all that hands requests to another router is no route: the other's routes are, as they are. */
export function addHandler(
  routing: Routing,
  machine: Machine,
  router: Router,
  call: Invocation,
  spec: RouteSpec,
): void {
  routing.eachText(spec.path, (path) => {
    const [template = ''] = typeof path === 'string' ? router.style.parse(path) : [];
    const mayDelegate = typeof path !== 'string' || template.endsWith(':path}');
    const inner = mayDelegate
      ? routersBehind(machine, spec.handler).filter((other) => !contains(other.router, router))
      : [];
    if (inner.length === 0)
      return routing.route(router, call, { ...spec, path, handler: functionOf(machine, spec.handler) });
    for (const other of inner) mountInner(routing, router, call, other.stripped, other, template);
  });
}

/** Mounts a router behind its wrappers. `delegatedAt` is as for any mount. */
export function mountInner(
  routing: Routing,
  router: Router,
  call: Invocation,
  prefix: Value,
  inner: Inner,
  delegatedAt?: string,
): void {
  if (inner.wrappers.length === 0) return routing.mount(router, call, prefix, inner.router, { delegatedAt });
  const front = routing.create(inner.router.framework, inner.router.style, call.site, false);
  routing.mount(router, call, prefix, front, { delegatedAt });
  addWrappers(routing, front, call, inner.wrappers);
  routing.mount(front, call, '', inner.router);
}

/** Puts middleware in front of all of a router's routes: its code, and its name. */
export function addWrappers(routing: Routing, router: Router, call: Invocation, wrappers: readonly Value[]): void {
  for (const wrapper of wrappers) {
    const code = wrapper instanceof Bound ? wrapper.target : wrapper;
    if (wrapper instanceof Stripped) continue;
    if (code instanceof Closure) {
      const { node, scope } = namedAround(code);
      const name = wrapper instanceof Bound && wrapper.self instanceof Struct ? wrapper.self.of.name : node.name;
      const site = { file: scope.module.file, line: node.line, endLine: node.endLine };
      routing.middleware(router, { site }, { anyOrder: true });
      if (name !== undefined) routing.middleware(router, call, { anyOrder: true, name });
    } else if (code instanceof External && code.call)
      routing.middleware(router, call, { anyOrder: true, name: code.name.replace(/^.*\/|\(\)$/g, '') });
  }
}

/** The declared function that a function literal lies in. */
function namedAround(closure: Closure): Closure {
  const outer = closure.scope.home.activation?.closure;
  return closure.node.name === undefined && outer ? namedAround(outer) : closure;
}

/** A handler may send a request through the whole app again. */
function contains(outer: Router, router: Router, depth = 0): boolean {
  if (outer === router) return true;
  return (
    depth < MAX_LAYERS && outer.steps.some((step) => step.kind === 'mount' && contains(step.child, router, depth + 1))
  );
}
