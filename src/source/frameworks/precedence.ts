// Where routes are tried in order, an earlier one that fits gets the request first: it answers, or passes it on.
import { fits } from '../../routes/match.js';
import { formatRoute, pathShape } from '../../routes/route.js';
import type { ServedRoute } from '../../routes/table.js';

/** Gives each route its `behind`. `routes` are in the order in which they are tried. */
export function notePrecedence(routes: readonly ServedRoute[]): void {
  const wide: { route: ServedRoute; shape: string; stem: string }[] = [];
  for (const route of routes) {
    const shape = pathShape(route.path);
    const earlier = wide.filter(
      (other) =>
        (other.route.method === route.method || other.route.method === 'ALL') &&
        shape.startsWith(other.stem) &&
        covers(other.shape, shape),
    );
    if (earlier.length > 0) route.behind = earlier.map((other) => formatRoute(other.route));
    if (route.method === 'ALL' || shape.includes('{')) wide.push({ route, shape, stem: shape.replace(/\{.*/s, '') });
  }
}

/** Whether every request for `path` lies at or below `prefix`. */
export function liesBelow(prefix: string, path: string): boolean {
  return covers(pathShape(prefix).replace(/(\/(\{\*\})?)?$/, '/{*}'), `${pathShape(path)}/`);
}

/** Whether a path of the wide shape fits every request for one of the narrow shape. */
function covers(wide: string, narrow: string): boolean {
  const [expected, actual] = [wide.split('/'), narrow.split('/')];
  for (const [index, segment] of expected.entries()) {
    const other = actual[index];
    if (other === undefined) return false;
    if (segment.includes('{*}'))
      return fits(
        expected
          .slice(index)
          .join('/')
          .split(/\{\*?\}/),
        actual.slice(index).join('/'),
      );
    if (segment.includes('{') ? other === '' || !fits(segment.split('{}'), other) : segment !== other) return false;
  }
  return expected.length === actual.length;
}
