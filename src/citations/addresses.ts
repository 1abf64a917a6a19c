import type { Citation } from '../map/citation.js';
import { loadCitations } from '../map/load.js';
import type { Family } from '../map/model.js';
import { kindOf, PAGE } from '../routes/kinds.js';
import { RouteMatcher, UNKNOWN_PART } from '../routes/match.js';
import { isFallback, pathShape, routeKey, type Route } from '../routes/route.js';
import type { RouteTable, ServedRoute } from '../routes/table.js';
import { findServers } from '../source/find-servers.js';
import { loadPages, pageRoute } from '../source/load-pages.js';
import { findRoutes } from '../source/load-routes.js';
import type { Page, PageTable } from '../source/pages/model.js';
import { getOrCreate, unique } from '../support/collections.js';
import { ifUnreadable } from '../support/errors.js';
import { perWorkspace } from '../workspace/derive.js';
import type { Workspace } from '../workspace/workspace.js';

/** What answers at an address: a route of the server or, with `page`, a front end. */
export interface Target {
  route: ServedRoute;
  page?: Page;
}

/** Middleware adds the user's language to an address that lacks it. */
const LANGUAGE = /^\/\{(?:locale|lang|lng|language)\}/;

/** The server's routes and the front ends' pages together, since prose does not tell them apart. */
export class Addresses {
  readonly targets: Target[];
  private readonly matcher: RouteMatcher<Route & { target: Target }>;

  constructor(
    readonly server: RouteTable | undefined,
    readonly frontEnd: PageTable,
    routes: readonly ServedRoute[] = server?.routes ?? [],
  ) {
    const read = new Set(frontEnd.pages.map((page) => routeKey(pageRoute(page))));
    this.targets = [
      ...routes.filter((route) => !read.has(routeKey(route))).map((route) => ({ route })),
      ...frontEnd.pages.map((page) => ({
        route: { ...pageRoute(page), ...(page.endpoint && { method: 'ALL' }) },
        page,
      })),
    ];
    const forms = this.targets.flatMap((target) => {
      const method = requestMethod(target.route);
      const paths = waysToWrite(target);
      return paths.some((path) => isFallback({ method, path })) ? [] : paths.map((path) => ({ method, path, target }));
    });
    this.matcher = new RouteMatcher(forms);
  }

  /** False where the table holds pages alone. */
  get hasServer(): boolean {
    const { entry, routes = [] } = this.server ?? {};
    return entry !== undefined || routes.some(({ method }) => method !== PAGE);
  }

  /** The most literal of what answers a request, short of a catch-all at the root. */
  match(request: Route): Target[] {
    const matches = this.matcher.match(requestMethod(request), request.path.replace(/(?!^)\/$/, ''));
    const targets = unique(matches.map(({ target }) => target));
    // A page comes before the server's route that only hands out the front end.
    return targets.some(({ page }) => page) ? targets.filter(({ page }) => page) : targets;
  }

  /** What an entry of a `Routes:` line stands for. */
  claimedAs({ method, path }: Route): Target[] {
    const isSame = ({ route }: Target): boolean =>
      pathShape(route.path) === pathShape(path) && [method, 'ALL'].includes(route.method);
    return this.targets.filter(isSame);
  }

  /** What a browser gets at an address or else, since prose drops methods, any request. */
  at({ text: path }: Citation): Target[] {
    const opened = this.match({ method: 'GET', path });
    return opened.length > 0 ? opened : this.match({ method: UNKNOWN_PART, path });
  }
}

function requestMethod(route: Route): string {
  return kindOf(route).openedBy ?? route.method;
}

function waysToWrite({ route: { path }, page }: Target): string[] {
  const inApp = path.slice(page?.base.length ?? 0);
  const forms = page ? [path, inApp, inApp.replace(LANGUAGE, '')] : [path];
  // The rest of a page's path may be empty.
  const shortened = page ? forms.map((form) => form.replace(/\/\{\w+:path\}$/, '')) : [];
  return unique([...forms, ...shortened].map((form) => form.replace(/\/$/, '') || '/'));
}

/** With several servers and no choice among them there is no `server`, and the routes of all are targets. */
export const loadAddresses = perWorkspace(async (workspace): Promise<Addresses> => {
  const tableOf = (version: Workspace): Promise<RouteTable | undefined> =>
    findRoutes(version).catch(ifUnreadable(undefined));
  const [server, frontEnd] = [await tableOf(workspace), await loadPages(workspace)];
  if (server || workspace.config.entry !== undefined) return new Addresses(server, frontEnd);
  const routes: ServedRoute[] = [];
  for (const { entry } of await findServers(workspace).catch(ifUnreadable([])))
    routes.push(
      ...((await tableOf({ ...workspace, config: { ...workspace.config, entry, pages: false } }))?.routes ?? []),
    );
  return new Addresses(undefined, frontEnd, routes);
});

/** False for a map whose families only list and call a server's routes. Its checks need not wait for a front end to be read. */
export function mayNamePages(cited: ReadonlyMap<Family, readonly Citation[]>): boolean {
  return [...cited].some(
    ([{ mentions, routes }, citations]) =>
      mentions.length > 0 ||
      routes.some(({ method }) => method === PAGE) ||
      citations.some(({ kind }) => kind === 'address'),
  );
}

/** For each family, what its text visits or requests. */
export const loadMentioned = perWorkspace(async (workspace): Promise<Map<Family, Target[]>> => {
  const mentioned = new Map<Family, Target[]>();
  for (const [family, citations] of await loadCitations(workspace)) {
    const visits = citations.filter(({ kind }) => kind === 'address');
    if (visits.length + family.mentions.length === 0) continue;
    mentioned.set(family, targetsOf(await loadAddresses(workspace), family, visits));
  }
  return mentioned;
});

export function targetsOf(addresses: Addresses, family: Family, citations: readonly Citation[]): Target[] {
  // A lone slash is as often a key or a separator.
  const visits = citations.filter(({ kind, firm, text }) => kind === 'address' && (firm || text !== '/'));
  return unique([
    ...family.mentions.flatMap((mention) => addresses.match(mention)),
    ...visits.flatMap((visit) => addresses.at(visit)),
  ]);
}

/** The families that mention each route or page, by its key. */
export const loadMentioners = perWorkspace(async (workspace): Promise<Map<string, Family[]>> => {
  const mentioners = new Map<string, Family[]>();
  for (const [family, targets] of await loadMentioned(workspace))
    for (const { route } of targets) getOrCreate(mentioners, routeKey(route), () => []).push(family);
  return mentioners;
});
