import { METHODS, parseRoute, type Route } from '../../routes/route.js';
import type { RouteMention } from '../model.js';
import type { Inline, Passage } from './passage.js';

const METHOD = `(?:${METHODS.join('|')})`;
/** `GET`, `GET|PATCH` or `GET/PATCH`. */
export const METHOD_LIST = String.raw`${METHOD}(?: ?\\?[|/,] ?${METHOD}){0,12}`;

const WHOLE = new RegExp(String.raw`^(${METHOD_LIST})\s+(/\S*)$`, 'i');
const BARE = new RegExp(String.raw`\b${METHOD_LIST}\s+/[^\s,;]*(?<![.:)])`, 'g');

export function splitMethods(list: string): string[] {
  return list.toUpperCase().match(/[A-Z]+/g) ?? [];
}

/** The routes that a code span names: several for `GET|PATCH /pets/:id`, none when it is something else. */
export function routesIn(text: string): Route[] {
  const [, methods = '', path = ''] = WHOLE.exec(text) ?? [];
  return (methods.match(/[a-z]+/gi) ?? []).flatMap(
    (method) => parseRoute(`${method} ${path.replace(/\?\w+=.*/, '')}`) ?? [],
  );
}

/** The code spans of a list of routes, and the routes in it that lack their backticks. */
export function listEntries(passage: Passage): Inline[] {
  return [...passage.codes, ...passage.words(BARE)].sort((a, b) => a.start - b.start);
}

export function mentionsOf({ text, span }: Inline): RouteMention[] {
  return routesIn(text).map((route) => ({ ...route, span }));
}
