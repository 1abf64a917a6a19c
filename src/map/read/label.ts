import type { Recipe } from '../model.js';
import { LOOKS_LIKE_ID } from '../names.js';
import { located, type Inline, type Passage } from './passage.js';

export interface Label extends Pick<Recipe, 'title' | 'ids' | 'span' | 'knownBug' | 'blocked'> {
  closed: boolean;
  /** The offset in the paragraph where the prose starts. */
  end: number;
}

const BLOCKED = /,\s*blocked(?:\s*[:(]|\s*\.?\s*$|(?=,\s*known\s))/i;
const KNOWN_BUG = /,\s*known\s+bugs?(?=\s*(?:[.,:(#]|$))(?:[\s:(]*#(\d+))?/i;
/** After that marker: `, severity high`, or one of the usual words in brackets. */
const SEVERITY = /\bseverity:?\s+([\w-]+)|[(,]\s*(critical|high|medium|low|major|minor|P\d)\s*(?:[).,]|$)/i;

/** Reads the bold label that opens a bullet: **Title (`ID`, `ID`), marker.** */
export function readLabel(opening: Passage, own: ReadonlySet<string>): Label | undefined {
  const delimiter = /^(\*\*|__)(?=\S)/.exec(opening.prose)?.[0];
  if (delimiter === undefined) return undefined;
  const closing = opening.prose.indexOf(delimiter, 2);
  const closed = closing >= 0;
  const last = closed ? closing : opening.prose.search(/\.\s|\n|$/);
  const label = opening.slice(2, last);
  const end = closed ? last + 2 : last;

  // A marker follows the IDs, so a title may hold the same words.
  const candidates = idsIn(label, own);
  const from = candidates[0]?.end ?? 0;
  const tail = label.slice(from);
  const [blocked, knownBug] = [BLOCKED.exec(tail.prose), KNOWN_BUG.exec(tail.prose)];
  const marker = from + Math.min(blocked?.index ?? tail.text.length, knownBug?.index ?? tail.text.length);
  const ids = candidates.filter(({ start }) => start < marker);
  const result = { title: titleOf(label, ids, marker), ids: ids.map(located), span: opening.span(0, end), closed, end };
  if (blocked) {
    const rest = tail.slice(blocked.index + blocked[0].length).plain;
    const reason = rest.replace(blocked[0].endsWith('(') ? /\)\.?$/ : /\.$/, '');
    return { ...result, blocked: reason === '' || reason.startsWith(',') ? {} : { reason } };
  }
  if (!knownBug) return result;
  const [, named, bare] = SEVERITY.exec(tail.prose.slice(knownBug.index)) ?? [];
  const [issue, severity] = [knownBug[1], named ?? bare];
  return { ...result, knownBug: { ...(issue && { issue }), ...(severity && { severity }) } };
}

/** Whether the text after a label opens with what would be a marker inside it. */
export function opensWithMarker({ prose }: Passage): boolean {
  const sentence = prose.replace(/\.\s.*/s, '');
  return [BLOCKED, KNOWN_BUG].some((marker) => sentence.search(marker) === 0);
}

/** The numbered IDs of a passage, with or without backticks, and those of any form that are the family's `own`. */
export function idsIn(passage: Passage, own: ReadonlySet<string>): Inline[] {
  const isNumbered = (text: string): boolean => LOOKS_LIKE_ID.test(text) && /^.\d\d|^[A-Z]\d\.[a-z]/.test(text);
  const quoted = passage.codes.filter(({ text }) => isNumbered(text) || own.has(text));
  return [...quoted, ...passage.words(/\b[A-Z]\d{2,}\.[a-z0-9][\w-]*/g)].sort((a, b) => a.start - b.start);
}

function titleOf(label: Passage, ids: readonly Inline[], end: number): string {
  const starts = [0, ...ids.map((id) => id.end)];
  return starts
    .map((start, index) => label.text.slice(start, ids[index]?.start ?? end))
    .join('')
    .replace(/\s+/g, ' ')
    .replace(/ ?\((?:[ ,;/]|and)*\)/g, '')
    .replace(/^[ :]+|[ .:]{1,4}$/g, '');
}
