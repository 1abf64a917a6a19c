import { RouteMatcher } from '../../routes/match.js';
import type { Route } from '../../routes/route.js';
import type { CodeRange } from '../../routes/table.js';
import type { Machine } from '../evaluate/machine.js';
import { Class, Closure, External, List, Table, withMethods, type Value } from '../evaluate/values.js';
import type { Routing } from './routing.js';

const GLOBAL_TOKEN = /^@nestjs\/core\.APP_(GUARD|INTERCEPTOR|PIPE|FILTER)$/;

/** One `consumer.apply(...).exclude(...).forRoutes(...)`. */
interface Applied {
  names: string[];
  excluded: Value[];
  targets: Value[];
}

/** The names of the guards that Nest's modules provide for all routes, and of the middleware that they configure. */
export class NestGuards {
  private readonly global: string[] = [];
  private readonly applied: Applied[] = [];

  constructor(
    private readonly routing: Routing,
    private readonly machine: Machine,
  ) {}

  addModule(module: Value, metadata: Value, site: CodeRange): void {
    const { machine } = this;
    const providers = machine.peek(machine.get(metadata, 'providers'));
    for (const item of providers instanceof List ? providers.items : []) {
      const provider = machine.peek(item);
      if (!(provider instanceof Table)) continue;
      const token = machine.peek(provider.entries.get('provide'));
      if (!(token instanceof External) || !GLOBAL_TOKEN.test(token.name)) continue;
      const made = ['useClass', 'useExisting', 'useValue'].flatMap((key) => this.namesOf(provider.entries.get(key)));
      this.global.push(made[0] ?? token.name.replace(/.*\./, ''));
    }
    const configure = module instanceof Class ? module.members.entries.get('configure') : undefined;
    if (configure instanceof Closure) machine.call(configure, [this.consumer()], { site }, new Table());
  }

  /** `route` has neither the global prefix nor a version. */
  inFrontOf(route: Route, controller: Class): string[] {
    const covers = (target: Value, orBelow: boolean): boolean =>
      target === controller || this.matches(target, route, orBelow);
    const applying = this.applied.filter(
      ({ excluded, targets }) =>
        targets.some((target) => covers(target, typeof target === 'string')) &&
        !excluded.some((target) => covers(target, false)),
    );
    return [...applying.flatMap(({ names }) => names), ...this.global];
  }

  private consumer(): Table {
    const all = (args: Value[]): Value[] => {
      const values: Value[] = [];
      this.routing.each(new List(args), (value) => values.push(value));
      return values;
    };
    const consumer: Table = withMethods({
      apply: ({ args }) => {
        const applied: Applied = { names: all(args).flatMap((one) => this.namesOf(one)), excluded: [], targets: [] };
        this.applied.push(applied);
        return withMethods({
          exclude: (call) => {
            applied.excluded.push(...all(call.args));
            return call.self;
          },
          forRoutes: (call) => {
            applied.targets.push(...all(call.args));
            return consumer;
          },
        });
      },
    });
    return consumer;
  }

  private matches(target: Value, route: Route, orBelow: boolean): boolean {
    const part = (key: string): Value =>
      target instanceof Table && !(target instanceof Class)
        ? this.machine.byDefault(this.machine.get(target, key))
        : undefined;
    const [path, method = 'ALL'] = [typeof target === 'string' ? target : part('path'), part('method')];
    if (typeof path !== 'string' || (method !== 'ALL' && method !== route.method)) return false;
    const [, fixed = '', wildcard] = /^\/?(.*?)\/?([{(]\/?\.?\*.*|\*.*)?$/.exec(path) ?? [];
    const own = `/${fixed}`.replace(/:(\w+)/g, '{$1}');
    const templates = [own, ...(orBelow || wildcard ? [`${own.replace(/\/$/, '')}/{rest:path}`] : [])];
    const matcher = new RouteMatcher(templates.map((template) => ({ method: 'ALL', path: template })));
    return matcher.match(route.method, route.path).length > 0;
  }

  private namesOf(value: Value): string[] {
    const known = this.machine.byDefault(value);
    if (known instanceof Class) return [known.name];
    if (known instanceof Closure) return [known.node.name ?? 'apply (inline)'];
    if (known instanceof External) return [known.name.replace(/\(\)$/, '').replace(/.*\./, '')];
    return known instanceof Table && known.type ? [known.type.name] : [];
  }
}
