// The first recipe of a route, which only names it.
import type { Family } from '../map/model.js';
import { isHttp, kindOf } from '../routes/kinds.js';
import { HTTP_METHODS, routeKey, type Route } from '../routes/route.js';
import { shellQuote } from '../support/text.js';
import { PARAMETER } from './call.js';
import { capitalsOf, slugOf } from './names.js';

export function stubCommand(route: Route, served: readonly Route[], harness = 'featuremap'): string {
  const { method, path } = callable(route, served);
  const example = shellQuote(path.replace(PARAMETER, (_, name: string) => capitalsOf(name) || 'VALUE'));
  return method === 'WS' ? `${harness} ws listen ${example} --expect-open` : `${harness} api ${method} ${example}`;
}

/** The command that the family's recipes call `api` on. "Driving it with curl" names none. */
export function harnessOf({ harness, recipes }: Family): string {
  const isUsed = recipes.some(({ blocks }) => blocks.some(({ code }) => code.includes(`${harness} api `)));
  return isUsed && harness !== undefined ? harness : 'featuremap';
}

/** Whether a script is such a command, and no more. */
export function isStub(script: string): boolean {
  return (
    /^\S+ (?:api [A-Z]+ (?:'.*'|\S+)|ws listen (?:'.*'|\S+) --expect-open)$/.test(script) &&
    !/\s--(?!expect-open$)/.test(script)
  );
}

/** With a method that can be sent. A route for all methods answers only those that have no route of their own. */
export function callable({ method, path }: Route, served: readonly Route[]): Route {
  if (method !== 'ALL')
    return { method: isHttp({ method }) || method === 'WS' ? method : (kindOf({ method }).openedBy ?? method), path };
  const taken = new Set(served.map(routeKey));
  return { method: HTTP_METHODS.find((other) => !taken.has(routeKey({ method: other, path }))) ?? 'GET', path };
}

/** The method, and the path after what all the family's paths share: `get`, `get-by-id`, `post-cancel`. */
export function featureName({ method, path }: Route, family: readonly Route[]): string {
  const segments = path.split('/');
  const differing = segments.findIndex((segment, at) => family.some((other) => other.path.split('/')[at] !== segment));
  const own = differing < 0 ? [] : segments.slice(differing);
  const key = /^\{([^:}]*)/.exec(own.at(-1) ?? '')?.[1];
  const words = [...own.filter((segment) => !segment.startsWith('{')), ...(key === undefined ? [] : ['by', key])];
  return slugOf([method, ...words].join(' '));
}
