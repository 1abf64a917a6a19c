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

type Token = [spellings: string[], length: number];

const NAME = String.raw`(?:"([^"]+)"|([\p{ID_Continue}$]*\p{ID_Continue}))`;
const PARAMETER = new RegExp(`^([/.]?):${NAME}`, 'u');
const WILDCARD = new RegExp(String.raw`^(?:\(\.?\*\)|\{\*${NAME}\}|\*+${NAME}?)\??`, 'u');
/** What makes a group a pattern, and more than a list of words. */
const PATTERN = /\\[dwsDWS]|[[+]|\.\*/;

export function spansSegments(pattern: string): boolean {
  return /(?<!\\)\.[*+]|^\(\*\)$/.test(pattern);
}

function readParameter(text: string, [{ length: start }, separator, quoted, name]: RegExpExecArray): Token {
  const end = text[start] === '(' ? afterGroup(text, start) : start;
  const modifier = /^[?*+]?/.exec(text.slice(end))?.[0] ?? '';
  const isCatchAll = modifier === '*' || modifier === '+' || spansSegments(text.slice(start, end));
  const spelling = `${separator}{${quoted ?? name}${isCatchAll ? ':path' : ''}}`;
  return [modifier === '?' ? ['', spelling] : [spelling], end + modifier.length];
}

/** `{/:id}` is optional. So is `(/v1)?`, and `(a|b)` is either. */
function readGroup(text: string): Token {
  const end = afterGroup(text, 0);
  const inner = text.slice(1, end - 1).replace(/^\?:/, '');
  const hasMark = text[end] === '?';
  const alternatives = inner.includes('(') ? [inner] : inner.split('|');
  const isPattern = text.startsWith('(') && !inner.includes(':') && PATTERN.test(inner);
  const spellings = isPattern ? [spansSegments(inner) ? CATCH_ALL : '{arg}'] : alternatives.flatMap(parseColonPath);
  const isOptional = (hasMark || text.startsWith('{')) && spellings.length > 0;
  return [isOptional ? ['', ...spellings] : spellings, end + Number(hasMark)];
}

/** The ways to spell the token at the start of `text`, and its length. None where it is part of a regular expression. */
function readToken(text: string): Token {
  const parameter = PARAMETER.exec(text);
  if (parameter) return readParameter(text, parameter);
  const wildcard = WILDCARD.exec(text);
  if (wildcard) return [[`{${wildcard.slice(1).find(Boolean) ?? 'path'}:path}`], wildcard[0].length];
  if (/^[({]/.test(text)) return readGroup(text);
  if (/^[[+|]/.test(text)) return [[], 1];
  // These routers take a trailing slash or none in any case.
  if (/^(\/\?\$?|\$)$|^\^/.test(text)) return [[''], text.startsWith('^') ? 1 : text.length];
  const length = text.startsWith('::') || text.startsWith('\\') ? 2 : 1;
  const character = text.charAt(length - 1);
  return text[length] === '?' ? [['', character], length + 1] : [[character], length];
}

/** `/pets/:id`, with the optional parts, patterns and wildcards of every version of path-to-regexp. */
export function parseColonPath(path: string): string[] {
  let variants = [''];
  for (let index = 0; index < path.length;) {
    const [spellings, length] = readToken(path.slice(index));
    variants = variants.flatMap((start) => spellings.map((spelling) => start + spelling)).slice(0, MAX_VARIANTS);
    index += length;
  }
  return variants;
}

/** Fastify's router has parameters with a pattern, an optional last one, `::` for a colon and a wildcard at the end. */
export function parseFastifyPath(path: string): string[] {
  let [template, withoutLast] = ['', undefined as string | undefined];
  for (let index = 0; index < path.length;) {
    const rest = path.slice(index);
    const name = /^:([^-./(?:]+)/.exec(rest)?.[1];
    if (name === undefined) {
      template += rest === '*' ? CATCH_ALL : rest.charAt(0);
      index += rest.startsWith('::') ? 2 : 1;
      continue;
    }
    index += rest[name.length + 1] === '(' ? afterGroup(rest, name.length + 1) : name.length + 1;
    if (path[index] === '?') [withoutLast, index] = [withoutTrailingSlash(template), index + 1];
    template += `{${name}}`;
  }
  return withoutLast === undefined ? [template] : [withoutLast, template];
}

/** In Hono a parameter is a whole segment, and a `*` is one segment unless it ends the path. */
export function parseHonoPath(path: string): string[] {
  const segments = path.match(/(?:\/|^)(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^/])*/g) ?? [];
  const shorter: string[] = [];
  let template = '';
  for (const [index, segment] of segments.entries()) {
    const [, slash = '', name, pattern = '', mark] = /^(\/?):([^{}?]+)(\{.*\})?(\?)?$/.exec(segment) ?? [];
    if (mark) shorter.push(template);
    if (name !== undefined)
      template += `${slash}{${name.replaceAll(':', '-')}${spansSegments(pattern) ? ':path' : ''}}`;
    else
      template += (index === segments.length - 1 ? segment.replace(/\*$/, CATCH_ALL) : segment).replaceAll(
        '*',
        '{arg}',
      );
  }
  return [...shorter, template];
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

/** For routers to which `/pets/` is not `/pets`: a child `/` is its prefix, with the slash that this may end in. */
export function keepingSlash({ join }: PathStyle, parse: PathStyle['parse']): PathStyle {
  return { parse, join: (prefix, path) => (path === '' || path === '/' ? prefix : join(prefix, path)) };
}
