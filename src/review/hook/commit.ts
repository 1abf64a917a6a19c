import { resolve } from 'node:path';
import { check, type CheckOptions, type CheckResult } from '../../check/check.js';
import { findMapBase } from '../../map/base.js';
import { UsageError, badInput } from '../../support/errors.js';
import { workingFolder } from '../../support/files.js';
import type { Base } from '../../workspace/base.js';
import { CONFIG_NAMES, findProject } from '../../workspace/project-root.js';
import { openWorkspace, type Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';

/** `unreadable`: the map, server or config cannot be read, and this commit is not what broke it. */
export type CommitCheck = { workspace: Workspace; base?: Base; result: CheckResult } | { unreadable: UsageError };

/**
 * `check --staged --new`, for a hook. One hook serves every branch, also those from before the map, and nothing that
 * HEAD already had may block a commit.
 */
export async function checkCommit(options: WorkspaceOptions, rules: CheckOptions['rules']): Promise<CommitCheck> {
  const workspace = await openWorkspace({ ...options, staged: true }).catch(badInput);
  if (workspace instanceof UsageError) {
    if (leavesConfigAlone(options)) return { unreadable: workspace };
    throw workspace;
  }
  const base = await findMapBase(workspace);
  const result = await check(workspace, { base, onlyNew: true, rules }).catch(badInput);
  if (!(result instanceof UsageError)) return { workspace, base, result };
  // A base that has no config is read with the staged one, which then stands accused alone.
  const sameConfig = base?.workspace.tree.has(workspace.configFile) || !workspace.tree.has(workspace.configFile);
  const before = base && sameConfig ? await check(base.workspace, { rules }).catch(badInput) : undefined;
  if (before instanceof UsageError && before.identity === result.identity) return { unreadable: result };
  throw result;
}

function leavesConfigAlone({ cwd = '.', config }: WorkspaceOptions): boolean {
  const git = findProject(workingFolder(cwd), config);
  if (!git || git.bare) return false;
  const files = config === undefined ? CONFIG_NAMES : [resolve(cwd, config)];
  return git.tryText(['diff', '--cached', '--quiet', '--no-ext-diff', '--no-textconv', '--', ...files]) !== undefined;
}
