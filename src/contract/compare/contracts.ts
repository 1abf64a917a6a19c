import { compareRoutes, formatRoute, type Route } from '../../routes/route.js';
import { groupBy, unique } from '../../support/collections.js';
import type { Contract, Operation } from '../contract.js';
import { pairUp, servedKeys, writtenKeys } from '../pairing.js';
import type { ContractChange } from './change.js';
import { OperationComparison, type OperationDifference } from './operations.js';

interface Occurrence extends OperationDifference {
  route: Route;
}

/** What changed between two versions of a contract: breaking changes first, then by route. */
export function compareContracts(before: Contract, after: Contract): ContractChange[] {
  const { pairs, onlyLeft, onlyRight } = pairUp(before.operations.map(asSpecified), after.operations.map(asSpecified), [
    servedKeys,
    writtenKeys,
  ]);
  const comparison = new OperationComparison();
  const whole = { place: '', scope: 'operation' } as const;
  const occurrences: Occurrence[] = [
    ...onlyLeft.map((route): Occurrence => ({
      ...whole,
      route,
      kind: 'operation-removed',
      text: 'operation removed',
      breaking: true,
    })),
    ...onlyRight.map((route): Occurrence => ({
      ...whole,
      route,
      kind: 'operation-added',
      text: 'operation added',
      breaking: false,
    })),
    ...pairs.flatMap(([old, route]) =>
      [...baseDifferences(old, route), ...comparison.differences(old, route)].map((difference) => ({
        ...difference,
        route,
      })),
    ),
    ...comparison.outgoing('webhook', before.webhooks, after.webhooks).map(([name, difference]) => ({
      ...difference,
      route: { method: 'webhook', path: name },
    })),
  ];
  occurrences.sort((a, b) => compareRoutes(a.route, b.route));
  const groups = groupBy(occurrences, ({ scope, route, place, text }) =>
    JSON.stringify([scope === 'shared' || formatRoute(route), place, text]),
  );
  return [...groups.values()].map(toChange).sort((a, b) => Number(b.breaking) - Number(a.breaking));
}

/** To a client that was generated from the document, `/jobs/:cancel` is just that text. */
function asSpecified(operation: Operation): Operation {
  return {
    ...operation,
    writtenPath: operation.literalPath,
    path: `${operation.basePaths[0]}${operation.literalPath}`,
  };
}

/** One change for all the operations that moved with their server's URL. */
function baseDifferences(before: Operation, after: Operation): OperationDifference[] {
  if (servedKeys(before).some((key) => servedKeys(after).includes(key))) return [];
  const text = `base path changed from ${before.basePaths[0] || '/'} to ${after.basePaths[0] || '/'}`;
  return [{ kind: 'base-path-changed', text, breaking: true, place: 'servers', scope: 'shared' }];
}

export function messageOfDifference({ place, text }: OperationDifference): string {
  return place === '' ? text : `${place}: ${text}`;
}

function toChange(occurrences: readonly Occurrence[]): ContractChange {
  const first = occurrences[0] as Occurrence;
  const routesOf = (list: readonly Occurrence[]): string[] => unique(list.map(({ route }) => formatRoute(route)));
  const breaks = routesOf(occurrences.filter(({ breaking }) => breaking));
  return {
    route: breaks[0] ?? formatRoute(first.route),
    kind: first.kind,
    breaking: breaks.length > 0,
    place: first.place,
    message: messageOfDifference(first),
    routes: routesOf(occurrences),
    breaks,
  };
}
