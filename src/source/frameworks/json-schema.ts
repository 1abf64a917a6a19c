import type { Expression } from '../syntax/summary.js';

const TYPES = new Set<unknown>(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);

/** Whether a property, as it is written, makes a JSON Schema fail to compile. */
export function isInvalidSchema(key: string, value: Expression): boolean {
  const written = (value.kind === 'list' ? value.items : [value]).flatMap((item) =>
    item.kind === 'literal' && typeof item.value === 'string' ? item.value : [],
  );
  if (key === 'type') return written.some((type) => !TYPES.has(type));
  if (key === 'required' || key === 'enum') return new Set(written).size < written.length;
  return key === 'pattern' && written.some((pattern) => !compiles(pattern));
}

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}
