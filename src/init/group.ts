import { stemOf } from '../map/names.js';
import { folderOf, nameOf } from '../repo/paths.js';
import type { ServedRoute } from '../routes/table.js';
import { compareText, groupBy, unique } from '../support/collections.js';

/** The routes of one draft family. */
export interface Group {
  /** Lower-case words joined by hyphens. */
  name: string;
  routes: ServedRoute[];
}

/** A router with more routes than this is split, if they are about several things. */
const MAX_MIXED_ROUTES = 8;
const MISCELLANEOUS = 'server';

const PREFIX_SEGMENT = /^(?:api|rest|v\d+(?:\.\d+)?)$/i;
/** Words of a file's name that say what it is, and not what it is about. */
const ROLE_WORD =
  /^(?:api|app|application|controllers?|endpoints?|handlers?|index|init|main|routers?|routes?|src|urls|views?)$/;

/** One group for each router in each file, or for each leading path segment where routers do not tell routes apart. */
export function groupRoutes(routes: readonly ServedRoute[]): Group[] {
  const nameByRoute = new Map<ServedRoute, string>();
  const routerOf = ({ router, file, builtin }: ServedRoute): string =>
    builtin ? 'builtin' : router ? `${router.file}:${router.line} ${file}` : '';
  for (const members of groupBy(routes, routerOf).values()) {
    for (const { name, routes: named } of nameGroups(members)) for (const route of named) nameByRoute.set(route, name);
  }
  return [...groupBy(routes, (route) => nameByRoute.get(route) ?? MISCELLANEOUS)]
    .map(([name, members]) => ({ name, routes: members }))
    .sort((a, b) => compareText(a.name, b.name));
}

function nameGroups(routes: ServedRoute[]): Group[] {
  const [first] = routes;
  if (!first) return [];
  if (first.builtin) return [{ name: 'api-docs', routes }];
  const bySubject = [...groupBy(routes, subjectOf)];
  const ofFile = first.router ? topicOf(stemOf(first.file)) : '';
  if (first.router && (bySubject.length === 1 || routes.length <= MAX_MIXED_ROUTES) && ofFile !== '') {
    return [{ name: ofFile, routes }];
  }
  // Paths with a route or so each, such as /health and /version, stay together.
  const rest = ofFile || (first.router && first.mounts.length > 0 ? topicOf(nameOf(folderOf(first.file))) : '');
  const alone = unique(bySubject.filter(([, members]) => members.length === 1).map(([subject]) => subject));
  return bySubject.map(([subject, members]) => ({
    name: subject === '' || (members.length === 1 && alone.length > 1) ? rest || MISCELLANEOUS : subject,
    routes: members,
  }));
}

/** The first literal segment after `/api/v1` and the like. */
function subjectOf({ path }: ServedRoute): string {
  return slugOf(path.split('/').find((segment) => /^[^{]+$/.test(segment) && !PREFIX_SEGMENT.test(segment)) ?? '');
}

function topicOf(name: string): string {
  const words = slugOf(name).replace('open-api', 'openapi').split('-');
  const topic = words.filter((word) => !ROLE_WORD.test(word)).join('-');
  return topic === MISCELLANEOUS ? '' : topic;
}

/** Empty when the text has no Latin letter or digit. */
export function slugOf(text: string): string {
  const spaced = text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/([a-z\d])([A-Z])/g, '$1 $2');
  return (spaced.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-').slice(0, 60).replace(/-$/, '');
}
