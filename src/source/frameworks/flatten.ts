import { compareRoutes, routeKey } from '../../routes/route.js';
import type { CodeRange, Mount, ServedRoute, Unresolved } from '../../routes/table.js';
import { groupBy, unique, uniqueBy } from '../../support/collections.js';
import { isNonDefault, type Guard } from '../evaluate/branches.js';
import type { Unknown } from '../evaluate/values.js';
import type { Framework } from './framework.js';
import { withoutTrailingSlash } from './paths.js';
import { liesBelow, notePrecedence } from './precedence.js';
import {
  OtherValue,
  REGULAR_EXPRESSION,
  type Flags,
  type MiddlewareStep,
  type MountStep,
  type Path,
  type Router,
  type RouterStep,
  type RouteStep,
} from './router.js';

const MAX_STEPS = 200_000;

/** How a router is reached from the app. */
interface Trail extends Flags {
  prefix: string;
  /** The first mount whose prefix is not known. */
  unknown?: { site: CodeRange; cause: Unknown };
  routers: Router[];
  mounts: Mount[];
  scope: { site: CodeRange; below: string; name?: string }[];
  guards: Guard[];
  /** The mounts that may have copied their child. */
  copying: MountStep[];
  /** The part of `prefix` that is no longer in the request's path. */
  stripped: string;
  /** The catch-all through which requests get here, where they are delegated. */
  gate?: string;
}

interface Occurrence {
  route: ServedRoute;
  guards: Guard[];
}

export interface Flattened {
  routes: ServedRoute[];
  unresolved: Unresolved[];
  opaqueMounts: string[];
  /** Some path is not known, and the value of a setting might resolve it. */
  lacksSetting?: boolean;
}

/** Follows the mounts from an app down to its routes. */
export function flatten(app: Router, dispatch?: Framework['dispatch']): Flattened {
  const found: Occurrence[] = [];
  /** The middleware of the routers walked so far. */
  const passed: Trail['scope'] = [];
  const unresolved: Unresolved[] = [];
  const opaqueMounts: string[] = [];
  let budget = MAX_STEPS;
  let lacksSetting = false;
  const reportUnknown = (part: string, { file, line }: CodeRange, value: Unknown): void => {
    lacksSetting ||= value !== REGULAR_EXPRESSION;
    unresolved.push({
      file,
      line,
      message: `the ${part} is not known${value.cause ? `: it comes from ${value.cause}` : ''}`,
    });
  };

  const walk = (router: Router, outer: Trail): void => {
    const entered = { ...outer, routers: [...outer.routers, router] };
    for (const prefix of router.prefixes)
      walkSteps(router, prefix === '' ? entered : descend(router, entered, prefix, router.site));
  };
  const walkMount = (router: Router, trail: Trail, mount: MountStep): void => {
    const known = found.length + unresolved.length;
    walk(mount.child, through(router, trail, mount));
    const isInVain =
      found.length + unresolved.length === known &&
      mount.child.steps.some(({ kind }) => kind === 'route' || kind === 'mount');
    if (isInVain && mount.delegatedAt !== undefined)
      unresolved.push({
        file: mount.site.file,
        line: mount.site.line,
        message: 'no route of this handler lies below the path that leads to it',
      });
  };
  const walkSteps = (router: Router, own: Trail): void => {
    const middleware = router.steps.filter((step) => step.kind === 'middleware');
    for (const step of router.steps) {
      if (--budget === 0)
        unresolved.push({
          file: step.site.file,
          line: step.site.line,
          message: `the server has more than ${MAX_STEPS} routes and mounts; the rest are not listed`,
        });
      if (budget <= 0) return;
      if (isLeftOut(step, router, own)) continue;
      if (step.kind === 'middleware') {
        const staysInFront = dispatch === 'chained' && router !== app && !step.anyOrder && !own.unknown;
        if (staysInFront) passed.push({ site: step.site, below: router.style.join(own.prefix, step.prefix ?? '') });
        continue;
      }
      const trail = {
        ...own,
        guards: [...own.guards, ...step.guards],
        scope: [...own.scope, ...inFront(router, own, middleware, step.at)],
      };
      if (step.kind === 'opaque') {
        if (!trail.unknown && typeof step.prefix === 'string')
          opaqueMounts.push(withoutTrailingSlash(router.style.join(trail.prefix, step.prefix)) || '/');
      } else if (step.kind === 'mount') {
        const { origin, steps } = step.child;
        if (origin !== undefined && steps.every(({ kind }) => kind === 'middleware')) {
          const { file, line } = step.site;
          unresolved.push({ file, line, message: `the router comes from an installed package: ${origin}` });
        } else if (!trail.routers.includes(step.child) && !isDisplaced(step, router)) walkMount(router, trail, step);
      } else if (trail.unknown) reportUnknown('prefix', trail.unknown.site, trail.unknown.cause);
      else if (typeof step.path !== 'string') reportUnknown('path or method', step.site, step.path);
      else {
        const route = throughGate(toRoute(router, trail, step, step.path, passed), trail.gate);
        if (route) found.push({ route, guards: trail.guards });
      }
    }
  };
  walk(app, { prefix: '', routers: [], mounts: [], scope: [], guards: [], copying: [], stripped: '' });

  const routes = [...groupBy(found, ({ route }) => routeKey(route)).values()].map(mergeOccurrences);
  if (dispatch) notePrecedence(routes);
  return { routes: routes.sort(compareRoutes), unresolved, opaqueMounts: unique(opaqueMounts).sort(), lacksSetting };
}

function isLeftOut(step: RouterStep, router: Router, { copying, prefix }: Trail): boolean {
  if (copying.some((mount) => mount.at < step.at && mount.copies?.())) return true;
  if (step.kind === 'route') return step.root === 'needsPrefix' && withoutTrailingSlash(prefix) === '';
  const isApp = step.kind === 'opaque' || (step.kind === 'mount' && step.isOfApp === true);
  return isApp && copying.some((mount) => mount.child === router && mount.dropsApps && mount.copies?.());
}

function descend(router: Router, trail: Trail, prefix: Path, site: CodeRange, onlyLinks = false): Trail {
  if (typeof prefix !== 'string') return { ...trail, unknown: trail.unknown ?? { site, cause: prefix } };
  const joined = router.style.join(trail.prefix, prefix);
  return {
    ...trail,
    // A path that has no slash of its own needs the prefix's.
    prefix:
      router.style.nest?.(trail.prefix, prefix) ??
      (prefix.endsWith('/') && !joined.endsWith('/') ? `${joined}/` : joined),
    mounts: [...trail.mounts, { file: site.file, line: site.line, prefix, ...(onlyLinks && { link: site }) }],
  };
}

function through(router: Router, trail: Trail, mount: MountStep): Trail {
  const { delegatedAt } = mount;
  const below = descend(
    router,
    delegatedAt === undefined ? trail : { ...trail, prefix: trail.stripped },
    mount.prefix,
    mount.site,
    mount.onlyLinks && !mount.child.hasLifespan,
  );
  return {
    ...below,
    ...(delegatedAt !== undefined && { stripped: below.prefix, gate: router.style.join(trail.prefix, delegatedAt) }),
    deprecated: trail.deprecated || mount.deprecated,
    hidden: trail.hidden || mount.hidden,
    scope: mount.guarded ? [...trail.scope, { site: mount.site, below: '' }] : trail.scope,
    copying: mount.copies ? [...trail.copying, mount] : trail.copying,
  };
}

/** Only what gets through the gate is served, so a catch-all that is wider than the gate shrinks to it. */
function throughGate(route: ServedRoute, gate: string | undefined): ServedRoute | undefined {
  if (gate === undefined) return route;
  if (!reaches(gate, route.path)) return undefined;
  const isWider = route.path.endsWith(':path}') && route.path.split('/').length < gate.split('/').length;
  return isWider ? { ...route, path: gate } : route;
}

/** Two branches that mount one router in different places are one setting: the default's place stands. */
function isDisplaced(mount: MountStep, { steps }: Router): boolean {
  if (
    mount.prefix instanceof OtherValue &&
    steps.some(
      (other) =>
        other !== mount && other.kind === 'mount' && other.child === mount.child && typeof other.prefix === 'string',
    )
  )
    return true;
  return mount.guards
    .filter(isNonDefault)
    .some(({ fork, side }) =>
      steps.some(
        (other) =>
          other.kind === 'mount' &&
          other.child === mount.child &&
          other.guards.some((guard) => guard.fork === fork && guard.side !== side),
      ),
    );
}

function inFront(router: Router, trail: Trail, middleware: readonly MiddlewareStep[], at: number): Trail['scope'] {
  return middleware
    .filter((step) => step.anyOrder || step.at < at)
    .map(({ site, prefix, name }) => ({
      site,
      name,
      below: prefix === undefined ? '' : router.style.join(trail.prefix, prefix),
    }));
}

/** Whether middleware at `below` may see a request for `path`. Parameters on either side match anything. */
function reaches(below: string, path: string): boolean {
  const segments = path.split('/');
  for (const [index, expected] of withoutTrailingSlash(below).split('/').entries()) {
    const actual = segments[index] ?? '';
    if (expected.includes(':path}'))
      return actual.startsWith(expected.slice(0, expected.indexOf('{'))) || actual.includes('{');
    if (actual.includes(':path}')) return true;
    if (expected !== actual && !expected.includes('{') && !actual.includes('{')) return false;
  }
  return true;
}

function toRoute(router: Router, trail: Trail, step: RouteStep, own: string, passed: Trail['scope']): ServedRoute {
  const joined = step.root === 'needsSlash' ? trail.prefix + own : router.style.join(trail.prefix, own);
  const eitherSlash =
    step.eitherSlash ?? trail.routers.findLast((above) => above.eitherSlash !== undefined)?.eitherSlash;
  const path = joined.startsWith('/') ? joined : `/${joined}`;
  // A prefix's own trailing slash is never optional.
  const isBelowSlash = own === '/' && step.eitherSlash && path.endsWith('/') && trail.prefix.endsWith('/');
  const inScope = [
    ...trail.scope.filter(({ below }) => reaches(below, path)),
    ...passed.filter(({ site, below }) => !trail.scope.some((one) => one.site === site) && liesBelow(below, path)),
  ];
  const namedGuards = [...inScope.flatMap(({ name }) => name ?? []), ...(step.namedGuards ?? [])];
  return {
    method: step.method,
    path,
    file: step.site.file,
    line: step.site.line,
    deprecated: Boolean(trail.deprecated || step.deprecated),
    conditional: false,
    hidden: Boolean(trail.hidden || step.hidden),
    builtin: step.builtin === true,
    ...(own === '/' && !path.endsWith('/') && { slashed: true }),
    ...(eitherSlash && path !== '/' && !isBelowSlash && { eitherSlash }),
    ...(step.handler && { handler: step.handler }),
    registrations: step.registrations,
    scope: [...inScope.flatMap(({ site, name }) => (name === undefined ? site : [])), ...(step.scope ?? [])],
    ...(namedGuards.length > 0 && { namedGuards }),
    router: step.group ?? {
      file: router.site.file,
      line: router.site.line,
      ...(router.name !== undefined && { name: router.name }),
    },
    mounts: trail.mounts,
  };
}

function mergeOccurrences(occurrences: Occurrence[]): ServedRoute {
  const [first] = occurrences as [Occurrence];
  const { route } = occurrences.find(({ guards }) => !guards.some(isNonDefault)) ?? first;
  const ranges = (key: 'registrations' | 'scope'): CodeRange[] =>
    uniqueBy(
      occurrences.flatMap((occurrence) => occurrence.route[key]),
      ({ file, line, endLine }) => `${file}:${line}-${endLine}`,
    );
  return {
    ...route,
    conditional: !coverAllCases(occurrences.slice(0, 16).map(({ guards }) => guards)),
    registrations: ranges('registrations'),
    scope: ranges('scope'),
  };
}

/** Whether one of the conditions holds however the forks go. */
function coverAllCases(conditions: Guard[][]): boolean {
  if (conditions.some((guards) => guards.length === 0)) return true;
  const fork = conditions[0]?.find((guard) =>
    conditions.some((other) => other.some(({ fork: same, side }) => same === guard.fork && side !== guard.side)),
  )?.fork;
  if (!fork) return conditions.length > 1 && coverAllCases(conditions.slice(1));
  return [true, false].every((side) =>
    coverAllCases(
      conditions
        .filter((guards) => !guards.some((guard) => guard.fork === fork && guard.side !== side))
        .map((guards) => guards.filter((guard) => guard.fork !== fork)),
    ),
  );
}
