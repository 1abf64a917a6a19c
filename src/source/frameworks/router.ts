import type { CodeRange, ServedRoute } from '../../routes/table.js';
import type { Guard } from '../evaluate/branches.js';
import { tick, Unknown } from '../evaluate/values.js';

/** How a framework spells paths. */
export interface PathStyle {
  /** Our templates for a path as it is written: more than one when it has optional parts, none when no template can spell it. */
  parse: (path: string) => string[];
  join: (prefix: string, path: string) => string;
  /** Joins two prefixes, where that is not as `join` does it with the inner one's trailing slash kept. */
  nest?: (outer: string, inner: string) => string;
}

export type Path = string | Unknown;

/** A path that no template can spell. */
export const REGULAR_EXPRESSION = new Unknown('a regular expression');

/** A setting, in a branch that is not taken while it has its default. */
export class OtherValue extends Unknown {}

export interface Flags {
  deprecated?: boolean;
  hidden?: boolean;
}

interface Step {
  /** When it happened. */
  at: number;
  /** The branches that it happened in, since its router was made. */
  guards: Guard[];
  site: CodeRange;
}

export interface RouteStep extends Step, Flags {
  kind: 'route';
  method: string;
  path: Path;
  /** Outermost first; `site` is the first. */
  registrations: CodeRange[];
  handler?: ServedRoute['handler'];
  /** What stands in front of this route alone, outside its registration. */
  scope?: CodeRange[];
  /** The names of its guards that no call or decorator in `scope` spells. */
  namedGuards?: string[];
  /** Where it belongs, for frameworks in which that is not the router that holds it. */
  group?: ServedRoute['router'];
  builtin?: boolean;
  /** Overrides its router's. */
  eitherSlash?: boolean;
  /** For a path of `/`: it is served only below a prefix, or only with the slash after its prefix. */
  root?: 'needsPrefix' | 'needsSlash';
}

export interface MountOptions extends Flags {
  /** Whether the child is copied now, so that later additions to it do not count. Asked only if there are any. */
  copies?: () => boolean;
  /**
   * The child gets the requests below this path, and sees their whole path. The mount's own prefix is then what is
   * stripped from it.
   */
  delegatedAt?: string;
  /** A copy leaves out the apps and static files that are mounted in the child. */
  dropsApps?: boolean;
  isOfApp?: boolean;
  /** The mounting call also puts middleware in front of the child. */
  guarded?: boolean;
  /** The mounting call does nothing but link the child, so it matters to the child's routes alone. */
  onlyLinks?: boolean;
}

export interface MountStep extends Step, MountOptions {
  kind: 'mount';
  prefix: Path;
  child: Router;
}

export interface MiddlewareOptions {
  /** It applies only below this path. */
  prefix?: string;
  /** It applies to earlier routes too. */
  anyOrder?: boolean;
  /** The step only gives a guard's name, for comparisons. Its site is no part of the routes' scope. */
  name?: string;
}

export interface MiddlewareStep extends Step, MiddlewareOptions {
  kind: 'middleware';
}

/** Something that we cannot see into answers below this path. */
export interface OpaqueStep extends Step {
  kind: 'opaque';
  prefix: Path;
}

export type RouterStep = RouteStep | MountStep | MiddlewareStep | OpaqueStep;

/** What was done to an app or a router, in order. */
export class Router {
  readonly born = tick();
  readonly steps: RouterStep[] = [];
  /** Each applies to all of its routes, whenever they were added. A prefix with alternatives gives several. */
  prefixes: Path[] = [''];
  name?: string;
  /** The package's class that made it, where that is not the framework's own. It may bring routes of its own. */
  origin?: string;
  mounted = false;
  /** Whether its routes answer with a trailing slash and without. Unset, it is as in the router above. */
  eitherSlash?: boolean;
  /** Its model adds the routes once the program has run. */
  routesFollow = false;
  /** Mounting it also has code run as the server starts. */
  hasLifespan = false;
  /** It was told to listen. */
  started = false;
  /** It is the entry's default export, which is what runners serve. */
  exported = false;
  /** Where it was handed to code that we cannot see. */
  escapedAt?: CodeRange;

  constructor(
    readonly framework: string,
    readonly style: PathStyle,
    readonly site: CodeRange,
    /** It can serve requests by itself. */
    readonly isApp: boolean,
  ) {}
}
