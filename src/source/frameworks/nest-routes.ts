import { RouteMatcher } from '../../routes/match.js';
import type { Route } from '../../routes/route.js';
import type { CodeRange } from '../../routes/table.js';
import { lineage } from '../evaluate/classes.js';
import type { Machine } from '../evaluate/machine.js';
import { concatenate } from '../evaluate/operators.js';
import { Class, Closure, External, Table, type Value } from '../evaluate/values.js';
import type { NestMetadata } from './nest-decorators.js';
import { NestGuards } from './nest-guards.js';
import { parseColonPath, SEGMENTS, withoutTrailingSlash } from './paths.js';
import type { Path, Router } from './router.js';
import type { Routing } from './routing.js';

/** What the program told a Nest application before it listened. */
export interface NestApp {
  router: Router;
  root: Value;
  prefix?: { path: Value; exclude: Value; site: CodeRange };
  versioning?: Value;
  plainSockets?: boolean;
}

export const NEUTRAL_VERSION = new Table();

/** Visits each module that `root` reaches, with the metadata that it was imported with. */
export function eachModule(
  routing: Routing,
  machine: Machine,
  notes: Map<Value, NestMetadata>,
  app: NestApp,
  visit: (type: Value, metadata: Value) => void,
): void {
  const seen = new Set<Value>();
  const enter = (value: Value, site: CodeRange): void =>
    routing.each(value, (module) => {
      if (seen.has(module)) return;
      seen.add(module);
      // A package's module may wrap one of ours, or be the base that ours inherits `register()` from.
      if (module instanceof External)
        return [module.call?.self, ...(module.call?.args ?? [])].forEach(
          (part) => notes.has(machine.peek(part)) && enter(part, site),
        );
      if (!(module instanceof Table)) return routing.notFollowed({ site }, module, 'module');
      const isClass = module instanceof Class;
      const here = isClass ? (rangeOf(module) ?? site) : site;
      const type = isClass ? module : machine.byDefault(machine.get(module, 'module'));
      const metadata = isClass
        ? lineage(machine, module)
            .map((ancestor) => notes.get(ancestor)?.module)
            .find(Boolean)
        : module;
      if (!isClass) enter(type, site);
      if (metadata === undefined) return;
      visit(type, metadata);
      enter(machine.get(metadata, 'imports'), here);
    });
  enter(app.root, app.router.site);
}

function rangeOf({ source }: Class): CodeRange | undefined {
  return source && { file: source.scope.module.file, line: source.node.line, endLine: source.node.endLine };
}

/** A route is: global prefix, version, the module's path, the controller's, the method's. */
export function addNestRoutes(
  routing: Routing,
  machine: Machine,
  notes: Map<Value, NestMetadata>,
  app: NestApp,
  modulePaths: Map<Value, Value>,
): void {
  const { router, prefix } = app;
  const prefixed = prefix ? routing.create('nestjs', SEGMENTS, prefix.site, false) : router;
  if (prefix) routing.mount(router, prefix, prefix.path, prefixed);
  const excluded = new RouteMatcher(exclusions(routing, machine, prefix?.exclude));

  const eachVersion = (own: Value, visit: (segment: Value) => void): void => {
    const option = (name: string): Value => machine.byDefault(routing.option(app.versioning, name));
    const type = option('type');
    if (app.versioning === undefined || (type !== undefined && type !== 'URI')) return visit('');
    const letter = option('prefix') === false ? '' : (option('prefix') ?? 'v');
    routing.each(own ?? option('defaultVersion'), (version) =>
      visit(version === undefined || version === NEUTRAL_VERSION ? '' : concatenate(machine, [letter, version])),
    );
  };

  const guards = new NestGuards(routing, machine);
  eachModule(routing, machine, notes, app, (module, metadata) => guards.addModule(module, metadata, router.site));

  const addController = (type: Class, modulePath: Value): void => {
    const ancestors = lineage(machine, type).filter((ancestor) => ancestor instanceof Class);
    const own = Object.assign({}, ...ancestors.toReversed().map((ancestor) => notes.get(ancestor))) as NestMetadata;
    const range = rangeOf(type);
    if (!own.controller || !range) return;
    const lastDecorator = type.source?.node.decorators?.findLast((decorator) => decorator.kind === 'call');
    const header = { ...range, endLine: lastDecorator?.endLine ?? range.line };
    const methods = new Map(ancestors.toReversed().flatMap((ancestor) => [...ancestor.members.entries]));
    for (const handler of methods.values()) {
      const { route, version, deprecated, hidden } = notes.get(handler) ?? {};
      if (!route || !(handler instanceof Closure)) continue;
      const site = {
        file: handler.scope.module.file,
        line: Math.min(handler.node.line, route.line),
        endLine: handler.node.endLine,
      };
      const details = {
        methods: route.method,
        handler,
        deprecated,
        hidden: hidden ?? own.hidden,
        scope: [header],
        group: { file: range.file, line: range.line, name: type.name },
      };
      eachJoined(routing, [modulePath, own.controller.path, route.path], (path) => {
        // Nest tests the path with the slash that an empty method path leaves at its end.
        const methodPath = machine.byDefault(route.path);
        const endings = typeof methodPath === 'string' && /(^|\/)$/.test(methodPath) ? ['', '/'] : [''];
        const isExcluded =
          typeof path === 'string' &&
          endings.some(
            (ending) => excluded.match(route.method, `${parseColonPath(path)[0]}${ending}` || '/').length > 0,
          );
        const plain = { method: route.method, path: (typeof path === 'string' && parseColonPath(path)[0]) || '/' };
        const guarded = { ...details, namedGuards: guards.inFrontOf(plain, type) };
        eachVersion(machine.force(version) ?? machine.force(own.version), (segment) =>
          eachJoined(routing, [segment, path], (whole) =>
            routing.route(isExcluded ? router : prefixed, { site }, { ...guarded, path: whole }),
          ),
        );
      });
    }
  };

  eachModule(routing, machine, notes, app, (module, metadata) => {
    const range = (module instanceof Class && rangeOf(module)) || router.site;
    routing.each(machine.get(metadata, 'controllers'), (type) =>
      type instanceof Class
        ? addController(type, modulePaths.get(module) ?? '')
        : routing.notFollowed({ site: range }, type, 'controller'),
    );
    const configure = module instanceof Class ? module.members.entries.get('configure') : undefined;
    if (configure instanceof Closure)
      routing.middleware(
        router,
        { site: { ...range, line: configure.node.line, endLine: configure.node.endLine } },
        { anyOrder: true },
      );
    // Socket.IO gateways share that package's one endpoint; only plain WebSocket ones are routes.
    if (!app.plainSockets) return;
    routing.each(machine.get(metadata, 'providers'), (type) => {
      const [gateway, site] = [notes.get(type)?.gateway, type instanceof Class && rangeOf(type)];
      if (gateway && site) routing.route(router, { site }, { methods: 'ws', path: gateway.path, handler: type });
    });
  });
}

function eachJoined(
  routing: Routing,
  [head, ...rest]: readonly Value[],
  visit: (path: Path) => void,
  start = '',
): void {
  routing.eachText(head, (text) => {
    if (typeof text !== 'string') return visit(text);
    const path = withoutTrailingSlash(SEGMENTS.join(start, text));
    return rest.length === 0 ? visit(path) : eachJoined(routing, rest, visit, path);
  });
}

function exclusions(routing: Routing, machine: Machine, exclude: Value): Route[] {
  const routes: Route[] = [];
  routing.each(exclude, (entry) => {
    const [path, method] =
      entry instanceof Table ? ['path', 'method'].map((key) => machine.byDefault(machine.get(entry, key))) : [entry];
    if (typeof path !== 'string') return;
    for (const template of parseColonPath(path))
      routes.push({
        method: typeof method === 'string' ? method : 'ALL',
        path: SEGMENTS.join('', withoutTrailingSlash(template)) || '/',
      });
  });
  return routes;
}
