import type { Span } from '../../support/position.js';
import type { Located } from '../model.js';
import { CODE, located, type Passage } from './passage.js';

/** `Keyword: value`. */
export interface HeaderField {
  /** In lower case and in the singular: `source`, `route`, `need`. */
  name: string;
  /** Up to the next field, or the end of the paragraph. */
  value: Passage;
  span: Span;
}

const KEYWORD =
  /(?<![\p{L}\p{N}*_-])[*_]{0,2}(sources?|routes?|needs|launch|tags|requires|timeout)[*_]{0,2}:[*_]{0,2}/giu;

/**
 * The fields of a paragraph. A formatter may have moved one to the middle of a line, so a capitalised keyword counts
 * anywhere. One in lower case could be prose, and counts only where a sentence starts, or after another field's
 * line or code.
 */
export function readFields(passage: Passage, names: readonly string[]): HeaderField[] {
  const starts: { name: string; start: number; end: number }[] = [];
  for (const { 0: whole, 1: word = '', index } of passage.prose.matchAll(KEYWORD)) {
    const name = word.toLowerCase().replace(/s$/, '');
    const before = passage.prose.slice(Math.max(0, index - 16), index);
    const opensSentence = /(?:^|(?<!\.\w)[.!?][*_]*\s)\s*$/.test(before);
    const last = starts.at(-1);
    const followsCode =
      last && before.trimEnd().endsWith(CODE) && !/[.!?]\s/.test(passage.prose.slice(last.end, index));
    const followsField = followsCode || (last && /\n[ \t]*$/.test(before));
    const counts = /^[A-Z]/.test(word) || opensSentence || followsField;
    if (counts && names.includes(name)) starts.push({ name, start: index, end: index + whole.length });
  }
  return starts.map(({ name, start, end }, index) => {
    const limit = starts[index + 1]?.start;
    const last = passage.prose.slice(0, limit).trimEnd().length;
    return { name, value: passage.slice(end, limit), span: passage.span(start, last) };
  });
}

/** The value without its remarks in brackets, and only up to the end of its sentence. Offsets are kept. */
export function firstSentence({ prose }: Passage): string {
  const bare = prose.replace(/\([^()]*\)/g, (remark) => ' '.repeat(remark.length));
  return bare.slice(0, /[.;!?](?:\s|$)|\s[—–-]\s|$/.exec(bare)?.index);
}

/** The names of a `Needs:` or `Tags:` list: `llm, git`, with or without backticks. Prose may follow. */
export function readNames(value: Passage): Located[] {
  const sentence = firstSentence(value);
  const items = [...value.codes, ...value.words(/[\p{L}\p{N}][\p{L}\p{N}_+:.-]*(?<![.:])/gu)]
    .filter(({ start }) => (sentence[start] ?? ' ') !== ' ')
    .sort((a, b) => a.start - b.start);
  const names: Located[] = [];
  for (const [index, item] of items.entries()) {
    const before = items[index - 1];
    const continues = !before || before.text === 'and' || sentence.slice(before.end, item.start).includes(',');
    const sameKind = (sentence[item.start] === CODE) === (sentence[before?.start ?? 0] === CODE);
    if (item.text === 'and') continue;
    if (!continues && (!sameKind || /^\p{Lu}/u.test(item.text))) break;
    if (!/^(none|nothing)$/i.test(item.text)) names.push(located(item));
  }
  return names;
}
