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
  isWrapped: boolean;
}

/** The routers to which a handler passes requests on. */
export function routersBehind(machine: Machine, handler: Value): Inner[] {
  const found: Inner[] = [];
  const seen = new Set<Value>();
  const visit = (value: Value, stripped: Value, depth: number): void => {
    for (const option of optionsOf(machine.force(value)).map((one) => machine.force(one))) {
      if (isPrimitive(option) || seen.has(option) || depth > MAX_LAYERS) continue;
      seen.add(option);
      const router = routerOf(option);
      if (router) found.push({ router, stripped, isWrapped: depth > 0 });
      const prefix = option instanceof Stripped ? concatenate(machine, [stripped, option.prefix]) : stripped;
      for (const next of router ? [] : nextHandlers(machine, option)) visit(next, prefix, depth + 1);
    }
  };
  visit(handler, '', 0);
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
    for (const { router: child, stripped, isWrapped } of inner)
      routing.mount(router, call, stripped, child, { delegatedAt: template, guarded: isWrapped });
  });
}

/** A handler may send a request through the whole app again. */
function contains(outer: Router, router: Router, depth = 0): boolean {
  if (outer === router) return true;
  return (
    depth < MAX_LAYERS && outer.steps.some((step) => step.kind === 'mount' && contains(step.child, router, depth + 1))
  );
}
