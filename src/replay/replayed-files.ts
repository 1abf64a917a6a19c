// Which content of the repository's files a run was made with.
import { changedFiles } from '../repo/changes.js';
import { commitTree } from '../repo/git-trees.js';
import { isRecord } from '../support/collections.js';
import { parseJson } from '../support/json.js';
import type { Workspace } from '../workspace/workspace.js';
import { readIfThere, type RunResult } from './results.js';
import { resultFile } from './run-id.js';

export type RunState = Pick<RunResult, 'commit' | 'dirty' | 'uncommitted'>;

export function uncommittedFiles({ git, tree }: Workspace, commit: string | null): RunResult['uncommitted'] {
  if (!git || commit === null) return undefined;
  return Object.fromEntries(
    changedFiles(commitTree(git, commit), tree).map(({ path }) => [path, tree.hash(path) ?? null]),
  );
}

/** Whether a run had these files as they are now. Undefined where that cannot be told. */
export function ranWithSame({ git, tree }: Workspace, run: RunState, files: readonly string[]): boolean | undefined {
  const commit = typeof run.commit === 'string' ? git?.tryCommit(run.commit) : undefined;
  const uncommitted = isRecord(run.uncommitted) ? new Map(Object.entries(run.uncommitted)) : undefined;
  if (!git || commit === undefined || (run.dirty && !uncommitted)) return undefined;
  const committed = commitTree(git, commit);
  const then = (file: string): unknown => (uncommitted?.has(file) ? uncommitted.get(file) : committed.hash(file));
  return files.every((file) => (then(file) ?? undefined) === tree.hash(file));
}

export function readRunState(root: string, runId: string): RunState | undefined {
  const run = parseJson(readIfThere(root, resultFile(runId)) ?? '');
  return isRecord(run) ? (run as RunState) : undefined;
}
