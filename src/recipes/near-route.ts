import { distance } from 'fastest-levenshtein';
import { UNKNOWN_PART } from '../routes/match.js';
import { pathShape, type Route } from '../routes/route.js';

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

/** Whether the call reaches the route if its unknown parts spell the right words. */
export function couldReach(call: Route, route: Route): boolean {
  const template = pathShape(route.path).split('/');
  const called = call.path.split('/');
  const fits = (segment: string, index: number): boolean =>
    segment.includes(UNKNOWN_PART) || template[index]!.includes('{') || segment === template[index];
  const sameMethod = call.method === route.method || call.method.includes(UNKNOWN_PART) || route.method === 'ALL';
  return (
    sameMethod &&
    call.path.includes(UNKNOWN_PART) &&
    !template.includes('{*}') &&
    called.length === template.length &&
    called.every(fits)
  );
}

function editsBetween(called: readonly string[], { path }: Route): number {
  const template = pathShape(path)
    .replace(/(?<=.)\/$/, '')
    .split('/');
  if (template.length !== called.length || template.includes('{*}')) return Infinity;
  return template.reduce(
    (sum, segment, index) => sum + (segment.includes('{') ? 0 : distance(segment, called[index]!)),
    0,
  );
}
