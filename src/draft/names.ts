/** Empty when the text has no Latin letter or digit. */
export function slugOf(text: string): string {
  const spaced = text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/([a-z\d])([A-Z])/g, '$1 $2');
  return (spaced.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-').slice(0, 60).replace(/-$/, '');
}

/** `petId` as `PET_ID`. */
export function capitalsOf(text: string): string {
  return slugOf(text).replaceAll('-', '_').toUpperCase();
}

/** `name`, or else `name-2` and so on. It is then taken. */
export function freeName(name: string, taken: Set<string>, separator = '-'): string {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}${separator}${number}`;
  taken.add(free);
  return free;
}

/** Good enough to compare `categories` with `category_id`. */
export function singularOf(word: string): string {
  return word.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh|tus)es$|(?<![su])s$/, '');
}
