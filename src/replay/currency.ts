import { commitTree } from '../repo/git-trees.js';
import { memoryTree } from '../repo/memory-tree.js';
import { overlayTree } from '../repo/overlay-tree.js';
import { getOrCreate, unique } from '../support/collections.js';
import { ifUnreadable } from '../support/errors.js';
import { listOf } from '../support/text.js';
import { workspaceAt, type Workspace } from '../workspace/workspace.js';
import type { Affected } from '../impact/affected.js';
import type { StandingResult } from './results.js';

/** What has happened to a family since a verdict from outside. No replay will renew that, so it must not stay green. */
export interface Currency {
  /** The changed files that affect the family. */
  outdatedBy?: string[];
  /** Why we cannot tell. */
  doubt?: string;
}

/** Returns a function that judges such verdicts. Those of one version share the work. */
export function currencyJudge(workspace: Workspace): (result: StandingResult) => Promise<Currency> {
  const changes = new Map<string, Promise<Affected | undefined>>();
  return async (result) => {
    const version = JSON.stringify([result.commit, result.outside?.uncommitted]);
    const affected = await getOrCreate(changes, version, () =>
      changeSince(workspace, result).catch(ifUnreadable(undefined)),
    );
    if (!affected) return { doubt: 'the files that it was reached with are not in this repository' };
    const reasons = affected.families.find(({ id }) => id === result.family)?.reasons;
    if (reasons) return { outdatedBy: unique(reasons.map(({ file }) => file)) };
    return affected.unplaced.length > 0 ? { doubt: `nothing ties ${listOf(affected.unplaced)} to a family` } : {};
  };
}

async function changeSince(workspace: Workspace, { commit, outside }: StandingResult): Promise<Affected | undefined> {
  const { git, tree } = workspace;
  const id = commit === null ? undefined : git?.tryCommit(commit);
  if (!git || id === undefined) return undefined;
  const committed = commitTree(git, id);
  // Of an uncommitted file only the hash is kept. If it has gone back to the commit's, anything else stands in for it.
  const uncommitted = Object.entries(outside?.uncommitted ?? {});
  const same = uncommitted.flatMap(([path, hash]) => ((tree.hash(path) ?? null) === hash ? path : []));
  const reverted = uncommitted.flatMap(([path]) => (tree.hash(path) === committed.hash(path) ? path : []));
  const standIns = memoryTree(Object.fromEntries(reverted.flatMap((path) => (tree.has(path) ? [] : [[path, '?']]))));
  const tried = overlayTree(overlayTree(committed, tree, new Set(same)), standIns, new Set(reverted));
  const { findAffected } = await import('../impact/affected.js');
  return findAffected(workspace, { workspace: await workspaceAt(workspace, tried) });
}
