import { isHttp, kindOf } from '../routes/kinds.js';
import { HTTP_METHODS, needsOwner, pathShape, type Route } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { groupBy } from '../support/collections.js';
import { nameOf } from '../repo/paths.js';
import type { Address } from './endpoints.js';

export interface Pairing<L, R = L> {
  pairs: [L, R][];
  onlyLeft: L[];
  onlyRight: R[];
}

/** Pairs items one to one. Each way of keying them, in turn, pairs what the earlier ones left; any shared key will do. */
export function pairUp<L, R>(
  left: readonly L[],
  right: readonly R[],
  keyings: readonly ((item: L | R) => readonly string[])[],
): Pairing<L, R> {
  const partners = new Map<L, R>();
  const free = new Set(right);
  for (const keysOf of keyings) {
    if (free.size === 0 || partners.size === left.length) break;
    const keyed = [...free].flatMap((item) => keysOf(item).map((key) => ({ key, item })));
    const candidates = groupBy(keyed, ({ key }) => key);
    for (const item of left.filter((other) => !partners.has(other))) {
      const partner = keysOf(item)
        .flatMap((key) => candidates.get(key) ?? [])
        .find((candidate) => free.has(candidate.item))?.item;
      if (partner === undefined) continue;
      partners.set(item, partner);
      free.delete(partner);
    }
  }
  return {
    pairs: left.flatMap((item): [L, R][] => (partners.has(item) ? [[item, partners.get(item) as R]] : [])),
    onlyLeft: left.filter((item) => !partners.has(item)),
    onlyRight: [...free],
  };
}

/** A route's identity in a document, which cannot tell a catch-all from a parameter. */
export function operationKey({ method, path }: Route): string {
  return `${method} ${pathShape(path).replaceAll('{*}', '{}')}`;
}

/** One key for each server of an operation. */
export function servedKeys({ method, writtenPath, basePaths }: Address): string[] {
  return basePaths.map((base) => operationKey({ method, path: base + writtenPath }));
}

export function writtenKeys({ method, writtenPath }: Address): string[] {
  return [operationKey({ method, path: writtenPath })];
}

export function withoutTrailingSlash(key: string): string {
  return key.replace(/\/$/, '');
}

/** With and without the servers' base path, which a gateway may strip before the server sees a request. */
export function keysOfOperation(operation: Address): string[] {
  return [...servedKeys(operation), ...writtenKeys(operation)];
}

/** Frameworks answer HEAD wherever they answer GET, and a socket opens with a GET. */
export function keysAnsweredBy({ method, path, slashed }: ServedRoute): string[] {
  const paths = slashed ? [path, `${path}/`] : [path];
  const methods = { ALL: HTTP_METHODS, GET: ['GET', 'HEAD'] }[method] ?? [kindOf({ method }).openedBy ?? method];
  return methods.flatMap((answered) => paths.map((spelt) => operationKey({ method: answered, path: spelt })));
}

type Find<T> = (keys: readonly string[]) => T | undefined;

/** `loose` ignores a trailing slash. */
export function finder<T>(items: readonly T[], keysOf: (item: T) => string[]): Record<'exact' | 'loose', Find<T>> {
  const indexBy = (spell: (key: string) => string): Find<T> => {
    const index = new Map(items.flatMap((item) => keysOf(item).map((key) => [spell(key), item])));
    return (keys) => keys.map((key) => index.get(spell(key))).find((item) => item !== undefined);
  };
  return { exact: indexBy((key) => key), loose: indexBy(withoutTrailingSlash) };
}

export function belongsInDocument(route: ServedRoute, file = ''): boolean {
  const name = nameOf(route.path);
  const servesDocument =
    route.method === 'GET' &&
    (/^(openapi|swagger)\.(json|ya?ml)$/.test(name) || (file !== '' && name === nameOf(file)));
  return needsOwner(route) && isHttp(route) && !route.hidden && !route.builtin && !servesDocument;
}
