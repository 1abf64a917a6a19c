import { distance } from 'fastest-levenshtein';
import { UNKNOWN_PART } from '../routes/match.js';
import { pathShape, type Route } from '../routes/route.js';
import { getOrCreate } from '../support/collections.js';

const MAX_EDITS = 2;

/** The route whose path the call most likely misspells, or else one that has its path and another method. */
export function nearestRoute<T extends Route>(call: Route, routes: readonly T[]): T | undefined {
  const called = call.path.replace(/(?<=.)\/$/, '').split('/');
  let best: T | undefined;
  let bestCost = Infinity;
  for (const route of routes) {
    const edits = editsBetween(called, route);
    const cost = edits + (route.method === call.method ? 0 : MAX_EDITS + 0.5);
    if (edits <= MAX_EDITS && cost < bestCost) [best, bestCost] = [route, cost];
  }
  return best;
}

/** The first route that the call reaches if its unknown parts spell the right words. */
export function possibleRoute<T extends Route>({ method, path }: Route, routes: readonly T[]): T | undefined {
  if (!path.includes(UNKNOWN_PART)) return undefined;
  const called = path.split('/');
  return routes.find((route) => {
    const template = templateOf(route);
    const fits = (segment: string, index: number): boolean =>
      segment.includes(UNKNOWN_PART) || template[index]!.includes('{') || segment === template[index];
    const sameMethod = method === route.method || method.includes(UNKNOWN_PART) || route.method === 'ALL';
    return sameMethod && !template.includes('{*}') && called.length === template.length && called.every(fits);
  });
}

function editsBetween(called: readonly string[], route: Route): number {
  const template = templateOf(route);
  const length = template.length - (template.length > 2 && template.at(-1) === '' ? 1 : 0);
  if (length !== called.length || template.includes('{*}')) return Infinity;
  return called.reduce(
    (sum, segment, index) => sum + (template[index]!.includes('{') ? 0 : distance(template[index]!, segment)),
    0,
  );
}

// After a prefix is renamed, every call is compared with every route.
const templates = new WeakMap<Route, string[]>();

function templateOf(route: Route): string[] {
  return getOrCreate(templates, route, () => pathShape(route.path).split('/'));
}
