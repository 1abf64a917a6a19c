import type { Citation } from '../../citation.js';
import { asCall, isOnePath, trimPath } from '../mentions.js';
import { METHOD_LIST } from '../route-lists.js';
import { captures, cite, type Details, type Setting, type Snippet } from './snippet.js';

const PATH = String.raw`/(?:#!?/)?(?:<[^>]{1,40}>|[^\s\x60'"|;<>]){0,300}`;
const LOOPBACK = String.raw`(?:https?://)?(?:[\w-]+\.)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::[^\s/\x60'"]{1,40})?`;
const VARIABLE = String.raw`(?:\$\{?\w+\}?"?|<[\w -]+>|\w+\s*\+\s*['"\x60])`;
/** A bare `open(` is a file's. */
const OPENS = String.raw`\b(?:goto|visit|open|navigate(?:To)?|nav|waitForURL|toHaveURL|wait_for_url)(?:(?<!(?<![.\w])open)\(\s*|\s+)f?['"\x60]?`;
const OPENS_ANYTHING = new RegExp(OPENS);
const OPENED = new RegExp(String.raw`${OPENS}(?:${VARIABLE}|\*\*)?(${PATH})`, 'dg');
const OPENED_HOME = new RegExp(
  String.raw`${OPENS}(${LOOPBACK}|\$\{?\w*(?:URL|BASE)\w*\}?)(?=["'\x60]?(?:[\s)]|$))`,
  'dg',
);
const OPENED_ON_LOOPBACK = new RegExp(`${OPENS}${LOOPBACK}(${PATH})`, 'dg');
const ON_LOOPBACK = new RegExp(String.raw`${LOOPBACK}(${PATH})`, 'dg');
const ANY_PATH = new RegExp(String.raw`(?:^\s*|\s|href=['"]|\$\{?\w*(?:URL|BASE|ORIGIN)\w*\}?)(${PATH})`, 'dgi');
const WHOLE_PATH = new RegExp(String.raw`^\s*${PATH}\s*$`);
/** A request is a mention of a route, and not a visit. */
const IN_REQUEST = new RegExp(String.raw`\bcurl\s(?:\\\n|[^\n|;])*$|(?:${METHOD_LIST})\W*\s\S*$`);
const SENDS_THERE =
  /\b(?:opens?|visits?|go(?:es)? to|navigates? to|browse to|loads?|lands? on|redirects? to|page(?: at| is)?)[\s*]*$/i;

const ID = String.raw`(?:<[^>]{1,40}>|\$\{[^}]*\}|[^\s'"\x60\]\\),>])+`;
const TEST_ID = new RegExp(
  String.raw`(?:ByTestId|_by_test_id)\(\s*f?['"\x60](${ID})|\b(?:data-(?:test(?:-?id)?|cy|qa)|test-?id)\s*\^?=\s*\\?['"]?(${ID})|(?:\bfind\s+|--)test-?id\s+['"]?(${ID})`,
  'dgi',
);
const CALLED_TEST_ID = /\b(?:data-)?test[ -]?ids?\W{0,3}(?:(?:is|are) )?(?:`[^`]+`,? (?:and |or )?)*$/i;

/** The addresses that a snippet opens or names. A scripted family names its server's all the time, so it must open one. */
export function addressesIn(snippet: Snippet, isCode: boolean, { scripted, isWayIn }: Setting): Citation[] {
  const { text, lead } = snippet;
  const mayNameOne = !scripted && text.includes('/');
  if (!mayNameOne && !OPENS_ANYTHING.test(text)) return [];
  const isDestination = WHOLE_PATH.test(text) && (isWayIn || SENDS_THERE.test(lead));
  const found = new Map<number, Citation>();
  const add = (pattern: RegExp, detailsOf: (before: string) => Details): void => {
    for (const { text: written, start, before } of captures(text, pattern)) {
      const path = trimPath(written.replace(/^\/#!?(?=\/)/, '')).replace(/(?<=\([^)]*)\)$/, '');
      const isRequest = IN_REQUEST.test(text.slice(Math.max(0, start - 300), start));
      if (found.has(start) || isRequest || !isOnePath(path) || /[\\^+]|\{.*\|/.test(path)) continue;
      found.set(start, { ...cite(snippet, 'address', start, written, detailsOf(before)), text: asCall(path) });
    }
  };
  add(scripted ? OPENED_ON_LOOPBACK : ON_LOOPBACK, (before) => ({
    firm: true,
    port: /:([^/]*)$/.exec(before)?.[1] ?? '',
  }));
  add(OPENED, () => ({ firm: true }));
  if (isCode && !scripted) add(ANY_PATH, () => ({ firm: isDestination }));
  const homes = captures(text, OPENED_HOME).filter((origin) => !origin.text.includes('/', 'https://'.length));
  const opensHome = homes.map((origin) => ({
    ...cite(snippet, 'address', origin.start, origin.text, { firm: true }),
    text: '/',
  }));
  return [...found.values(), ...opensHome];
}

/** Whether the text may call one of its code spans a test id. */
export function speaksOfTestIds(text: string): boolean {
  return /test[\s-]*id/i.test(text);
}

export function testIdsIn(snippet: Snippet): Citation[] {
  const { text, lead } = snippet;
  const called = captures(text, TEST_ID).map((id) => ({ ...id, firm: true }));
  // A word with hyphens, or after `#`, may be a test id or an element's.
  const alone = captures(
    text,
    CALLED_TEST_ID.test(lead)
      ? /^\s*([\w<][^\s=]*)\s*$/dg
      : /^\s*(?:#([A-Za-z][\w-]+)|([a-z][a-z\d]*(?:[-_][a-z\d]+)+))\s*$/dg,
  );
  const ids =
    called.length > 0
      ? called
      : alone.map((id) => ({ ...id, firm: CALLED_TEST_ID.test(lead) && !/^data-/.test(id.text) }));
  return ids.flatMap(({ text: written, start, before, firm }) => {
    const [fixed = ''] = written.split(/[<${*…]|\.\.\./);
    const isPartial = fixed !== written || before.includes('^=');
    if (fixed.length < (isPartial ? 4 : 2)) return [];
    return cite(snippet, 'testId', start, fixed, { firm, ...(isPartial && { partial: true }) });
  });
}

/** Words that the user interface may show: a code span or bold text that reads like a caption, or a quoted name. */
export function labelsIn(snippet: Snippet, isCode: boolean, { scripted }: Setting): Citation[] {
  // Each is a guess, and none counts in a family whose recipes run.
  if (scripted) return [];
  const pattern = isCode
    ? /^\s*([^\p{Ll}\P{L}][^`=(){}\n]{3,80}?)\s*$|['"]([^\p{Ll}\P{L}][^'"\n]{5,80})['"]/dgu
    : /\*\*(\p{Lu}[^*\n]{5,80}(?<![.:]))\*\*|["“「](\p{L}[^"”」\n]{3,80})["”」]/dgu;
  return captures(snippet.text, pattern)
    .filter(({ text }) => /\s|[^\p{Script=Latin}\P{L}]/u.test(text))
    .map(({ text, start }) => cite(snippet, 'label', start, text, { firm: false }));
}
