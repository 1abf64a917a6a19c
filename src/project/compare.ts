import type { ContractChange } from '../contract/compare/change.js';
import { documentFile, loadOutline, type DocumentOutline } from '../contract/outline.js';
import { finder, keysOfOperation, operationKey } from '../contract/pairing.js';
import { claimsOf, ownerFinder } from '../map/claims.js';
import { findMap } from '../map/load.js';
import type { FeatureMap } from '../map/model.js';
import { diffRoutes } from '../routes/diff.js';
import { formatRoute, routeKey } from '../routes/route.js';
import type { ServedRoute, Unresolved } from '../routes/table.js';
import { compareText, unique } from '../support/collections.js';
import { UsageError, badInput, ifUnreadable } from '../support/errors.js';
import type { Workspace } from '../workspace/workspace.js';
import { findDescribedRoutes, loadDescribedRoutes } from './described-routes.js';
import { compareGuards, type GuardChange } from './guard-changes.js';
import { findRenames } from './renames.js';

/** A route that came, went or was deprecated. `file` and `line` are the base's for one that went. */
export interface RouteChange {
  route: string;
  /** The id of the family that owns it, or that did. */
  owner: string | null;
  file: string;
  line: number;
}

/** `route`, `file` and `line` are the new ones. `owner` is that of either. */
export interface RenamedRoute extends RouteChange {
  from: string;
}

export interface OwnedChange extends ContractChange {
  /** The id of the family that owns `route`. */
  owner: string | null;
  /** The families that own any of `routes`. */
  owners: string[];
}

export interface Comparison {
  added: RouteChange[];
  removed: RouteChange[];
  /** Newly. */
  deprecated: RouteChange[];
  /** The pairs among `removed` and `added` that have one method and handler. */
  renamed: RenamedRoute[];
  /** Of the routes that stay, or are renamed. */
  guards: GuardChange[];
  /** With `operation-added` and the like, which the lists above may show too: see `changesBeyondRoutes`. */
  changes: OwnedChange[];
  /** Of the head. While there are any, a removed route may only be out of sight. */
  unresolved: Unresolved[];
  /** What could not be compared, and why. */
  notes: string[];
}

/** What happened to the routes and the contract between two versions. Needs no map. */
export async function compareVersions(base: Workspace, head: Workspace): Promise<Comparison> {
  const after = await loadDescribedRoutes(head, [base, head]);
  const before = await findDescribedRoutes(base, [base, head]);
  const { added, removed, deprecated } = diffRoutes(before?.routes ?? [], after.routes);
  const [ownerNow, ownerThen] = (await mapsOf(base, head)).map(ownerFinder);
  const current = (route: ServedRoute): RouteChange => routeChange(route, ownerNow?.(route)?.id);
  const { changes, notes } = await compareDocuments(base, head);
  const versions =
    before &&
    ([
      { workspace: base, table: before },
      { workspace: head, table: after },
    ] as const);
  const renames = versions ? await findRenames(...versions) : [];
  const earlier = new Map([
    ...(before?.routes ?? []).map((route) => [routeKey(route), route] as const),
    ...renames.map(({ from, to }) => [routeKey(to), from] as const),
  ]);
  const pairs = after.routes.flatMap((route): [ServedRoute, ServedRoute][] => {
    const old = earlier.get(routeKey(route));
    return old ? [[old, route]] : [];
  });
  return {
    added: added.map(current),
    removed: removed.map((route) => routeChange(route, (ownerThen?.(route) ?? ownerNow?.(route))?.id)),
    deprecated: deprecated.map(current),
    renamed: renames.map(({ from, to }) => ({
      from: formatRoute(from),
      ...routeChange(to, (ownerNow?.(to) ?? ownerThen?.(from) ?? ownerNow?.(from))?.id),
    })),
    guards: versions ? await compareGuards(...versions, pairs) : [],
    changes,
    unresolved: after.unresolved,
    notes: [...(before ? [] : ['the base has no server, so every route counts as added']), ...notes],
  };
}

/** What happened to the OpenAPI document. Empty where none is configured, or the base has none that can be read. */
export async function contractChanges(base: Workspace, head: Workspace): Promise<OwnedChange[]> {
  return (await compareDocuments(base, head)).changes;
}

/** The contract changes that do not just repeat an added, removed or deprecated route. */
export function changesBeyondRoutes({ changes, ...lists }: Comparison): OwnedChange[] {
  const keyOf = (kind: string, route: string): string => `${kind} ${route.replace(/\{[^}]*\}/g, '{}')}`;
  const listed = new Set(
    (['added', 'removed', 'deprecated'] as const).flatMap((list) =>
      lists[list].map(({ route }) => keyOf(`operation-${list}`, route)),
    ),
  );
  return changes.filter(({ kind, route }) => !listed.has(keyOf(kind, route)));
}

/** The added and removed routes that are no halves of a rename. */
export function withoutRenames<Route extends { route: string }>({
  added,
  removed,
  renamed,
}: Record<'added' | 'removed', Route[]> & { renamed: { route: string; from: string }[] }): Record<
  'added' | 'removed',
  Route[]
> {
  return {
    added: added.filter(({ route }) => !renamed.some((rename) => rename.route === route)),
    removed: removed.filter(({ route }) => !renamed.some(({ from }) => from === route)),
  };
}

function routeChange(route: ServedRoute, owner: string | undefined): RouteChange {
  return { route: formatRoute(route), owner: owner ?? null, file: route.file, line: route.line };
}

/** The head's, then the base's. The change under review may be the one that mends the base's. */
async function mapsOf(base: Workspace, head: Workspace): Promise<(FeatureMap | undefined)[]> {
  const earlier = await findMap(base).catch(ifUnreadable(undefined));
  return [await findMap(head), earlier];
}

async function compareDocuments(base: Workspace, head: Workspace): Promise<Pick<Comparison, 'changes' | 'notes'>> {
  const file = documentFile(head);
  if (file === undefined) return { changes: [], notes: [] };
  const oldFile = documentFile(base) ?? file;
  const after = await loadOutline(head, file);
  const before = await loadOutline(base, oldFile).catch(badInput);
  if (before instanceof UsageError)
    return { changes: [], notes: [`the contract was not compared: in the base, ${before.message}`] };
  if (before.sha256 === after.sha256) return { changes: [], notes: [] };

  const changes = await head.cache.rememberAsync(['contract-changes', before.sha256, after.sha256], async () => {
    const [{ loadContract }, { compareContracts }] = await Promise.all([
      import('../contract/contract.js'),
      import('../contract/compare/contracts.js'),
    ]);
    return compareContracts(await loadContract(base.tree, oldFile), await loadContract(head.tree, file));
  });
  const [mapNow, mapThen] = await mapsOf(base, head);
  const owners = new Map([
    ...ownersOfOperations(before, mapThen),
    ...ownersOfOperations(before, mapNow),
    ...ownersOfOperations(after, mapNow),
  ]);
  const owned = changes.map((change) => ({
    ...change,
    owner: owners.get(change.route) ?? null,
    owners: unique(change.routes.flatMap((route) => owners.get(route) ?? [])).sort(compareText),
  }));
  return { changes: owned, notes: [] };
}

/** A map spells a route as the server does; a document may add a base path or a slash, and knows no catch-all. */
function ownersOfOperations(
  { operations }: DocumentOutline,
  map: FeatureMap | undefined,
): [route: string, id: string][] {
  const ownerOf = ownerFinder(map);
  const claims = finder(map ? claimsOf(map) : [], ({ route }) => [operationKey(route)]);
  return operations.flatMap((operation): [string, string][] => {
    const keys = keysOfOperation(operation);
    const family = ownerOf(operation) ?? (claims.exact(keys) ?? claims.loose(keys))?.family;
    return family ? [[formatRoute(operation), family.id]] : [];
  });
}
