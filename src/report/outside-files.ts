import { count, listOf } from '../support/text.js';

const SHOWN = 3;

/** For a headline, about the changed files that nothing ties to a family. */
export function cannotTell(unplaced: readonly string[]): string {
  return `cannot tell which families ${listOf(unplaced)} ${unplaced.length === 1 ? 'affects' : 'affect'}`;
}

/** A note on changed files that select nothing, in case the server needs one of them after all. */
export function outsideFilesNote(paths: readonly string[]): string | undefined {
  if (paths.length === 0) return undefined;
  const rest = paths.length > SHOWN ? ` and ${count(paths.length - SHOWN, 'other file')}` : '';
  return `note: nothing links ${paths.slice(0, SHOWN).join(', ')}${rest} to the server; list what it needs under impact.global`;
}
