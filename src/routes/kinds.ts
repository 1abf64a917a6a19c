import type { Route } from './route.js';

export interface RouteKind {
  /** For people. */
  label: string;
  /** The method of the HTTP request that opens it. Absent where the route's own method is that. */
  openedBy?: string;
}

const HTTP: RouteKind = { label: 'HTTP' };

/** A route that a browser opens. */
export const PAGE = 'PAGE';

/** The kinds besides HTTP, by the word that stands in place of a method. */
export const OTHER_KINDS: Readonly<Record<string, RouteKind>> = {
  WS: { label: 'WebSocket', openedBy: 'GET' },
  [PAGE]: { label: 'Page', openedBy: 'GET' },
};

export function kindOf({ method }: Pick<Route, 'method'>): RouteKind {
  return OTHER_KINDS[method] ?? HTTP;
}

/** Whether it is a plain request with a response, such as an OpenAPI document describes. */
export function isHttp(route: Pick<Route, 'method'>): boolean {
  return kindOf(route) === HTTP;
}
