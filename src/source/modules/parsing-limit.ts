import type { Cache } from '../../repo/cache.js';
import { Interruption } from '../evaluate/failures.js';

class LimitReached extends Interruption {}

/** In characters of source. A run is known by its cache, which all of its versions share. */
const parsed = new WeakMap<Cache, number>();
const limits = new WeakMap<Cache, number>();

/**
 * Gives `work` up, with undefined, where it needs another file parsed and this run has already parsed `characters`.
 * What it had parsed stays in the cache, so the next run gets further. Where nothing is kept, there is no limit.
 */
export async function withinParsingLimit<T>(
  cache: Cache,
  characters: number,
  work: () => Promise<T>,
): Promise<T | undefined> {
  limits.set(cache, characters);
  try {
    return await work();
  } catch (error) {
    if (error instanceof LimitReached) return undefined;
    throw error;
  } finally {
    limits.delete(cache);
  }
}

export function beforeParsing(cache: Cache, text: string): void {
  const soFar = parsed.get(cache) ?? 0;
  if (cache.isKept && soFar >= (limits.get(cache) ?? Infinity)) throw new LimitReached();
  parsed.set(cache, soFar + text.length);
}
