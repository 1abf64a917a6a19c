import type { Citation } from '../map/citation.js';
import { loadCitations } from '../map/load.js';
import { isScripted, type Family } from '../map/model.js';
import { readSourceIfSmall } from '../repo/tree.js';
import { PAGE } from '../routes/kinds.js';
import { UNKNOWN_PART } from '../routes/match.js';
import { isFallback, pathShape, routeKey } from '../routes/route.js';
import { isBelowAny, type ServedRoute } from '../routes/table.js';
import { unique, uniqueBy } from '../support/collections.js';
import { nearest } from '../support/suggest.js';
import type { Workspace } from '../workspace/workspace.js';
import { loadAddresses, mayNamePages, type Addresses, type Target } from './addresses.js';
import { successorOf, versionsDescribed } from './history.js';

export interface DeadAddress {
  family: Family;
  citation: Citation;
  successor?: ServedRoute;
}

/** Where a front end lists its redirects and rewrites. */
const REDIRECTS =
  /(?:^|\/)(?:(?:next|nuxt|vite)\.config\.\w+|(?:middleware|proxy|hooks(?:\.server)?)\.[jt]s|vercel\.json|netlify\.toml|_redirects)$/;
const REDIRECT_SOURCE = /(?:\bsource['"]?\s*:|\bfrom\s*=|===?|^)\s*['"]?(\/[^\s'"]*)|['"](\/[^\s'"]*)['"]\s*:/gm;
const TEMPLATE = /(?:^|\/)(?:templates|views)\/.*\.(?:html(?:\.\w+)?|ejs|hbs|pug|njk)$/;
const NOT_FOUND = /not.?found|404/i;

/** The addresses that families visit and nothing serves: surely pages of ours, or ones that were when the map was written. */
export async function findDeadAddresses(workspace: Workspace): Promise<DeadAddress[]> {
  const cited = await loadCitations(workspace);
  if (!mayNamePages(cited)) return [];
  const now = await loadAddresses(workspace);
  const visits = [...cited].flatMap(([family, citations]) => {
    // With a server, its table judges the requests. Without one, a front end may have answered them.
    const requests = family.mentions
      .filter(({ method }) => method === PAGE || !now.hasServer)
      .map(({ method, path, span }): Citation => ({ kind: 'address', text: path, span, firm: method === PAGE }));
    return [...citations.filter(({ kind }) => kind === 'address'), ...requests].map((citation) => ({
      family,
      citation,
    }));
  });
  if (visits.length === 0 || now.targets.length + now.frontEnd.frontEnds.length === 0) return [];
  const isSurePage = surePages(
    workspace,
    now,
    visits.map(({ citation }) => citation),
  );
  const dead: DeadAddress[] = [];
  for (const { family, citation } of visits) {
    const reached = now.at(citation);
    if (reached.some(({ route }) => !route.path.includes('{')) || (!citation.firm && citation.text === '/')) continue;
    const isSure = reached.length === 0 && isSurePage(citation);
    const lost = isSure || !isScripted(family) ? await lostPage(workspace, now, citation) : undefined;
    if ((!isSure && !lost) || isRedirected(workspace, citation.text)) continue;
    dead.push({ family, citation, successor: lost?.successor ?? lookalike(now, citation.text) });
  }
  return uniqueBy(dead, ({ family, citation }) => `${family.file} ${citation.text}`);
}

/** A front end that we cannot read may serve anything, so there must be a sign that the table is the whole of it. */
function surePages(
  { tree }: Workspace,
  addresses: Addresses,
  visits: readonly Citation[],
): (citation: Citation) => boolean {
  const { server, frontEnd, targets } = addresses;
  const fallback = targets.find(({ route, page }) =>
    isFallback({ ...route, path: route.path.slice(page?.base.length) }),
  );
  const hasPages = frontEnd.pages.some(({ endpoint }) => !endpoint);
  const rendersPages =
    server !== undefined &&
    !fallback &&
    !server.opaqueMounts.includes('/') &&
    tree.list().some((file) => TEMPLATE.test(file));
  const servesAnything =
    fallback?.page?.own.includes(fallback.page.file) && !NOT_FOUND.test(readSourceIfSmall(tree, fallback.page.file));
  const isComplete = hasPages
    ? frontEnd.unresolved.length === 0 && !servesAnything
    : rendersPages && server.unresolved.length === 0;

  const firm = uniqueBy(
    visits.filter((visit) => visit.firm && visit.text !== '/'),
    ({ text, port }) => `${port} ${text}`,
  );
  const served = firm.filter((visit) => addresses.at(visit).length > 0);
  const describesAnother = served.length === 0 && firm.length > 2;
  const ports = unique(firm.flatMap(({ port }) => port ?? []));
  const isOurPort = (port?: string): boolean =>
    port === undefined || ports.length < 2 || served.some((visit) => visit.port === port);
  const mounts = server?.opaqueMounts.filter((prefix) => prefix !== '/') ?? [];
  // An API that we have not read lies behind a proxy.
  const isUnreadApi = (path: string): boolean =>
    path.startsWith('/api/') && !targets.some(({ route }) => route.path.startsWith('/api/'));
  return ({ firm: isFirm, text, port }) =>
    isFirm &&
    isComplete &&
    !describesAnother &&
    isOurPort(port) &&
    !/\.\w+$/.test(text) &&
    !text.startsWith(`/${UNKNOWN_PART}`) &&
    !isBelowAny(mounts, text) &&
    !isUnreadApi(text);
}

/** What answered when the map was written is gone, and at most something more general has taken over. */
async function lostPage(
  workspace: Workspace,
  now: Addresses,
  citation: Citation,
): Promise<Pick<DeadAddress, 'successor'> | undefined> {
  const reached = now.at(citation);
  const parameters = ({ route }: Target): number => route.path.split('{').length;
  for (const version of await versionsDescribed(workspace)) {
    const before = await loadAddresses(version);
    const [old] = before.at(citation);
    if (
      !old ||
      (!old.page && now.targets.every(({ page }) => page)) ||
      reached.some((target) => parameters(target) <= parameters(old))
    )
      continue;
    if (
      now.targets.some(({ route }) => routeKey(route) === routeKey(old.route)) ||
      reached.some(({ route }) => route.path.endsWith(citation.text))
    )
      continue;
    const known = new Set(before.targets.map(({ route }) => routeKey(route)));
    const added = now.targets.filter(({ route }) => !known.has(routeKey(route)));
    const [file = old.route.file] = old.page?.own ?? [];
    const moved = workspace.tree.has(file) ? file : successorOf(file, version, workspace);
    const [heir, rival] = added.filter(
      ({ route, page }) => moved !== undefined && (page?.own ?? [route.file]).includes(moved),
    );
    return { successor: rival ? undefined : heir?.route };
  }
  return undefined;
}

function isRedirected({ tree }: Workspace, path: string): boolean {
  const texts = tree.list().flatMap((file) => (REDIRECTS.test(file) ? readSourceIfSmall(tree, file) : []));
  const sources = texts.flatMap((text) =>
    [...text.matchAll(REDIRECT_SOURCE)].map(([, source, key]) => source ?? key ?? ''),
  );
  return sources.some((source) => {
    const [fixed = ''] = source.split(/[:*(]/);
    return source === path || (fixed !== source && fixed.length > 1 && `${path}/`.startsWith(fixed));
  });
}

function lookalike({ targets }: Addresses, path: string): ServedRoute | undefined {
  const opened = targets.map(({ route }) => route).filter(({ method }) => method === PAGE || method === 'GET');
  const shape = nearest(
    path.replaceAll(UNKNOWN_PART, '{}'),
    opened.map((route) => pathShape(route.path)),
    Math.min(3, path.length >> 2),
  );
  return opened.find((route) => pathShape(route.path) === shape);
}
