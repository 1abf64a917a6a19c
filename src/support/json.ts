import { isRecord } from './collections.js';
import { UsageError } from './errors.js';

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * The object in a file of one of our formats. Undefined for any other value. A version after `newest` is refused, so
 * that nothing misreads or overwrites it.
 */
export function versioned(name: string, value: unknown, newest: number): Record<string, unknown> | undefined {
  if (!isRecord(value) || typeof value.version !== 'number') return undefined;
  if (value.version <= newest) return value;
  throw new UsageError(
    `${name} has version ${value.version}, and this release reads version ${newest}`,
    'upgrade featuremap',
  );
}
