import type { Run } from './run.js';

export function bearer(key: string): Record<string, string> {
  return { authorization: `Bearer ${key}` };
}

/** The header that carries a key, as the config describes it. None for the empty key. */
export function keyHeader({ server: { auth } }: Run, key: string): Record<string, string> {
  if (key === '') return {};
  if (auth?.header === undefined && auth?.prefix === undefined) return bearer(key);
  return { [auth.header?.toLowerCase() ?? 'authorization']: `${auth.prefix ?? ''}${key}` };
}
