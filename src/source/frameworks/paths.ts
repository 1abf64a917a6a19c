import type { PathStyle } from './router.js';

export const MAX_VARIANTS = 32;
const CATCH_ALL = '{path:path}';

/** The index after the bracket that closes the one at `start`. */
function afterGroup(text: string, start: number): number {
  const [open, close] = text[start] === '(' ? '()' : '{}';
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    if (text[index] === '\\') index++;
    else if (text[index] === open) depth++;
    else if (text[index] === close && --depth === 0) return index + 1;
  }
  return text.length;
}

/** The ways to spell the token at the start of `text`, and its length. */
function readToken(text: string): [spellings: string[], length: number] {
  const parameter = /^([/.]?):(\w+)/.exec(text);
  if (parameter) {
    const [{ length: start }, separator, name] = parameter;
    // Braces after a name hold Hono's pattern, unless they open one of Express 5's optional groups.
    const end = /^(\(|\{(?![/.][:*a-z]?[a-z/}]|\/))/i.test(text.slice(start)) ? afterGroup(text, start) : start;
    const modifier = /^[?*+]?/.exec(text.slice(end))?.[0] ?? '';
    const spansSegments = modifier === '*' || modifier === '+' || /(?<!\\)\.[*+]|^\(\*\)$/.test(text.slice(start, end));
    const spelling = `${separator}{${name}${spansSegments ? ':path' : ''}}`;
    return [modifier === '?' ? ['', spelling] : [spelling], end + modifier.length];
  }
  const wildcard = /^(?:\(\.\*\)|\{\*(\w+)\}|\*+(\w*))\??/.exec(text);
  if (wildcard)
    return [[wildcard[1] || wildcard[2] ? `{${wildcard[1] || wildcard[2]}:path}` : CATCH_ALL], wildcard[0].length];
  const alternatives = /^\(([\w.-]+(?:\|[\w.-]+)+)\)/.exec(text);
  if (alternatives) return [(alternatives[1] as string).split('|'), alternatives[0].length];
  const braced = /^\{\w+\}/.exec(text);
  if (braced) return [[braced[0]], braced[0].length];
  if (text.startsWith('{')) {
    const end = afterGroup(text, 0);
    return [['', ...parseColonPath(text.slice(1, end - 1))], end];
  }
  if (text.startsWith('::') || text.startsWith('\\')) return [[text.charAt(1)], 2];
  return [[text.charAt(0)], 1];
}

/** `/pets/:id`, with the optional parts, patterns and wildcards of the JavaScript routers. */
export function parseColonPath(path: string): string[] {
  let variants = [''];
  for (let index = 0; index < path.length;) {
    const [spellings, length] = readToken(path.slice(index));
    variants = variants.flatMap((start) => spellings.map((spelling) => start + spelling)).slice(0, MAX_VARIANTS);
    index += length;
  }
  return variants;
}

export function withoutTrailingSlash(path: string): string {
  let end = path.length;
  while (path[end - 1] === '/') end--;
  return path.slice(0, end);
}

/** Always one slash between the parts. A child `/` adds nothing. */
export const SEGMENTS: PathStyle = {
  parse: parseColonPath,
  join: (prefix, path) =>
    withoutTrailingSlash(prefix) + (path === '' || path === '/' ? '' : path.startsWith('/') ? path : `/${path}`),
};

/** The parts as typed, but for a doubled slash. A child `/` adds nothing. */
export const CONCATENATED: PathStyle = {
  parse: parseColonPath,
  join: (prefix, path) => (path === '' || path.startsWith('/') ? SEGMENTS.join(prefix, path) : (prefix || '/') + path),
};
