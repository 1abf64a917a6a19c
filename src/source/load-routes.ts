import { derive, perWorkspace } from '../workspace/derive.js';
import type { Workspace } from '../workspace/workspace.js';
import { folderOf, isBelow, nameOf } from '../repo/paths.js';
import { readText, type Tree } from '../repo/tree.js';
import { compareRoutes, parseRoute, routeKey } from '../routes/route.js';
import type { RouteTable, ServedRoute } from '../routes/table.js';
import { uniqueBy } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { findServers, type Server } from './find-servers.js';
import { loadPages, tracksPages, withPages } from './load-pages.js';

/** This version of the repository has no server that we can read. */
class NoServerError extends UsageError {}

const NOTHING: RouteTable = { routes: [], unresolved: [], opaqueMounts: [], loadedFiles: [] };
const OTHER_SOURCES = 'for another framework, set `entry` to an OpenAPI file or list `routes` in the config';

/** The route table, with the pages where they need an owner. Throws a UsageError when there is no server, or several and no choice. */
export const loadRoutes = perWorkspace(async (workspace): Promise<RouteTable> =>
  (await tracksPages(workspace)) ? loadRoutesAndPages(workspace) : loadServerRoutes(workspace),
);

/** A front end needs no server, unless the config names one. */
export async function loadRoutesAndPages(workspace: Workspace): Promise<RouteTable> {
  const pages = await loadPages(workspace);
  const isOptional = pages.frontEnds.length > 0 && workspace.config.entry === undefined;
  const server = await loadServerRoutes(workspace).catch((error: unknown) => {
    if (isOptional && error instanceof NoServerError) return NOTHING;
    throw error;
  });
  return withPages(server, pages);
}

const loadServerRoutes = perWorkspace(async (workspace): Promise<RouteTable> => {
  const declared = declaredRoutes(workspace);
  const entry = workspace.config.entry ?? (workspace.config.routes ? undefined : await onlyServer(workspace));
  const table = entry === undefined ? NOTHING : await readEntry(workspace, entry);
  if (declared.length === 0) return table;
  return { ...table, routes: uniqueBy([...table.routes, ...declared], routeKey).sort(compareRoutes) };
});

/** The route table, or undefined where this version has no server: a base from before it was written, say. */
export async function findRoutes(workspace: Workspace): Promise<RouteTable | undefined> {
  return loadRoutes(workspace).catch((error: unknown) => {
    if (error instanceof NoServerError) return undefined;
    throw error;
  });
}

async function onlyServer(workspace: Workspace): Promise<string> {
  const [server, ...others] = await findServers(workspace);
  if (!server && workspace.config.openapi !== undefined) return workspace.config.openapi;
  if (!server) {
    const titles = (await import('./frameworks/index.js')).FRAMEWORKS.flatMap(({ title }) => title ?? []);
    throw new NoServerError(
      `found no ${titles.slice(0, -1).join(', ')} or ${titles.at(-1)} server`,
      `name the file that starts it with --entry; ${OTHER_SOURCES}`,
    );
  }
  const chosen = others.length === 0 ? server : await establishedAmong(workspace, [server, ...others]);
  if (chosen) return chosen.entry;
  const list = [server, ...others].map(({ entry, framework }) => `\n  ${entry} (${framework})`).join('');
  throw new UsageError(
    `found ${others.length + 1} servers:${list}`,
    `choose one with --entry, or with \`entry\` in ${workspace.configFile}`,
  );
}

/** The one server that all others give way to. With no config to show that it is in use, it must be the largest too. */
async function establishedAmong(workspace: Workspace, servers: readonly Server[]): Promise<Server | undefined> {
  const { frameworkNamed } = await import('./frameworks/index.js');
  const [established, rival] = servers.filter(({ framework }) => !frameworkNamed(framework)?.givesWay);
  if (!established || rival) return undefined;
  if (workspace.tree.has(workspace.configFile)) return established;
  const sizes: number[] = [];
  for (const { entry } of servers) sizes.push((await readEntry(workspace, entry)).routes.length);
  return sizes[servers.indexOf(established)] === Math.max(...sizes) ? established : undefined;
}

/** A submodule that is not at hand may hold routes if it lies among the server's code, or something unresolved names it. */
function notingSubmodules<T extends RouteTable>(table: T, { absentSubmodules }: Tree, entry: string): T {
  const isNear = (path: string): boolean => folderOf(entry) !== '' && isBelow(path, folderOf(entry));
  const notes = [...(absentSubmodules?.keys() ?? [])]
    .filter((path) => isNear(path) || table.unresolved.some(({ message }) => message.includes(nameOf(path))))
    .map((path) => ({
      file: entry,
      line: 1,
      message: `routes in the submodule ${path} cannot be read; run \`git submodule update --init\``,
    }));
  return notes.length === 0 ? table : { ...table, unresolved: [...notes, ...table.unresolved] };
}

async function readEntry(workspace: Workspace, entry: string): Promise<RouteTable> {
  const { tree, config } = workspace;
  if (!tree.has(entry) && !tree.hasFolder(entry)) {
    const where = tree.commit
      ? `commit ${tree.commit.slice(0, 8)}`
      : tree.kind === 'index'
        ? 'the index'
        : 'the repository';
    throw new NoServerError(
      `the entry ${entry} is not in ${where}`,
      'give its path from the repository root, and see that git does not ignore it',
      `no entry ${entry}`,
    );
  }
  if (/\.(json|ya?ml)$/i.test(entry)) {
    const { routesFromOpenApi } = await import('../contract/routes.js');
    return {
      ...NOTHING,
      entry,
      routes: uniqueBy(await routesFromOpenApi(workspace, entry), routeKey).sort(compareRoutes),
    };
  }
  const { extraction } = await derive(
    workspace,
    ['routes', entry, config.settings],
    async (recorded) => (await import('./extract.js')).extractFrom(recorded, entry),
    async (earlier, edits) => (await import('./carry-over.js')).carryOver(workspace, earlier, edits),
  );
  const table = notingSubmodules(extraction, tree, entry);
  if (!table.app) {
    const [lead] = table.unresolved;
    const hint = lead ? ` (${lead.file}:${lead.line}: ${lead.message})` : '';
    throw new NoServerError(
      `${entry} starts no server that featuremap can read${hint}`,
      `set the entry to the file that makes the app; ${OTHER_SOURCES}`,
      `no server in ${entry}`,
    );
  }
  return table;
}

function declaredRoutes({ config, configFile, tree }: Workspace): ServedRoute[] {
  if (!config.routes) return [];
  const lines = readText(tree, configFile)?.split('\n') ?? [];
  const lineOf = new Map(
    lines.map((text, index) => [text.replace(/^[\s'"-]+|\s+#.*/g, '').replace(/['"]$/, ''), index + 1]),
  );
  const fallback = lines.findIndex((text) => text.startsWith('routes')) + 1 || 1;
  const flags = { deprecated: false, conditional: false, hidden: false, builtin: false };
  return config.routes.flatMap((text) => {
    const route = parseRoute(text);
    return route
      ? {
          ...route,
          file: configFile,
          line: lineOf.get(text) ?? fallback,
          ...flags,
          registrations: [],
          scope: [],
          mounts: [],
        }
      : [];
  });
}
