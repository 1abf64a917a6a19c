// What the paths say about resources: which route creates one, which reads it back, and in what order a person would go.
import { isHttp } from '../../routes/kinds.js';
import { pathShape, type Route } from '../../routes/route.js';
import { compareText, groupBy, unique } from '../../support/collections.js';
import { isWrite, PARAMETER } from '../call.js';
import { singularOf, slugOf } from '../names.js';

const CREATES = /^(create|new|add|upload|install|register|sign-?up)$/;
const LISTS = /^(list|search|all)$/;
/** After one of these, a thing may be of no use to other calls. */
const RETIRES = /^(rename|move|archive|cancel|close|disable|deactivate|revoke)$/;
const LOGS_IN = /\/(log-?in|sign-?in|(access[-_])?token|tokens|sessions?|authenticate)$/;

/** The path before its last parameter. Undefined where it has none. */
export function collectionOf(path: string): string | undefined {
  const last = [...path.matchAll(PARAMETER)].at(-1);
  return last && path.slice(0, last.index).replace(/\/$/, '');
}

export function parametersOf(path: string): { name: string; converter?: string }[] {
  return [...path.matchAll(PARAMETER)].map(([, name = '', converter]) => ({ name, converter: converter?.slice(1) }));
}

/** Equal for the paths of one thing. */
export function placeOf(path: string): string {
  return pathShape(path).replace(/\/$/, '');
}

/** `pet` for `/api/pets/{id}`. */
export function nounOf(path: string): string {
  const words = path.replace(PARAMETER, '').split('/').map(slugOf);
  return singularOf(words.findLast((word) => word !== '' && !CREATES.test(word) && !LISTS.test(word)) ?? '');
}

export function isItem(path: string): boolean {
  return /\}\/?$/.test(path);
}

export function logsIn({ method, path }: Route): boolean {
  return method === 'POST' && LOGS_IN.test(placeOf(path).toLowerCase());
}

/** Above 0 for a call after which a login may no longer work. The higher, the more final. */
export function finality({ method, path }: Route): number {
  const place = placeOf(path).toLowerCase();
  if (method === 'DELETE' && /\/(me|user|account|profile|current)$/.test(place)) return 3;
  if (/log-?out|sign-?out/.test(place) || (method === 'DELETE' && /\/(tokens?|sessions?)$/.test(place))) return 2;
  return method !== 'GET' && /\/(me|user|account|change-?)\W?password$/.test(place) ? 1 : 0;
}

export class Resources {
  private readonly byPlace: Map<string, Route[]>;
  private readonly collections: string[];

  /** All that the server serves, each with a method that can be sent. */
  constructor(readonly routes: readonly Route[]) {
    this.byPlace = groupBy(routes.filter(isHttp), ({ path }) => placeOf(path));
    // A catch-all stands for a place, and not for a member.
    const paths = routes.flatMap(({ path }) => (path.endsWith(':path}') ? [] : (collectionOf(path) ?? [])));
    this.collections = unique(paths.filter((path) => path !== '')).sort((a, b) => a.length - b.length);
  }

  /** The routes that may make a member of the collection, likeliest first. */
  creatorsOf(collection: string): Route[] {
    const [own, below] = [this.at(collection), this.below(collection, CREATES)];
    const upserts = this.at(`${collection}/{}`);
    const creators = [...own, ...below, ...upserts].filter(({ method }) => /^(POST|PUT)$/.test(method));
    const isMadeHere = creators.some(({ path }) => !isItem(path));
    return isMadeHere ? creators : [...this.nestedCreatorsOf(collection), ...creators];
  }

  listsOf(collection: string): Route[] {
    return [...this.at(collection), ...this.below(collection, LISTS)].filter(({ method }) => method === 'GET');
  }

  /** The collection that the route adds to. */
  filledBy(route: Route): string | undefined {
    return this.collections.findLast((collection) => this.creatorsOf(collection).includes(route));
  }

  /** The GET that shows what a write did: on its own path, or on the item that it acts on. */
  readerOf({ path }: Route): Route | undefined {
    const item = path.slice(0, path.lastIndexOf('}') + 1);
    const readers = [...this.at(path), ...(item === '' ? [] : this.at(item))].filter(({ method }) => method === 'GET');
    // A thing may be read by its name, and acted on by its id.
    const isById = (template: string): boolean => /id$/i.test(parametersOf(template).at(-1)?.name ?? '');
    return readers.find((reader) => isById(reader.path) === isById(path));
  }

  /** The GETs on the way to a path, nearest first: `/pets/{id}/toys`, `/pets/{id}` and `/pets` for a toy. */
  readersAbove(path: string): Route[] {
    const segments = placeOf(path).split('/');
    const places = segments.map((_, cut) => segments.slice(0, segments.length - cut).join('/')).slice(0, -1);
    return places.flatMap((place) => this.listsOf(place).slice(0, 1));
  }

  /** Whether some GET shows the members of the collection, one by one or as a list. */
  isReadable(collection: string): boolean {
    return this.listsOf(collection).length > 0 || this.at(`${collection}/{}`).some(({ method }) => method === 'GET');
  }

  /** The collection whose members a field such as `pet_id` names. */
  namedBy(field: string, { path }: Route): string | undefined {
    const [, noun] = /^(?:(.+)-)?ids?$/.exec(slugOf(field)) ?? [field, null];
    if (noun === null) return undefined;
    const own = this.collections.find((collection) => placeOf(collection) === placeOf(path));
    if (noun === undefined) return field.endsWith('s') ? own : undefined;
    if (own !== undefined && field.endsWith('s') && nounOf(own).endsWith(noun)) return own;
    return this.collections.find((collection) => nounOf(collection) === noun && !collection.includes('{'));
  }

  /** The outermost collection that the route lies in. Empty for the routes of none. */
  rootOf({ path }: Route): string {
    const root = this.collections.find((collection) => `${placeOf(path)}/`.startsWith(`${placeOf(collection)}/`));
    return placeOf(root ?? '');
  }

  /** Resource by resource: create, read, list, change, act, delete. */
  compare(a: Route, b: Route): number {
    const depth = ({ method, path }: Route): number => placeOf(path).split('/').length * (method === 'DELETE' ? -1 : 1);
    return (
      finality(a) - finality(b) ||
      compareText(this.rootOf(a), this.rootOf(b)) ||
      this.turnOf(a) - this.turnOf(b) ||
      depth(a) - depth(b)
    );
  }

  private turnOf(route: Route): number {
    const { method, path } = route;
    const last = slugOf(placeOf(path).split('/').at(-1) ?? '');
    const creates = method !== 'GET' && !isItem(path) && (this.filledBy(route) !== undefined || CREATES.test(last));
    if (creates || this.makesSingleton(route)) return 0;
    if (logsIn(route)) return 1;
    if (!isWrite({ route })) return isItem(path) ? 3 : 4;
    if (method === 'DELETE') return path.includes('{') ? 8 : 9;
    if (RETIRES.test(last)) return 7;
    if (method === 'POST') return path.includes('{') || this.rootOf(route) !== '' ? 6 : 2;
    return 5;
  }

  /** `POST /pets/{id}/chip`, where the same path reads the chip and deletes it. */
  private makesSingleton({ method, path }: Route): boolean {
    const methods = this.at(path).map((route) => route.method);
    const isPart = path.includes('{') && !isItem(path);
    return isPart && /^(POST|PUT)$/.test(method) && methods.includes('GET') && methods.includes('DELETE');
  }

  /** `POST /pets/{id}/toys` for `/toys`: a toy is made below its pet, and has no path there. */
  private nestedCreatorsOf(collection: string): Route[] {
    if (collection.includes('{')) return [];
    const cut = collection.lastIndexOf('/');
    const [prefix, ending] = [collection.slice(0, cut + 1), placeOf(`/{id}${collection.slice(cut)}`)];
    return [...this.byPlace]
      .filter(([place]) => place.startsWith(prefix) && place.endsWith(ending) && this.at(`${place}/{}`).length === 0)
      .flatMap(([, routes]) => routes.filter(({ method }) => method === 'POST'));
  }

  private at(path: string): Route[] {
    return this.byPlace.get(placeOf(path)) ?? [];
  }

  private below(collection: string, words: RegExp): Route[] {
    const prefix = `${placeOf(collection)}/`;
    return [...this.byPlace].flatMap(([place, routes]) =>
      place.startsWith(prefix) && words.test(place.slice(prefix.length)) ? routes : [],
    );
  }
}
