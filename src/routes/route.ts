import { unescape } from 'node:querystring';
import { compareText } from '../support/collections.js';
import { OTHER_KINDS } from './kinds.js';

export const HTTP_METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS', 'TRACE', 'CONNECT', 'QUERY'];
/** WebDAV's and others that servers may answer, and that recipes may send. */
export const EXTENSION_METHODS = 'SEARCH PURGE REPORT PROPFIND PROPPATCH MKCOL COPY MOVE LOCK UNLOCK LINK UNLINK'.split(
  ' ',
);
export const METHODS = [...HTTP_METHODS, ...EXTENSION_METHODS, ...Object.keys(OTHER_KINDS), 'ALL'];

/** A method and a path template: parameters are `{name}`, and a catch-all is `{name:path}`. */
export interface Route {
  method: string;
  path: string;
}

export function formatRoute({ method, path }: Route): string {
  return `${method} ${path}`;
}

/** Reads `METHOD /path` as people write it: any letter case, and `:id` or `<id>` parameters too. */
export function parseRoute(text: string): Route | undefined {
  const [, word = '', path = ''] = /^\s*([A-Za-z]+)\s+(\/\S*)\s*$/.exec(text) ?? [];
  const method = word.toUpperCase();
  // `copy /tmp` is a command, so the rarer methods count only in capitals.
  const isMethod = EXTENSION_METHODS.includes(method) ? word === method : METHODS.includes(method);
  return isMethod ? { method, path: normalisePath(path) } : undefined;
}

export function normalisePath(path: string): string {
  return path
    .replace(/\/:(\w+)/g, '/{$1}')
    .replace(/<(?:(\w+):)?([\w-]+)>/g, (_, converter, name) => (converter === 'path' ? `{${name}:path}` : `{${name}}`))
    .replace(/\{([^{}:]*):(?!path\})[^{}]*\}/g, '{$1}')
    .replace(/\/\*$/, '/{path:path}');
}

/** A route as one word after its method, which `parseRoute` reads back. */
export function spellRoute({ method, path }: Route): string {
  return `${method} ${path.replaceAll(' ', '%20')}`;
}

/** Servers match `/caf%C3%A9` as `/café`. Escaped punctuation is left alone, as it is escaped on purpose. */
export function decodeLetters(path: string): string {
  return path.includes('%') ? path.replace(/(?:%20|%[89a-f][\da-f])+/gi, (escapes) => unescape(escapes)) : path;
}

/** Equal for paths that differ only in their parameters' names, or in escaping a letter or a space. */
export function pathShape(path: string): string {
  return decodeLetters(path).replace(/\{[^}]*\}/g, (parameter) => (parameter.endsWith(':path}') ? '{*}' : '{}'));
}

/** A route's identity. */
export function routeKey({ method, path }: Route): string {
  return `${method} ${pathShape(path)}`;
}

/** By path, then by method in the order of METHODS. */
export function compareRoutes(a: Route, b: Route): number {
  return compareText(a.path, b.path) || METHODS.indexOf(a.method) - METHODS.indexOf(b.method);
}

/** A catch-all at the root, which answers whatever nothing else does: a "not found" page, or a front end's shell. */
export function isFallback({ path }: Route): boolean {
  return /^\/?\{\*\}$/.test(pathShape(path));
}

export function needsOwner({ method }: Route): boolean {
  return method !== 'HEAD' && method !== 'OPTIONS';
}
