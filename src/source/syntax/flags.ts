/** The flags that hold. A summary leaves the others out. */
export function flags<Name extends string>(given: Record<Name, unknown>): Partial<Record<Name, true>> {
  const set: Partial<Record<Name, true>> = {};
  for (const name in given) if (given[name]) set[name] = true;
  return set;
}

export function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}
