import type { Passage } from './passage.js';

/** The words on either side of something that a family cites. */
export interface Context {
  before: string;
  after: string;
}

const REACH = 300;
const GONE = String.raw`(?:removed|retired|deleted|dropped|gone|renamed|replaced|absent|missing)`;
const OTHER_SERVER = String.raw`(?:upstream|fixture|mock(?:ed)?|stub(?:bed)?|fake)`;
const NOUN = String.raw`(?:route|endpoint|page|path|url|address|alias|file|folder|script|target|test id)s?`;
/** Marks of code and emphasis, and the further items of a list that the words are about as well. */
const OPENING = String.raw`(?:\x60[^\x60]{1,80}\x60,? (?:and |or )?){0,6}[\s\x60*"']*$`;
const CLOSING = String.raw`^[^\s\x60]*[\x60*"']*(?:,? (?:and |or )?\x60[^\x60]{1,80}\x60){0,6}\s*`;

const BEFORE = new RegExp(
  String.raw`\b(?:${GONE}|old|former(?:ly)?|previously|(?:renamed|moved) from|used to be|instead of|no|not|never|without(?: an?)?|no longer \w+(?: an?)?|` +
    String.raw`${OTHER_SERVER}(?:'s| \w+(?:'s)?){0,3}?(?: (?:answers|serves|receives|gets|sees|records|handles|exposes|at|on|for))?)` +
    String.raw`(?: ${NOUN})?:? ${OPENING}`,
  'i',
);
const AFTER = new RegExp(
  CLOSING +
    String.raw`(?:${NOUN} )?(?:[(:—,-]\s*(?:now )?${GONE}|(?:, which )?(?:is|are|was|were|ha(?:s|ve) been|must be|should be|stays) (?:now )?(?:${GONE}|${OTHER_SERVER}|an? ${OTHER_SERVER}|not (?:a ${NOUN}|served|implemented|mounted|exposed|there|present))|` +
    String.raw`(?:is |are )?no longer (?:exists?|served|works?|answers?|available|there|used)|(?:does|do|must|should)(?: not|n't) (?:yet )?exist|` +
    String.raw`\(?(?:on|at|from|of|against|to|is served by) (?:the|a|an) (?:\w+ )?${OTHER_SERVER}|\(${OTHER_SERVER}\b)`,
  'i',
);
/** A status of "not found" as the one outcome, and not as what an unknown id gets. */
const NOT_FOUND = /^(?![^]*\b2\d\d\b)[^]*\b(?:40[45]|410|not[- ]found)\b(?!\W*(?:if|when|unless)\b)/i;
const HEDGE = new RegExp(
  String.raw`\b(?:40[45]|410|no longer|there is no|does not exist|not (?:a route|served|implemented|mounted|exposed)|removed|retired|${OTHER_SERVER})\b`,
  'i',
);

/**
 * `plain` where the text says, in English, that the thing is absent or another server's. `loose` where its sentence
 * has such words about something else.
 */
export function disclaimerIn(context: Context): 'plain' | 'loose' | undefined {
  const sentence = `${context.before} ${context.after}`;
  if (isSaidToBeAbsent(context) || NOT_FOUND.test(sentence)) return 'plain';
  return HEDGE.test(sentence) ? 'loose' : undefined;
}

export function isSaidToBeAbsent({ before, after }: Context): boolean {
  return BEFORE.test(before) || AFTER.test(after);
}

/** The line of code, or the sentence together with a next one that gives the status. */
export function contextOf({ text, prose }: Passage, start: number, end: number, isCode: boolean): Context {
  const boundary = isCode ? /\n/ : /[.;](?=\s)(?!\s+(?:Status|Expect|It answers|It returns|HTTP))/;
  const searched = isCode ? text : prose;
  const before =
    searched
      .slice(Math.max(0, start - REACH), start)
      .split(boundary)
      .at(-1) ?? '';
  const after = searched.slice(end, end + REACH).split(boundary)[0] ?? '';
  const unwrapped = (from: number, to: number): string => text.slice(from, to).replace(/\s+/g, ' ');
  return { before: unwrapped(start - before.length, start), after: unwrapped(end, end + after.length) };
}
