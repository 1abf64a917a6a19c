import { diffRoutes } from '../routes/diff.js';
import type { ServedRoute } from '../routes/table.js';
import { Places } from '../source/guards/places.js';
import { spell } from '../source/guards/spelling.js';
import { withModules } from '../source/modules/modules.js';
import { withoutPositions } from '../source/syntax/walk.js';
import { groupBy } from '../support/collections.js';
import type { ServedVersion } from './guard-changes.js';

export interface Rename {
  from: ServedRoute;
  to: ServedRoute;
}

/** Ways to know a route's handler in another version. */
interface Handling {
  route: ServedRoute;
  /** By its file and name, whatever its code. */
  named?: string;
  /** By its code, wherever that lies. */
  written: string;
}

/** The routes whose method and handler stay while their path changes. Where two would fit, neither is taken. */
export async function findRenames(base: ServedVersion, head: ServedVersion): Promise<Rename[]> {
  const { removed, added } = diffRoutes(base.table.routes, head.table.routes);
  if (removed.length === 0 || added.length === 0) return [];
  let [gone, come] = [await handlingOf(base, removed), await handlingOf(head, added)];
  const renames: Rename[] = [];
  for (const way of ['named', 'written'] as const) {
    const successors = groupBy(come, (handling) => handling[way]);
    for (const [key, [from, ...rivals]] of groupBy(gone, (handling) => handling[way])) {
      const [to, ...others] = successors.get(key) ?? [];
      if (key !== undefined && from && to && rivals.length + others.length === 0)
        renames.push({ from: from.route, to: to.route });
    }
    gone = gone.filter(({ route }) => !renames.some(({ from }) => from === route));
    come = come.filter(({ route }) => !renames.some(({ to }) => to === route));
  }
  return renames.sort((a, b) => removed.indexOf(a.from) - removed.indexOf(b.from));
}

function handlingOf({ workspace }: ServedVersion, routes: readonly ServedRoute[]): Promise<Handling[]> {
  return withModules(workspace, (modules) => {
    const places = new Places(modules);
    return routes.flatMap((route) => {
      const definition = route.handler && places.definitionAt(route.handler);
      if (!definition) return [];
      const { node, owner, file } = definition;
      // One factory makes many handlers: `list(Pet)` is not `list(Toy)`.
      const given = route.registrations.flatMap((site) => places.callsAt(site).at(0)?.node.args.slice(1).at(-1) ?? []);
      const [last] = given.map((arg) => (arg.kind === 'function' ? undefined : arg));
      const key = (...parts: unknown[]): string => withoutPositions([route.method, last && spell(last), ...parts]);
      // A function that is written in place has a name only by way of the variable that the route names.
      const hasName = node.name !== undefined || last?.kind === 'name' || last?.kind === 'member';
      const code = node.kind === 'function' ? node.body : node.members;
      return { route, named: hasName ? key(file, owner?.name, node.name) : undefined, written: key(node.name, code) };
    });
  });
}
