import { requireFilesOnDisk, type Workspace } from '../workspace/workspace.js';
import { withTexts } from '../repo/with-texts.js';
import type { Tree } from '../repo/tree.js';
import { compareText, getOrCreate } from '../support/collections.js';
import { writeInRepository } from '../support/files.js';
import { uninterrupted } from '../support/signals.js';
import { check, type CheckOptions, type CheckResult } from './check.js';
import { followMoves } from './moves.js';
import { applyEdits, conflict, savedText } from '../lint/edits.js';
import type { Edit, Finding } from '../lint/rule.js';

/** One fix can call for another: a route that gains an owner may need a `Source:` entry too. */
const MAX_PASSES = 10;

export interface FileFix {
  file: string;
  before: string;
  after: string;
}

export interface FixResult {
  files: FileFix[];
  fixed: Finding[];
  /** The files as they then are, mended or unchanged after a dry run, and their check. */
  tree: Tree;
  result: CheckResult;
}

/** Mends the findings that have one right answer. All passes run in memory, and then each file is written once. */
export async function fix(workspace: Workspace, options: CheckOptions & { dryRun?: boolean } = {}): Promise<FixResult> {
  if (!options.dryRun) requireFilesOnDisk(workspace, 'check --fix');
  const mended = new Map<string, string>();
  const fixed: Finding[] = [];
  const original = await check(workspace, options);
  let [tree, result] = [workspace.tree, original];
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    // A renamed route keeps its claim, so that comes before the fixes that would give it a new one.
    const moves = pass === 0 ? await followMoves(workspace, result.findings, options.base?.workspace) : [];
    const { edits, findings } = compatibleFixes(moves.length > 0 ? moves : result.findings);
    if (findings.length === 0) break;
    fixed.push(...findings);
    for (const [file, list] of edits) {
      mended.set(file, applyEdits(mended.get(file) ?? savedText(workspace.tree, file), list));
    }
    tree = withTexts(workspace.tree, new Map(mended), workspace.git);
    result = await check({ ...workspace, tree }, options);
  }

  const files = [...mended]
    .map(([file, after]) => ({ file, before: savedText(workspace.tree, file), after }))
    .filter(({ before, after }) => before !== after)
    .sort((a, b) => compareText(a.file, b.file));
  if (options.dryRun) return { files, fixed, tree: workspace.tree, result: original };
  await uninterrupted(() => {
    for (const { file, after } of files) writeInRepository(workspace.root, file, after);
  });
  return { files, fixed, tree, result };
}

/** A fix is applied whole, or left for the next pass. */
function compatibleFixes(all: readonly Finding[]): { edits: Map<string, Edit[]>; findings: Finding[] } {
  const edits = new Map<string, Edit[]>();
  const findings = all.filter(({ fix = [] }) => {
    if (fix.length === 0 || fix.some((edit) => edits.get(edit.file)?.some((other) => conflict(edit, other))))
      return false;
    for (const edit of fix) getOrCreate(edits, edit.file, () => []).push(edit);
    return true;
  });
  return { edits, findings };
}
