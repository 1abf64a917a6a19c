import { commitTree } from '../repo/git-trees.js';
import type { Git } from '../repo/git.js';
import { memoryTree } from '../repo/memory-tree.js';
import { UsageError, ifUnreadable } from '../support/errors.js';
import { requireGit, workspaceAt, type Workspace } from './workspace.js';

/** The version that a change is measured from. */
export interface Base {
  workspace: Workspace;
  /** Absent before the first commit, where the base is an empty tree. */
  commit?: string;
  /** How it was chosen, for people: `origin/main`, `HEAD`, `the maintenance baseline`. */
  label: string;
}

export interface BaseRequest {
  /** `--base`. */
  revision?: string;
  /** Reads the index's maintenance baseline. Called only when nothing else decides. */
  baseline?: () => Promise<string | undefined>;
}

/**
 * `--base REV` is the merge base of REV and HEAD (or `--rev`); `--staged` alone is HEAD; otherwise the maintenance
 * baseline, else the remote's default branch. Only an implicit base can be missing: a named one throws.
 */
export async function findBase(workspace: Workspace, { revision, baseline }: BaseRequest): Promise<Base | undefined> {
  if (revision !== undefined) {
    const git = requireGit(workspace, '--base');
    return baseAt(
      workspace,
      git,
      git.mergeBase(git.commit(revision), workspace.tree.commit ?? git.commit('HEAD')),
      revision,
    );
  }
  const { git } = workspace;
  if (!git) return undefined;
  const head = workspace.tree.commit ?? git.tryCommit('HEAD');
  if (workspace.tree.kind === 'index') {
    return head
      ? baseAt(workspace, git, head, 'HEAD')
      : { workspace: await workspaceAt(workspace, memoryTree({})), label: 'an empty repository' };
  }
  if (!head) return undefined;

  const marked = await baseline?.();
  const candidates = marked === undefined ? ['origin/HEAD', 'origin/main', 'origin/master'] : [marked];
  for (const candidate of candidates) {
    const tip = git.tryCommit(candidate);
    const commit = tip && git.tryText(['merge-base', tip, head]);
    if (commit) return baseAt(workspace, git, commit, marked === undefined ? candidate : 'the maintenance baseline');
  }
  return undefined;
}

/** For commands that mean nothing without a base. */
export async function requireBase(workspace: Workspace, request: BaseRequest): Promise<Base> {
  const base = await findBase(workspace, request);
  if (base) return base;
  const git = requireGit(workspace, 'comparing versions');
  // Naming the implicit base makes git say why it is of no use, such as a shallow clone.
  const implicit = (await request.baseline?.()) ?? (git.isShallow() ? 'origin/HEAD' : undefined);
  const named = implicit === undefined ? undefined : await findBase(workspace, { revision: implicit });
  if (named) return named;
  throw new UsageError(
    'there is no base to compare with: no maintenance baseline and no remote default branch',
    'pass --base REV or --staged',
  );
}

export async function baseAt(workspace: Workspace, git: Git, commit: string, label: string): Promise<Base> {
  const tree = commitTree(git, commit);
  // The change under review may be the one that mends a broken config.
  const before = await workspaceAt(workspace, tree).catch(ifUnreadable({ ...workspace, tree }));
  return { workspace: before, commit, label };
}
