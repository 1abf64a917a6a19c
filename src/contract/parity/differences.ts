// How a port differs from the contract that it replaces, before any policy is applied.
import { isHttp } from '../../routes/kinds.js';
import { compareRoutes, formatRoute, type Route } from '../../routes/route.js';
import type { ServedRoute } from '../../routes/table.js';
import { groupBy, unique } from '../../support/collections.js';
import type { ChangeKind } from '../compare/change.js';
import { OperationComparison, type OperationDifference } from '../compare/operations.js';
import type { Contract } from '../contract.js';
import {
  belongsInDocument,
  finder,
  keysAnsweredBy,
  keysOfOperation,
  pairUp,
  servedKeys,
  withoutTrailingSlash,
  writtenKeys,
} from '../pairing.js';

/** Something that an upstream client may rely on, and the port does not offer. */
export interface Gap {
  /** The first of `routes`. */
  route: string;
  /** Several for a gap in a named schema. */
  routes: string[];
  /** As if the port were the upstream's next version. */
  kind: ChangeKind;
  place: string;
  message: string;
}

/** Shared and missing routes are spelt as upstream. */
export interface Differences {
  shared: string[];
  missing: string[];
  extra: string[];
  gaps: Gap[];
  /** Shared operations whose paths are not quite the same. */
  notes: { route: string; message: string }[];
  /** What stood for the port. A route table shows no gaps. */
  ours: 'document' | 'routes';
}

/** These break no client outright, and yet the port does not do what the upstream does. */
const GAP_WORDING: Partial<Record<ChangeKind, (text: string) => string>> = {
  'parameter-removed': () => 'missing',
  'header-removed': () => 'missing',
  'property-removed': () => 'missing',
  'body-removed': () => 'missing',
  'status-removed': () => 'missing',
  'media-type-removed': (text) => text.replace(/removed$/, 'missing'),
  'parameter-required': () => 'required here, optional upstream',
  'body-required': () => 'required here, optional upstream',
  'parameter-optional': () => 'optional here, required upstream',
  'body-optional': () => 'optional here, required upstream',
};

export function differencesFromDocument(upstream: Contract, ours: Contract): Differences {
  const keyings = [servedKeys, writtenKeys].flatMap((keysOf): (typeof servedKeys)[] => [
    keysOf,
    (operation) => keysOf(operation).map(withoutTrailingSlash),
  ]);
  const { pairs, onlyLeft, onlyRight } = pairUp(upstream.operations.toSorted(compareRoutes), ours.operations, keyings);
  const comparison = new OperationComparison();
  const found = pairs.flatMap(([theirs, port]) =>
    comparison
      .differences(theirs, port)
      .filter(({ kind, breaking }) => breaking || GAP_WORDING[kind])
      .map((difference) => ({ ...difference, route: formatRoute(theirs), message: gapMessage(difference) })),
  );
  const groups = groupBy(found, ({ scope, route, message }) => `${scope === 'shared' ? '' : route} ${message}`);
  const gaps = [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map(({ route, kind, place, message }) => ({
      route,
      kind,
      place,
      message,
      routes: unique(group.map((gap) => gap.route)),
    })),
  );
  return { ...listed(pairs, onlyLeft, onlyRight), gaps, ours: 'document' };
}

export function differencesFromRoutes(upstream: Contract, routes: readonly ServedRoute[]): Differences {
  const served = finder(routes.filter(isHttp), keysAnsweredBy);
  const pairs: [Route, Route][] = [];
  const missing: Route[] = [];
  for (const operation of upstream.operations.toSorted(compareRoutes)) {
    const route = served.exact(keysOfOperation(operation)) ?? served.loose(keysOfOperation(operation));
    if (route) pairs.push([operation, route]);
    else missing.push(operation);
  }
  const known = finder(upstream.operations, keysOfOperation);
  const extra = routes.filter((route) => belongsInDocument(route) && !known.loose(keysAnsweredBy(route)));
  return { ...listed(pairs, missing, extra), gaps: [], ours: 'routes' };
}

function listed(
  pairs: readonly [Route, Route][],
  missing: readonly Route[],
  extra: readonly Route[],
): Omit<Differences, 'gaps' | 'ours'> {
  return {
    shared: pairs.map(([theirs]) => formatRoute(theirs)),
    missing: missing.map(formatRoute),
    extra: extra.toSorted(compareRoutes).map(formatRoute),
    notes: pairs.flatMap(([theirs, port]) => {
      const reasons = [
        ...(theirs.path.endsWith('/') === port.path.endsWith('/') ? [] : ['a trailing slash']),
        ...(stem(theirs) === stem(port) ? [] : ['its base path']),
      ];
      const message = `the port has ${port.path}, which differs by ${reasons.join(' and ')}`;
      return reasons.length > 0 ? [{ route: formatRoute(theirs), message }] : [];
    }),
  };
}

function stem({ path }: Route): string {
  return withoutTrailingSlash(path.replace(/\{[^}]*\}/g, '{}'));
}

function gapMessage({ kind, place, text }: OperationDifference): string {
  return `${place}: ${GAP_WORDING[kind]?.(text) ?? text}`;
}
