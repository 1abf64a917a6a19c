// The route table says where a route's guards are put in front of it. What they are called is read here, and only when
// two versions are compared, so that no other command pays for it.
import { METHODS } from '../../routes/route.js';
import type { CodeRange, RouteTable, ServedRoute } from '../../routes/table.js';
import { getOrCreate, uniqueBy } from '../../support/collections.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Framework } from '../frameworks/framework.js';
import { frameworkNamed } from '../frameworks/index.js';
import { withModules, type Modules } from '../modules/modules.js';
import type { Call, ClassExpression, Expression, FunctionExpression, Spread } from '../syntax/summary.js';
import { lastName } from '../syntax/walk.js';
import { Names, type Surroundings } from './names.js';
import { Places, type Placed } from './places.js';
import { GuardReader, isData } from './reader.js';
import { guardNamed, guardWrittenAs, spell, type RouteGuard } from './spelling.js';

/** The middleware, hooks, guards and dependencies in front of each route, outermost first. */
export function findGuards(workspace: Workspace, table: RouteTable): Promise<Map<ServedRoute, RouteGuard[]>> {
  return withModules(workspace, (modules) => {
    const finder = new GuardFinder(modules, table);
    return new Map(table.routes.map((route) => [route, finder.guardsOf(route)]));
  });
}

class GuardFinder {
  private readonly places: Places;
  private readonly reader: GuardReader;
  /** The prefixes of the calls that mount a router, by `FILE:LINE`. */
  private readonly mounts: Map<string, string>;
  private readonly inScope = new Map<string, RouteGuard[]>();
  private readonly framework?: Framework;

  constructor(modules: Modules, { routes, framework }: RouteTable) {
    this.framework = frameworkNamed(framework);
    this.places = new Places(modules);
    this.reader = new GuardReader(new Names(modules));
    this.mounts = new Map(
      routes.flatMap(({ mounts }) => mounts.map(({ file, line, prefix }) => [`${file}:${line}`, prefix])),
    );
  }

  guardsOf(route: ServedRoute): RouteGuard[] {
    if (route.builtin) return [];
    const scope = route.scope.flatMap((site) =>
      getOrCreate(this.inScope, `${site.file}:${site.line}-${site.endLine}`, () => this.ofScope(site)),
    );
    const definitions = [...route.registrations, route.handler].flatMap(
      (site) => (site && this.places.definitionAt(site)) ?? [],
    );
    const own = [
      ...route.registrations.flatMap((site) => this.ofRegistration(site, route)),
      ...uniqueBy(definitions, ({ node }) => node).flatMap((definition) => this.ofDefinition(definition)),
    ];
    const all = numberInline([...(route.namedGuards ?? []).map(guardNamed), ...scope, ...own]);
    return uniqueBy(all, ({ spelling }) => spelling);
  }

  /** `app.use(auth)`, a function that is decorated as a hook, or the decorators of a controller. */
  private ofScope(site: CodeRange): RouteGuard[] {
    const hook = this.places.definitionAt(site);
    if (hook?.node.decorators && hook.node.kind === 'function') return [guardNamed(hook.node.name ?? '')];
    // A method that configures middleware is run by its framework's model, which names them.
    if (hook?.owner) return [];
    const controller = this.places.classFrom(site);
    if (controller) return this.reader.ofClass(controller.node, controller);
    const calls = this.places.callsAt(site);
    const adders = calls.filter(({ node }) => !METHODS.includes(lastName(node) ?? '') && this.middlewareIn(node));
    if (adders.length > 0) return adders.flatMap((placed) => this.ofMiddleware(placed));
    return calls.flatMap((placed) => {
      const { node: call } = placed;
      const prefix = this.mounts.get(`${site.file}:${site.line}`);
      const given = prefix === undefined ? call.args : call.args.slice(prefix === '' ? 0 : 1, -1);
      const [first] = call.args;
      const word = first?.kind === 'literal' && /^\w+$/.test(String(first.value)) ? String(first.value) : undefined;
      const listed = given.flatMap((arg) => this.reader.listed(arg, placed, word ?? lastName(call) ?? ''));
      return [...listed, ...this.reader.inOptions(call, placed)];
    });
  }

  /** `app.get(path, auth, wrap(handler))`, with or without options. */
  private ofRegistration(site: CodeRange, route: ServedRoute): RouteGuard[] {
    if (this.places.definitionAt(site)?.node.decorators) return [];
    const calls = this.places.callsAt(site);
    const ownVerb = calls.filter(({ node }) => lastName(node)?.toUpperCase() === route.method);
    return (ownVerb.length > 0 ? ownVerb : calls).flatMap((placed) => {
      const { node: call } = placed;
      const trailing = this.middlewareIn(call) ?? [];
      const code = call.args.filter(
        (arg, index) => !trailing.includes(arg) && !this.isData(arg, placed) && (index > 0 || hasNoPath(call)),
      );
      const [first] = call.args;
      // A package may make the options, as in `app.openapi(createRoute({ middleware }), handler)`.
      const made = first && first.kind !== 'spread' ? this.reader.declared(first, placed) : undefined;
      const steps = this.spreadOut(code, placed);
      const handler = steps.pop();
      return [
        ...this.reader.inOptions(call, placed),
        ...(made?.node.kind === 'call' ? this.reader.inOptions(made.node, made) : []),
        ...steps.flatMap(({ node, around }) => this.reader.listed(node, around, 'middleware')),
        ...this.ofMiddleware(placed),
        ...(handler ? this.wrappersOf(handler.node, handler.around, route) : []),
      ];
    });
  }

  private middlewareIn(call: Call): Call['args'] | undefined {
    return this.framework?.middlewareIn?.(lastName(call) ?? '', call.args);
  }

  private ofMiddleware(placed: Placed<Call>): RouteGuard[] {
    return (this.middlewareIn(placed.node) ?? []).flatMap((arg) => this.reader.listed(arg, placed, 'middleware'));
  }

  /** The handler may be the last item of a list. */
  private spreadOut(
    args: readonly (Expression | Spread)[],
    around: Surroundings,
  ): { node: Expression; around: Surroundings }[] {
    const steps = args.map((arg) => ({ node: arg.kind === 'spread' ? arg.value : arg, around }));
    const last = steps.at(-1);
    const list = last && this.reader.declared(last.node, around);
    if (list?.node.kind !== 'list') return steps;
    const items = list.node.items.map((item) => ({ node: item.kind === 'spread' ? item.value : item, around: list }));
    return [...steps.slice(0, -1), ...items];
  }

  /** `login_required(view)`. A call that is given no function makes the handler, and guards nothing. */
  private wrappersOf(node: Expression, around: Surroundings, route: ServedRoute, depth = 0): RouteGuard[] {
    const meant = this.reader.declared(node, around);
    if (meant?.node.kind !== 'call' || depth > MAX_WRAPPERS) return [];
    const isHandler = (arg: Expression): boolean => {
      const { kind } = this.reader.declared(arg, meant)?.node ?? arg;
      const isNamed = route.handler?.name !== undefined && spell(arg).split(/\W/).includes(route.handler.name);
      return kind === 'function' || isNamed || this.wrappersOf(arg, meant, route, depth + 1).length > 0;
    };
    const inner = meant.node.args.find((arg): arg is Expression => arg.kind !== 'spread' && isHandler(arg));
    const wrapper = inner && guardWrittenAs({ ...meant.node, args: meant.node.args.filter((arg) => arg !== inner) });
    if (!wrapper) return [];
    return [
      { ...wrapper, spelling: wrapper.spelling.replace(/\(\)$/, '') },
      ...this.wrappersOf(inner, meant, route, depth + 1),
    ];
  }

  private ofDefinition(definition: Placed<FunctionExpression | ClassExpression>): RouteGuard[] {
    const { node, owner } = definition;
    if (node.kind === 'class') return this.reader.ofClass(node, definition);
    return [...(owner ? this.reader.ofClass(owner, definition) : []), ...this.reader.ofFunction(node, definition)];
  }

  private isData(arg: Expression | Spread, around: Surroundings): boolean {
    const meant = arg.kind === 'spread' ? undefined : this.reader.declared(arg, around);
    return meant !== undefined && isData(meant.node);
  }
}

const MAX_WRAPPERS = 6;

/** In `router.route(path).get(auth, handler)` the first argument is code, and so is the only one. */
function hasNoPath({ callee, args }: Call): boolean {
  return args.length === 1 || (callee.kind === 'member' && callee.object.kind === 'call');
}

/** Guards that are written in place can only be counted. */
function numberInline(guards: readonly RouteGuard[]): RouteGuard[] {
  const seen = new Map<string, number>();
  return guards.map((guard) => {
    const number = (seen.get(guard.name) ?? 0) + 1;
    seen.set(guard.name, number);
    return guard.name.endsWith('(inline)') && number > 1 ? guardNamed(`${guard.name} #${number}`) : guard;
  });
}
