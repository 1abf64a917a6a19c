/** In lower case, with its parameters in one spelling. Those that say nothing of what it holds are left out. */
export function mediaTypeOf(written: string): string {
  const [essence = '', ...parameters] = written.toLowerCase().replace(/[\s"]/g, '').split(';');
  return [essence, ...parameters.filter((each) => each !== '' && !/^(charset|boundary|q)=/.test(each)).sort()].join(
    '; ',
  );
}

export function isJsonType(type: string): boolean {
  return /[/+]json$/.test(essenceOf(type));
}

/**
 * The entry that describes a media type: its own, one with fewer parameters, or a range such as `image/*`. A type
 * without parameters also finds one that has some.
 */
export function entryFor<T>(content: ReadonlyMap<string, T>, type: string): T | undefined {
  const [essence = '', ...parameters] = type.split('; ');
  const alike = [...content.keys()].filter((key) => essenceOf(key) === essence);
  const covering = alike.filter((key) =>
    key.split('; ').every((part) => part === essence || parameters.includes(part)),
  );
  const [closest = parameters.length === 0 ? alike[0] : undefined] = covering.sort((a, b) => b.length - a.length);
  return content.get(closest ?? essence.replace(/\/.*/, '/*')) ?? content.get('*/*');
}

function essenceOf(type: string): string {
  return type.replace(/;.*/s, '');
}
