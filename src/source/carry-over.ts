import type { FileEdit } from '../repo/recording-tree.js';
import { fingerprint } from '../support/hash.js';
import type { Workspace } from '../workspace/workspace.js';
import type { FileUse, TracedExtraction } from './extract.js';
import { languageOfEntry } from './frameworks/index.js';
import { vocabularyOf } from './frameworks/vocabulary.js';
import { Summaries, withParsers } from './modules/summaries.js';
import { importText, routingText } from './routing-text.js';
import { compareOpened, movePlaces, type MovedLines } from './syntax/moved-lines.js';
import { registrationTest } from './syntax/registrations.js';

/**
 * The extraction after some edits, without running start-up again. Most edits are to functions that start-up never
 * looks into, and only move lines. Undefined for any other.
 */
export function carryOver(
  workspace: Workspace,
  earlier: TracedExtraction,
  edits: readonly FileEdit[],
): Promise<TracedExtraction | undefined> {
  const summaries = new Summaries(workspace.tree, workspace.cache);
  const language = languageOfEntry(earlier.extraction.entry);
  const looksLikeRouting = routingText(workspace, language);
  const scanned = importText(workspace, language);
  const mayRegister = registrationTest(vocabularyOf(language));
  return withParsers(() => {
    const uses = new Map<string, FileUse>(earlier.uses);
    const moved = new Map<string, MovedLines>();
    for (const { path, earlierHash } of edits) {
      const use = uses.get(path);
      if (!use || (use.isRouting !== undefined && use.isRouting !== looksLikeRouting.matches(path))) return undefined;
      if (use.imports !== undefined && use.imports !== fingerprint(JSON.stringify(scanned.of(path)))) return undefined;
      if (!use.opened) continue;
      const before = summaries.remembered(path, earlierHash);
      const after = before && summaries.packed(path);
      const comparison = after && compareOpened(before, after, use.opened);
      if (!comparison) return undefined;
      if (after.some(({ text }, index) => !comparison.opened.includes(index) && mayRegister(text))) return undefined;
      moved.set(path, comparison.lines);
      uses.set(path, { ...use, opened: comparison.opened });
    }
    const extraction = movePlaces(earlier.extraction, moved);
    return extraction && { extraction, uses: [...uses] };
  });
}
