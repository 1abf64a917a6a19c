// Verdicts that a person or an agent reached with a browser of their own. We only record them.
import { loadMap } from '../map/load.js';
import { changedFiles } from '../repo/changes.js';
import { commitTree } from '../repo/git-trees.js';
import { resultsFolder } from '../runtime/create.js';
import { secretsRedactor } from '../runtime/redact.js';
import { unique } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { writeInRepository } from '../support/files.js';
import { nearest } from '../support/suggest.js';
import { requireGit, type Workspace } from '../workspace/workspace.js';
import { readStoredStanding } from './recover.js';
import { isBad, RESULTS_VERSION, summarise, type RecipeResult, type RunResult, type Status } from './results.js';
import { evidenceFolder, newRunId } from './run-id.js';
import { storeRun } from './store.js';
import { loadSubjects, type Subject } from './subjects.js';

export interface OutsideVerdict {
  /** IDs, `family/ID` where two families use one ID, or whole families. */
  names: readonly string[];
  status: Status;
  note?: string;
  evidence?: readonly { name: string; content: Uint8Array }[];
  /** What was tried. Default: the files on disk. */
  commit?: string;
}

/** Stores a verdict as a run of its own, with a copy of its evidence. */
export async function addVerdict(workspace: Workspace, verdict: OutsideVerdict): Promise<RunResult> {
  const { root, config } = workspace;
  const { names, status, evidence = [] } = verdict;
  const subjects = await subjectsNamed(workspace, names);
  const { commit, uncommitted } = versionTried(workspace, verdict.commit);
  // Stored results that cannot be read should stop this before anything is written.
  readStoredStanding(root);
  resultsFolder(root);

  const start = new Date();
  const id = newRunId(start);
  const files = evidence.map(({ name, content }, index) => {
    const isRepeated = evidence.findIndex((other) => other.name === name) < index;
    const file = `${evidenceFolder(id)}/evidence/${isRepeated ? `${index + 1}-` : ''}${name}`;
    writeInRepository(root, file, content);
    return file;
  });
  const note = verdict.note && secretsRedactor(config, process.env).text(verdict.note);
  const results = subjects.map(({ family, ids, title, file, line, fingerprint }): RecipeResult => ({
    ...{ family, ids, title, file, line, fingerprint, status, verdict: null },
    reason: note ?? 'recorded with `results add`',
    outside: { note, uncommitted },
    ...{ durationMs: 0, routes: [], evidence: files },
  }));
  const run: RunResult = {
    ...{ version: RESULTS_VERSION, ok: !isBad(status), id, startedAt: start.toISOString(), durationMs: 0 },
    ...{ commit, dirty: Object.keys(uncommitted).length > 0, summary: summarise(results), errors: [], results },
  };
  await storeRun(workspace, run);
  return run;
}

async function subjectsNamed(workspace: Workspace, names: readonly string[]): Promise<Subject[]> {
  const all = (await loadSubjects(workspace)).filter(({ kind }) => kind !== 'preconditions');
  const { families } = await loadMap(workspace);
  return unique(
    names.flatMap((name) => {
      const labelled = all.filter(({ family, ids }) => ids.some((id) => id === name || `${family}/${id}` === name));
      const holders = unique(labelled.map(({ family }) => family));
      if (holders.length > 1)
        throw new UsageError(`${name} is an ID of ${holders.join(' and of ')}`, `write ${holders[0]}/${name}`);
      const found = labelled.length > 0 ? labelled : all.filter(({ family }) => family === name);
      if (found.length > 0) return found;
      const meant = nearest(name, [...all.flatMap(({ ids }) => ids), ...families.map(({ id }) => id)]);
      throw new UsageError(
        `the map has no ID or family ${name}`,
        meant ? `did you mean ${meant}?` : '`featuremap ids` lists the IDs',
      );
    }),
  );
}

/** With the files that differ from the commit, so that committing them does not outdate the verdict. */
function versionTried(
  workspace: Workspace,
  revision: string | undefined,
): { commit: string | null; uncommitted: Record<string, string | null> } {
  if (revision !== undefined) return { commit: requireGit(workspace, '--commit').commit(revision), uncommitted: {} };
  const { git, tree } = workspace;
  const commit = git?.tryCommit('HEAD');
  if (!git || commit === undefined) return { commit: null, uncommitted: {} };
  const changed = changedFiles(commitTree(git, commit), tree);
  return { commit, uncommitted: Object.fromEntries(changed.map(({ path }) => [path, tree.hash(path) ?? null])) };
}
