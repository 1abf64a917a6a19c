import { inFolder } from '../repo/paths.js';
import { HTTP_METHODS, routeKey, type Route } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { unique } from '../support/collections.js';
import { shellQuote } from '../support/text.js';
import { freeName, groupRoutes, slugOf } from './group.js';

export interface DraftFamily {
  id: string;
  file: string;
  title: string;
  sources: string[];
  features: { id: string; route: ServedRoute; command: string }[];
}

/** Families that own every one of `routes`, with a sub-feature and a first command for each. */
export function draftFamilies(folder: string, routes: readonly ServedRoute[]): DraftFamily[] {
  const groups = groupRoutes(routes);
  const served = new Set(routes.map(routeKey));
  return groups.map(({ name, routes: owned }, index) => {
    const id = `F${String(index + 1).padStart(Math.max(2, String(groups.length).length), '0')}`;
    const names = featureNames(owned);
    return {
      id,
      file: inFolder(folder, `${id}-${name}.md`),
      title: name
        .replaceAll('-', ' ')
        .replace(/\bapi\b/, 'API')
        .replace(/^./, (initial) => initial.toUpperCase()),
      sources: unique(owned.flatMap(({ file, handler }) => [file, handler?.file ?? file])).sort(),
      features: owned.map((route, at) => ({ id: `${id}.${names[at]}`, route, command: commandFor(route, served) })),
    };
  });
}

/** The method, and the path after what all the family's paths share: `get`, `get-by-id`, `post-cancel`. */
function featureNames(routes: readonly Route[]): string[] {
  const paths = routes.map(({ path }) => path.split('/'));
  const [model = []] = paths;
  const differing = model.findIndex((segment, at) => paths.some((other) => other[at] !== segment));
  const shared = differing < 0 ? model.length : differing;
  const taken = new Set<string>();
  return routes.map(({ method }, index) => {
    const own = (paths[index] ?? []).slice(shared);
    const key = /^\{([^:}]*)/.exec(own.at(-1) ?? '')?.[1];
    const words = [...own.filter((segment) => !segment.startsWith('{')), ...(key === undefined ? [] : ['by', key])];
    return freeName(slugOf([method, ...words].join(' ')), taken);
  });
}

function commandFor({ method, path }: Route, served: ReadonlySet<string>): string {
  const placeholder = (_: string, name: string): string => slugOf(name).replaceAll('-', '_').toUpperCase() || 'VALUE';
  const example = shellQuote(path.replace(/\{([^}:]*)[^}]*\}/g, placeholder));
  if (method === 'PAGE') return `featuremap api GET ${example}`;
  if (method === 'WS') return `featuremap ws listen ${example} --expect-open`;
  // A route for all methods answers only those that have no route of their own.
  const free = HTTP_METHODS.find((other) => !served.has(routeKey({ method: other, path })));
  return `featuremap api ${method === 'ALL' ? (free ?? 'GET') : method} ${example}`;
}
