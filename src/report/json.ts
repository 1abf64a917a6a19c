import type { ContractChange } from '../contract/compare/change.js';
import type { Parity } from '../contract/parity/judge.js';
import type { Affected } from '../impact/affected.js';
import type { Baseline } from '../impact/baseline.js';
import type { Owners } from '../impact/owners.js';
import type { InitResult } from '../init/init.js';
import type { IdEntry } from '../map/ids.js';
import type { Comparison, RouteChange } from '../project/compare.js';
import type { HookChange } from '../review/hook/install.js';
import type { Unresolved } from '../routes/table.js';

// The JSON that commands print. Each key is named here, so that renaming a field inside cannot change the format.

function pick<T, Key extends keyof T>(value: T, ...keys: Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.map((key) => [key, value[key]])) as Pick<T, Key>;
}

export function unresolvedJson(entries: readonly Unresolved[]): object[] {
  return entries.map((entry) => pick(entry, 'file', 'line', 'message'));
}

export function affectedJson(affected: Affected): object {
  return {
    families: affected.families.map((family) => ({
      ...pick(family, 'id', 'title', 'kind'),
      reasons: family.reasons.map((reason) => pick(reason, 'kind', 'chain', 'file', 'line', 'note', 'help')),
    })),
    uncertain: affected.uncertain.map((family) => ({
      ...pick(family, 'id', 'title'),
      causes: family.causes.map((cause) => pick(cause, 'kind', 'name', 'file', 'line', 'config')),
    })),
    cleared: affected.cleared.map((family) => pick(family, 'id')),
    footprints: affected.footprints && {
      ...pick(affected.footprints, 'used', 'note'),
      outdated: affected.footprints.outdated.map((family) => pick(family, 'id', 'reason')),
    },
    ...pick(affected, 'unaccounted', 'outside', 'unplaced', 'uncovered', 'certain', 'total', 'changedFiles'),
  };
}

export function ownersJson({ files, unowned }: Owners): object {
  return {
    files: files.map((file) => ({
      ...pick(file, 'path', 'families', 'global'),
      owners: file.owners.map((owner) => pick(owner, 'family', 'by', 'detail')),
    })),
    unowned,
  };
}

export function baselineJson(baseline: Baseline): object {
  return pick(baseline, 'file', 'commit', 'branch', 'date', 'ahead', 'behind');
}

export function idJson(entry: IdEntry): object {
  return pick(entry, 'id', 'family', 'file', 'line', 'description', 'status');
}

export function initJson(result: InitResult): object {
  return {
    ...pick(result, 'entry', 'map', 'routes', 'written', 'kept', 'notes'),
    families: result.families.map((family) => pick(family, 'id', 'file', 'routes')),
  };
}

export function hookJson(change: HookChange): object {
  return pick(change, 'hook', 'file', 'changed', 'shared');
}

export function contractChangeJson(change: ContractChange): object {
  return pick(change, 'route', 'routes', 'breaks', 'kind', 'breaking', 'place', 'message');
}

export function comparisonJson(comparison: Comparison): object {
  const { added, removed, deprecated, renamed, guards, changes, unresolved, notes } = comparison;
  const routeChangeJson = (change: RouteChange): object => pick(change, 'route', 'owner', 'file', 'line');
  return {
    added: added.map(routeChangeJson),
    removed: removed.map(routeChangeJson),
    deprecated: deprecated.map(routeChangeJson),
    renamed: renamed.map((change) => pick(change, 'from', 'route', 'owner', 'file', 'line')),
    guards: guards.map((change) => pick(change, 'route', 'removed', 'added')),
    changes: changes.map((change) => ({ ...contractChangeJson(change), ...pick(change, 'owner', 'owners') })),
    unresolved: unresolvedJson(unresolved),
    notes,
  };
}

export function parityJson(parity: Parity): object {
  return {
    ...pick(parity, 'shared', 'missing', 'extra', 'ours', 'unlistedExtra'),
    gaps: parity.gaps.map((gap) => pick(gap, 'route', 'routes', 'kind', 'place', 'message', 'allowed')),
    notes: parity.notes.map((note) => pick(note, 'route', 'message')),
    dispositions: pick(parity.dispositions, 'required', 'later', 'unwanted', 'unlisted'),
    stale: parity.stale.map((entry) => pick(entry, 'section', 'route', 'gap')),
    pin: parity.pin && pick(parity.pin, 'expected', 'actual'),
    summary: pick(parity.summary, 'needed', 'ready', 'identical'),
  };
}
