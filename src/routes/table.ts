import type { Place } from '../support/position.js';
import type { Route } from './route.js';

/** Lines of a source file, both ends included. */
export interface CodeRange extends Place {
  endLine: number;
}

/** One step from the app down to a route. */
export interface Mount extends Place {
  /** What this step adds to the path. */
  prefix: string;
  /** The call, where it does nothing but link a router: it then belongs to the routes below it. */
  link?: CodeRange;
}

/** A route of the server. `file` and `line` are where it is registered. */
export interface ServedRoute extends Route, Place {
  deprecated: boolean;
  /** Exists only under some setting. */
  conditional: boolean;
  /** Left out of the OpenAPI document on purpose. */
  hidden: boolean;
  /** Added by the framework itself, such as FastAPI's `/docs`. */
  builtin: boolean;
  /** Registered as `/` below a prefix. `path` has no trailing slash, and a generated document may show one. */
  slashed?: true;
  /** It answers at `path` with a trailing slash and without one. */
  eitherSlash?: true;
  /** The function that answers, where it was worked out and lies in the repository. */
  handler?: CodeRange & { name?: string };
  /**
   * The calls or decorated declarations that register it. What they refer to (handler, schema, guards) belongs to
   * this route. Several when branches or helpers register it more than once.
   */
  registrations: CodeRange[];
  /** The calls and declarations that put hooks, middleware and dependencies in front of it, outermost first. */
  scope: CodeRange[];
  /** The earlier routes that fit its every request, and so get it first, as `METHOD /path`. */
  behind?: string[];
  /** Guards that settings or providers put in front of it. The others are read from `scope` and `registrations`. */
  namedGuards?: string[];
  /** Where its router was made: routes with the same router belong together. */
  router?: Place & { name?: string };
  /** Outermost first. */
  mounts: Mount[];
}

export interface Unresolved extends Place {
  message: string;
}

export interface RouteTable {
  /** Absent when all routes are declared in the config. */
  entry?: string;
  /** Absent when no app was read from source. */
  framework?: string;
  /** Sorted, and each route once. */
  routes: ServedRoute[];
  /** While there are any, the table may be incomplete. */
  unresolved: Unresolved[];
  /** Path prefixes served by static files or third-party sub-apps: not routes, but a call below one is no mistake. */
  opaqueMounts: string[];
  /** Source files that start-up loads without importing them: autoloaded folders, Next.js route files. */
  loadedFiles: string[];
}

/** Whether a path is one of the prefixes, such as a table's `opaqueMounts`, or lies below one. */
export function isBelowAny(prefixes: readonly string[], path: string): boolean {
  return prefixes.some((prefix) => `${path}/`.startsWith(prefix.replace(/\/?$/, '/')));
}
