import { loadMap } from '../map/load.js';
import type { MapIndex } from '../map/model.js';
import { requireGit, type Workspace } from '../workspace/workspace.js';
import { UsageError } from '../support/errors.js';

/** The commit up to which the map's maintainer has reviewed the server. Plain JSON. */
export interface Baseline {
  /** The index. */
  file: string;
  commit: string;
  branch: string | null;
  date: string | null;
  /** Commits that HEAD has and the baseline lacks. */
  ahead: number;
  /** Commits that the baseline has and HEAD lacks. */
  behind: number;
}

const SHORT_COMMIT = 12;

/** Undefined when the index names none. */
export async function readBaseline(workspace: Workspace): Promise<Baseline | undefined> {
  const { index } = await loadMap(workspace);
  if (!index?.baseline) return undefined;
  const { branch = null, date = null } = index.baseline;
  return { file: index.file, branch, date, ...distanceFrom(workspace, index.baseline.commit) };
}

/** The index with its baseline at `revision`. All else in `text`, the index as it is on disk, stays as it was. */
export async function movedBaseline(
  workspace: Workspace,
  revision: string,
  today: Date,
): Promise<{ baseline: Baseline; text: string }> {
  const git = requireGit(workspace, 'baseline');
  const { index, folder } = await loadMap(workspace);
  if (!index) throw new UsageError(`the map has no index to hold a baseline`, `add README.md to ${folder || '.'}`);
  const distance = distanceFrom(workspace, revision);
  const branch = index.baseline?.branch ?? git.tryText(['symbolic-ref', '--quiet', '--short', 'HEAD']) ?? 'main';
  const date = today.toISOString().slice(0, 10);
  const commit = distance.commit.slice(0, Math.max(SHORT_COMMIT, index.baseline?.commit.length ?? 0));
  const text = Buffer.from(workspace.tree.bytes(index.file) ?? []).toString();
  return {
    baseline: { file: index.file, branch, date, ...distance },
    text: withMark(text, index, `${branch}@${commit} (${date})`),
  };
}

function distanceFrom(workspace: Workspace, revision: string): Pick<Baseline, 'commit' | 'ahead' | 'behind'> {
  const git = requireGit(workspace, 'baseline');
  const [commit, head] = [git.commit(revision), workspace.tree.commit ?? git.commit('HEAD')];
  // Without a common ancestor the counts would mean nothing; this names the cure.
  git.mergeBase(commit, head);
  const [behind = 0, ahead = 0] = git
    .text(['rev-list', '--left-right', '--count', `${commit}...${head}`])
    .split(/\s+/)
    .map(Number);
  return { commit, ahead, behind };
}

function withMark(text: string, { baseline }: MapIndex, mark: string): string {
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  const offset = (line: number, column: number): number =>
    lines.slice(0, line - 1).join('').length + column - 1 + (line === 1 && text.startsWith('\ufeff') ? 1 : 0);
  if (baseline) {
    const { line, column, endLine, endColumn } = baseline.span;
    return text.slice(0, offset(line, column)) + mark + text.slice(offset(endLine, endColumn));
  }
  const newline = /\r\n/.test(text) ? '\r\n' : '\n';
  const entry = `Maintenance baseline: ${mark}${newline}`;
  // A line that names no commit is replaced.
  const broken = lines.findIndex((line) => /^\W*Maintenance baseline\W*:/i.test(line));
  if (broken >= 0) return lines.with(broken, entry).join('');
  const title = lines.findIndex((line) => /^\ufeff?# .*[\r\n]/.test(line));
  if (title < 0) return `${text.trimEnd()}${newline}${newline}${entry}`;
  return lines.toSpliced(title + 1, 0, newline + entry + (lines[title + 1]?.trim() ? newline : '')).join('');
}
