import { freeName, slugOf } from '../draft/names.js';
import { stemOf } from '../map/names.js';
import type { ServedRoute } from '../routes/table.js';
import { compareText, groupBy, unique } from '../support/collections.js';

/** The routes of one draft family. */
export interface Group {
  /** Lower-case words joined by hyphens. */
  name: string;
  routes: ServedRoute[];
}

/** The routes below one path, which is given by its literal segments. */
interface Branch {
  words: string[];
  routes: ServedRoute[];
}

/** A smaller family is not worth a server of its own, and a larger one is selected by too many changes. */
const MIN_ROUTES = 3;
const MAX_ROUTES = 25;
const MISCELLANEOUS = 'server';

const PREFIX_SEGMENT = /^(?:api|rest|v\d+(?:\.\d+)?)$/i;
/** Words of a file's name that say what it is, and not what it is about. */
const ROLE_WORD =
  /^(?:api|app|application|controllers?|endpoints?|handlers?|index|init|main|routers?|routes?|src|urls|views?)$/;

/** One group for each resource. A large one is split by what lies below it, and small ones are put together. */
export function groupRoutes(routes: readonly ServedRoute[]): Group[] {
  const rebased = withoutBasePath(routes);
  const builtin = rebased.filter((route) => route.builtin);
  const apart = builtin.length >= MIN_ROUTES ? builtin : [];
  const { branches, strays } = divide({ words: [], routes: rebased.filter((route) => !apart.includes(route)) });
  const all = [...branches, ...gather([], strays, branches), { words: ['api-docs'], routes: apart }];
  return named(all.filter((branch) => branch.routes.length > 0))
    .map(({ name, routes: members }) => ({
      name,
      routes: routes.filter((_, index) => members.includes(rebased[index] as ServedRoute)),
    }))
    .sort((a, b) => compareText(a.name, b.name));
}

/** A word that nearly all paths start with, and that is no resource itself, says nothing about any of them. */
function withoutBasePath(routes: readonly ServedRoute[]): ServedRoute[] {
  for (const [word, members] of groupBy(routes, (route) => wordsOf(route)[0])) {
    const below = groupBy(members, (route) => wordsOf(route)[1]);
    const resources = [...below.values()].filter((group) => group.length >= MIN_ROUTES);
    const isResource = (below.get(undefined)?.length ?? 0) > 1;
    if (word === undefined || members.length < routes.length * 0.75 || isResource || resources.length < 2) continue;
    const rebase = (route: ServedRoute): ServedRoute => {
      const segments = route.path.split('/');
      return { ...route, path: segments.slice(segments.map(slugOf).indexOf(word) + 1).join('/') };
    };
    return routes.map((route) => (members.includes(route) ? rebase(route) : route));
  }
  return [...routes];
}

/** `strays` are too few to stand alone, and are left to the branch above. */
function divide(branch: Branch): { branches: Branch[]; strays: ServedRoute[] } {
  const { words, routes } = branch;
  const isTop = words.length === 0;
  if (!isTop && routes.length <= MAX_ROUTES) return { branches: [branch], strays: [] };
  const byWord = groupBy(routes, (route) => wordsOf(route)[words.length]);
  const children = [...byWord]
    .flatMap(([word, members]) => (word === undefined ? [] : [{ words: [...words, word], routes: members }]))
    .filter((child) => child.routes.length >= MIN_ROUTES)
    .sort((a, b) => b.routes.length - a.routes.length);
  // A resource keeps as much of what is below it as fits. A mere prefix, such as /admin, keeps nothing.
  const isResource = !isTop && byWord.has(undefined);
  const branches: Branch[] = [];
  let rest = routes;
  for (const child of children) {
    if (isResource && rest.length <= MAX_ROUTES) break;
    const below = divide(child);
    branches.push(...below.branches);
    rest = [...rest.filter((route) => !child.routes.includes(route)), ...below.strays];
  }
  if (isTop || rest.length < MIN_ROUTES) return { branches, strays: rest };
  const own = rest.length <= MAX_ROUTES ? [{ words, routes: rest }] : gather(words, rest, []);
  return { branches: [...branches, ...own], strays: [] };
}

/** Routes that their paths do not group go with the others of their file, which a change tends to touch together. */
function gather(words: string[], routes: ServedRoute[], others: readonly Branch[]): Branch[] {
  const gathered: Branch[] = [];
  const rest: ServedRoute[] = [];
  for (const [file, members] of groupBy(routes, fileOf)) {
    const topic = topicOf(stemOf(file));
    const isNewTopic = !words.some((word) => word.startsWith(topic));
    const [relative, ...more] = others.filter((other) => other.routes.some((route) => fileOf(route) === file));
    const fits = relative && more.length === 0 && relative.routes.length + members.length <= MAX_ROUTES;
    const isOwnFile = members.every(({ router, handler }) => router ?? handler) && topic !== '';
    if (isOwnFile && fits) relative.routes.push(...members);
    else if (isOwnFile && isNewTopic && members.length >= MIN_ROUTES)
      gathered.push(...inParts([...words, topic], members));
    else rest.push(...members);
  }
  const [smallest] = gathered.toSorted((a, b) => a.routes.length - b.routes.length);
  if (words.length > 0 && smallest && rest.length < MIN_ROUTES && smallest.routes.length + rest.length <= MAX_ROUTES) {
    smallest.routes.push(...rest.splice(0));
  }
  return [...gathered, ...inParts(words, rest)];
}

/** Parts of about one size, in the order of their paths. The methods of one path stay together. */
function inParts(words: string[], routes: readonly ServedRoute[]): Branch[] {
  const roomForMethods = 4;
  const size =
    routes.length / (routes.length > MAX_ROUTES ? Math.ceil(routes.length / (MAX_ROUTES - roomForMethods)) : 1);
  const sorted = routes.toSorted((a, b) => compareText(a.path, b.path));
  const partOf = (route: ServedRoute): number => Math.floor(sorted.findIndex(({ path }) => path === route.path) / size);
  return [...groupBy(sorted, partOf).values()].map((members) => ({ words, routes: members }));
}

/** The last word of its path, and as many before it as tell it from the others. */
function named(branches: readonly Branch[]): Group[] {
  const nameOf = ({ words }: Branch, length: number): string =>
    slugOf(unique(words.slice(-length)).join(' ')) || MISCELLANEOUS;
  const taken = new Set<string>();
  return branches.map((branch) => {
    const { words, routes } = branch;
    const isPartOf = (other: Branch): boolean =>
      other.words.length > 0 &&
      other.words.join() === words.slice(0, -1).join() &&
      other.routes.some((route) => wordsOf(route).length === other.words.length);
    const isShared = (length: number): boolean =>
      branches.some((other) => other.words.join() !== words.join() && nameOf(other, length) === nameOf(branch, length));
    let length = branches.some(isPartOf) ? 2 : 1;
    while (length < words.length && isShared(length)) length++;
    return { name: freeName(nameOf(branch, length), taken), routes };
  });
}

/** The literal segments of its path, without `/api/v1` and the like. */
function wordsOf({ path }: ServedRoute): string[] {
  const literal = path.split('/').filter((segment) => !segment.includes('{') && !PREFIX_SEGMENT.test(segment));
  return literal.map(slugOf).filter((word) => word !== '');
}

function fileOf({ handler, file }: ServedRoute): string {
  return handler?.file ?? file;
}

function topicOf(name: string): string {
  const words = slugOf(name).replace('open-api', 'openapi').split('-');
  const topic = words.filter((word) => !ROLE_WORD.test(word)).join('-');
  return topic === MISCELLANEOUS ? '' : topic;
}
