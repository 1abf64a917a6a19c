import { formatRoute } from '../routes/route.js';
import type { RouteTable, ServedRoute } from '../routes/table.js';
import { findGuards } from '../source/guards/guards.js';
import type { RouteGuard } from '../source/guards/spelling.js';
import { groupBy } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';

/** The middleware, hooks, guards and dependencies that one route lost and gained. */
export interface GuardChange {
  route: string;
  removed: string[];
  added: string[];
}

/** One guard, and the routes that lost it or those that gained it. */
export interface GuardGroup {
  change: 'removed' | 'added';
  name: string;
  routes: string[];
}

export interface ServedVersion {
  workspace: Workspace;
  table: RouteTable;
}

/** `pairs` are the routes that both versions serve, the earlier first. */
export async function compareGuards(
  base: ServedVersion,
  head: ServedVersion,
  pairs: readonly [ServedRoute, ServedRoute][],
): Promise<GuardChange[]> {
  const [before, after] = [await findGuards(base.workspace, base.table), await findGuards(head.workspace, head.table)];
  return pairs.flatMap(([earlier, later]) => {
    const [was, is] = [before.get(earlier) ?? [], after.get(later) ?? []];
    const [removed, added] = [missingFrom(is, was), missingFrom(was, is)];
    return removed.length + added.length > 0 ? { route: formatRoute(later), removed, added } : [];
  });
}

/** Losses first. */
export function groupGuards(changes: readonly GuardChange[]): GuardGroup[] {
  return (['removed', 'added'] as const).flatMap((change) => {
    const entries = changes.flatMap((one) => one[change].map((name) => ({ name, route: one.route })));
    const groups = groupBy(entries, ({ name }) => name);
    return [...groups].map(([name, same]) => ({ change, name, routes: same.map(({ route }) => route) }));
  });
}

/** A guard goes by its name, and with its arguments where only they differ. */
function missingFrom(others: readonly RouteGuard[], guards: readonly RouteGuard[]): string[] {
  const missing = guards.filter(({ spelling }) => !others.some((other) => other.spelling === spelling));
  return [
    ...new Set(missing.map(({ name, spelling }) => (others.some((other) => other.name === name) ? spelling : name))),
  ];
}
