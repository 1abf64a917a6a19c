import type { Unresolved } from '../../routes/table.js';
import { formatPlace } from '../../support/position.js';
import { count } from '../../support/text.js';
import { flatten, type Flattened } from './flatten.js';
import { frameworkNamed } from './index.js';
import type { Router } from './router.js';

/**
 * The server is the app that nobody mounts. Of several, it is the entry's export or else the one with the most routes, and the others are
 * reported, because we may have missed how they are reached. So are routers that went into code that we cannot see.
 */
export function chooseApp(routers: readonly Router[]): Flattened & { app?: Router } {
  const roots = routers.filter((router) => !router.mounted && (router.isApp || router.escapedAt));
  const candidates = roots
    .map((root) => ({ root, table: flatten(root, frameworkNamed(root.framework)?.dispatch) }))
    .map(({ root, table }) => ({ root, table, size: table.routes.filter((route) => !route.builtin).length }))
    .sort(
      (a, b) =>
        b.size + b.table.unresolved.length - a.size - a.table.unresolved.length ||
        Number(b.root.started) - Number(a.root.started),
    );
  const chosen =
    candidates.find(({ root, size }) => root.isApp && root.exported && size > 0) ??
    candidates.find(({ root }) => root.isApp);
  if (!chosen) return { routes: [], unresolved: [], opaqueMounts: [] };

  // A factory that runs twice makes the same app twice.
  const listed = new Set(chosen.table.routes.map(formatPlace));
  const strays = candidates
    .filter(({ table }) => table.routes.some((route) => !route.builtin && !listed.has(formatPlace(route))))
    .map(({ root, size }): Unresolved => {
      const { file, line } = root.isApp ? root.site : (root.escapedAt ?? root.site);
      const what = root.isApp ? 'this app is not mounted in the main one' : 'a router goes into code that is not known';
      return { file, line, message: `${what}, so its ${count(size, 'route is', 'routes are')} not listed` };
    });
  return { ...chosen.table, app: chosen.root, unresolved: [...chosen.table.unresolved, ...strays] };
}
