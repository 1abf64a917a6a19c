import { loadMap } from '../map/load.js';
import { commitTree } from '../repo/git-trees.js';
import { nameOf } from '../repo/paths.js';
import { unique } from '../support/collections.js';
import { perWorkspace } from '../workspace/derive.js';
import type { Workspace } from '../workspace/workspace.js';

/**
 * The repository as the map's writers saw it: at the map's last commit, and at its first. What a family's words named
 * then, they were meant to name. For a map that has no commit it is the last commit of the repository.
 */
export const versionsDescribed = perWorkspace(async (workspace): Promise<Workspace[]> => {
  const { git, tree } = workspace;
  const tip = git?.tryCommit(tree.commit ?? 'HEAD');
  if (!git || tip === undefined) return [];
  const { folder } = await loadMap(workspace);
  const log = git.tryText(['rev-list', tip, '--', folder || '.']);
  const commits = log ? log.split('\n') : [tip];
  return unique([commits[0], commits.at(-1)])
    .filter((commit): commit is string => commit !== undefined && commit !== tree.commit)
    .map((commit) => ({ ...workspace, tree: commitTree(git, commit) }));
});

/** Where a file of an earlier version is now: a new file with its content, or else git's rename. */
export function successorOf(file: string, earlier: Workspace, { git, tree }: Workspace): string | undefined {
  const added = tree.list().filter((path) => !earlier.tree.has(path));
  const hash = earlier.tree.hash(file);
  const copy =
    added.find((path) => nameOf(path) === nameOf(file) && tree.hash(path) === hash) ??
    added.find((path) => tree.hash(path) === hash);
  if (copy !== undefined || !git || earlier.tree.commit === undefined) return copy;
  // The index stands in for the work tree, whose comparison would run the repository's filters.
  const versions = tree.commit
    ? ['diff-tree', '-r', earlier.tree.commit, tree.commit]
    : ['diff-index', '--cached', earlier.tree.commit];
  const records =
    git.tryText([...versions, '-z', '--name-status', '--find-renames', '--diff-filter=R', '--relative'])?.split('\0') ??
    [];
  const renamed = records.find((_, index) => index % 3 === 2 && records[index - 1] === file);
  return renamed !== undefined && tree.has(renamed) ? renamed : undefined;
}
