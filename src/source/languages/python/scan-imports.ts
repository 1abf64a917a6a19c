import type { Link } from '../../syntax/linkage.js';

// The search is for the keyword, which is quick. Only then does it look back for `from`.
const IMPORT = /\bimport\b(?<=(?:\bfrom\b[ \t]*([^\s#]+?))?[ \t]*import)[ \t]*(\((?:#.*|[^)#])*|[^\n;#]*)/g;

export function scanImports(text: string): Link[] {
  const links: Link[] = [];
  for (const [, from, list = ''] of text.replaceAll('\\\n', ' ').matchAll(IMPORT)) {
    for (const [, name = ''] of list.replace(/#.*/g, '').matchAll(/(?:^|,)[\s(]*([^\s,()]+)/g))
      links.push(from === undefined ? { from: name } : name === '*' ? { from } : { from, member: name });
  }
  return links;
}
