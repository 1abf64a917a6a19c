import { inFolder } from '../repo/paths.js';
import { readText } from '../repo/tree.js';
import { compareRoutes, formatRoute, type Route } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { isRecord } from '../support/collections.js';
import { writeInRepository } from '../support/files.js';
import { parseJson, versioned } from '../support/json.js';
import { requireFilesOnDisk, type Workspace } from '../workspace/workspace.js';

const FORMAT_VERSION = 1;

export interface SnapshotRoute extends Route {
  deprecated: boolean;
  conditional: boolean;
}

/** A list in the snapshots folder, each entry with the line that holds it. */
export type StoredList = { value: unknown; line: number }[];

export function snapshotFile({ config }: Workspace, name: string): string {
  return inFolder(config.snapshots ?? 'snapshots', name);
}

export function routeSnapshotFile(workspace: Workspace): string {
  return snapshotFile(workspace, 'routes.json');
}

/** An entry a line, so that diffs and merges are by entry. */
export function formatList(key: string, entries: readonly object[]): string {
  const lines = entries.map((entry) => `\n    ${JSON.stringify(entry)}`).join(',');
  return `{\n  "version": ${FORMAT_VERSION},\n  "${key}": [${lines}\n  ]\n}\n`;
}

/** Undefined when the text is not such a list. A newer version is refused, so that nothing overwrites it. */
export function parseList(file: string, text: string, key: string): StoredList | undefined {
  const values = versioned(file, parseJson(text), FORMAT_VERSION)?.[key];
  if (!Array.isArray(values)) return undefined;
  const starts = text.split('\n').flatMap((line, index) => (/^\s+\{/.test(line) ? [index + 1] : []));
  return values.map((value: unknown, index) => ({ value, line: starts[index] ?? 1 }));
}

export function formatRouteSnapshot(routes: readonly ServedRoute[]): string {
  const entries = routes.toSorted(compareRoutes).map((route) => ({
    route: formatRoute(route),
    deprecated: route.deprecated || undefined,
    conditional: route.conditional || undefined,
  }));
  return formatList('routes', entries);
}

/** Undefined when there is none, and `damaged` when it is not a route snapshot. */
export function readRouteSnapshot(workspace: Workspace): (SnapshotRoute & { line: number })[] | 'damaged' | undefined {
  const file = routeSnapshotFile(workspace);
  const text = readText(workspace.tree, file);
  if (text === undefined) return undefined;
  const entries = parseList(file, text, 'routes');
  const routes = entries?.flatMap(({ value, line }) => {
    if (!isRecord(value) || typeof value.route !== 'string') return [];
    // A served path may hold what a map's route may not, such as a space, so it is taken as it stands.
    const [, method, path] = /^([A-Z-]+) (.*)$/s.exec(value.route) ?? [];
    if (method === undefined || path === undefined) return [];
    return { method, path, line, deprecated: value.deprecated === true, conditional: value.conditional === true };
  });
  return routes && routes.length === entries?.length ? routes : 'damaged';
}

/** Leaves an equal file as it is, and refuses to overwrite one of a newer version. */
export function writeRouteSnapshot(
  workspace: Workspace,
  routes: readonly ServedRoute[],
): { file: string; changed: boolean } {
  requireFilesOnDisk(workspace, 'snapshot');
  const file = routeSnapshotFile(workspace);
  const [before, after] = [readText(workspace.tree, file), formatRouteSnapshot(routes)];
  if (before !== undefined) parseList(file, before, 'routes');
  if (before !== after) writeInRepository(workspace.root, file, after);
  return { file, changed: before !== after };
}
