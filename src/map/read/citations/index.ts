import type { Code, Nodes } from 'mdast';
import { unescape } from 'node:querystring';
import type { Citation } from '../../citation.js';
import { isScripted, type Family } from '../../model.js';
import { contextOf, disclaimerIn, isSaidToBeAbsent, type Context } from '../disclaimers.js';
import { descendants, type Document } from '../document.js';
import { familyOutline, sectionsOf } from '../outline.js';
import { Passage, type Inline } from '../passage.js';
import { addressesIn, labelsIn, speaksOfTestIds, testIdsIn } from './browser.js';
import { citedByCommands } from './commands.js';
import { pathIn, pathsInProse } from './paths.js';
import { captures, type Setting, type Snippet } from './snippet.js';

const SHELL = /^(?:sh|bash|shell|zsh|console)$/i;
const LINK = /\]\(\s*(?:<([^>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))(?:\s+["'][^)]*)?\s*\)|^\s*\[[^\]^]+\]:\s*(\S+)/dgm;
const WRITE = String.raw`\b(?:writ(?:e|es|ten|ing)|(?:sav|creat|captur|produc|generat)(?:e|es|ed|ing)|(?:output|emit|export|download|record|scaffold|add)s?|for example|such as|like)\b|\be\.g\.`;
/** The sentence has something write the file, or gives it as an example. */
const WRITES_IT = new RegExp(String.raw`(?:${WRITE})(?:.{0,40} (?:as|to|into|file|named|called))?[\s,]*$`, 'i');
/** For data, which steps write far more often than code, the word may stand further off. */
const WRITES_SOMETHING = new RegExp(String.raw`${WRITE}|\b(?:screenshots?|evidence|artifacts?)\b`, 'i');
const DATA = /\.(?:json|txt|md|ya?ml|csv|html|xml)$|\/[^./]*$/;
const IS_WRITTEN =
  /^\W*(?:is|are|gets?|will be) (?:\w+ )?(?:written|saved|created|generated|produced)|^\W*(?:now )?(?:appears|exists)\b/i;

/** All that a family's text names, outside its header lines. */
export function readCitations(document: Document, family: Family): Citation[] {
  const scripted = isScripted(family);
  const waysIn = new Set<Nodes>(
    sectionsOf(familyOutline(document), 'How to get to it').flatMap(({ nodes }) => descendants(nodes, 'paragraph')),
  );
  const citations = descendants(document.root, 'paragraph', 'definition', 'code').flatMap((node) =>
    node.type === 'code'
      ? inFence(document, node, scripted)
      : inParagraph(Passage.of(document, node), { scripted, isWayIn: waysIn.has(node) }),
  );
  const own = new Set(family.subFeatures.map(({ id }) => id));
  const stated = [...family.sources, ...family.routes].map(({ span }) => span);
  const isStated = ({ span }: Citation): boolean =>
    stated.some(
      ({ line, column, endColumn }) => line === span.line && column <= span.column && span.column < endColumn,
    );
  return citations.filter((citation) => !isStated(citation) && (citation.firm || !own.has(citation.text)));
}

function inFence(document: Document, fence: Code, scripted: boolean): Citation[] {
  const [start] = document.rangeOf(fence);
  const snippet: Snippet = {
    text: document.textOf(fence).replace(/^[`~]{3}.*|[`~]{3,}\s*$/g, (marker) => ' '.repeat(marker.length)),
    lead: '',
    span: (from, to) => document.span(start + from, start + to),
  };
  const isShell = SHELL.test(fence.lang ?? '');
  const commands = isShell || !fence.lang ? citedByCommands(snippet, isShell && !scripted) : [];
  const expectsMiss = ({ span }: Citation): boolean => /\b404\b/.test(document.lines[span.line - 1] ?? '');
  const setting = { scripted, isWayIn: false };
  const addresses = addressesIn(snippet, true, setting).filter((address) => !expectsMiss(address));
  return worthKeeping([...commands, ...addresses, ...testIdsIn(snippet), ...labelsIn(snippet, true, setting)], setting);
}

/** Recipes that run name many things of their own, and `Source:` says which are the repository's, so no guess counts there. */
function worthKeeping(citations: Citation[], { scripted }: Setting): Citation[] {
  return scripted ? citations.filter(({ firm, made }) => firm || made) : citations;
}

function inParagraph(passage: Passage, setting: Setting): Citation[] {
  const prose: Snippet = { text: passage.prose, lead: '', span: (start, end) => passage.span(start, end) };
  const offsetOf = ({ span }: Citation): number => passage.offsetOf(span);
  const bare = [...pathsInProse(prose), ...addressesIn(prose, false, setting)].flatMap((citation) =>
    inSentence(citation, contextOf(passage, offsetOf(citation), offsetOf(citation) + citation.text.length, false)),
  );
  const codes = setting.scripted && !speaksOfTestIds(passage.text) ? passage.codes.filter(mayBeFirm) : passage.codes;
  const quoted = codes.flatMap((code) => inCodeSpan(passage, code, setting));
  return worthKeeping([...linksIn(prose), ...bare, ...quoted, ...labelsIn(prose, false, setting)], setting);
}

/** A bare name, as most code spans are, is no path, command or address. */
function mayBeFirm({ text }: Inline): boolean {
  return !/^[\w-]*$/.test(text);
}

function inCodeSpan(passage: Passage, { start, end, text: content }: Inline, setting: Setting): Citation[] {
  const context = contextOf(passage, start, end, false);
  const text = passage.text.slice(start, end).replace(/^`+|`+$|\n/g, (marks) => ' '.repeat(marks.length));
  const snippet: Snippet = { text, lead: context.before, span: (from, to) => passage.span(start + from, start + to) };
  // The text of a link repeats its destination.
  if (passage.prose.startsWith('](', end)) return [];
  const isOneWord = !/\s/.test(content);
  const cited = [
    ...(isOneWord ? pathIn(snippet, content, text.indexOf(content), { firm: true }) : citedByCommands(snippet, true)),
    ...(/^[a-z][\w-]*(?::[\w-]+)+$/.test(content)
      ? [{ kind: 'script' as const, text: content, span: snippet.span(1, text.length - 1), firm: false }]
      : []),
    ...addressesIn(snippet, true, setting),
    ...testIdsIn(snippet),
    ...labelsIn(snippet, true, setting),
  ];
  // Beside a script, inline code is a remark on it: what it runs may be a fixture's.
  const remarks = setting.scripted ? cited.map((citation): Citation => ({ ...citation, run: undefined })) : cited;
  return worthKeeping(remarks, setting).flatMap((citation) => inSentence(citation, context));
}

/** What the words around a citation make of it. */
function inSentence(citation: Citation, context: Context): Citation[] {
  if (citation.kind === 'address') return disclaimerIn(context) === 'plain' ? [] : [citation];
  // A test id that must not show is still in the source.
  if (isSaidToBeAbsent(context)) return citation.kind === 'testId' ? [{ ...citation, firm: false }] : [];
  const lead = context.before.replace(/`[^`]*`(?:,| and| or)?|^\W*\*\*.*?\*\*/g, '').slice(-80);
  const isWritten =
    (DATA.test(citation.text) ? WRITES_SOMETHING : WRITES_IT).test(lead) || IS_WRITTEN.test(context.after);
  return citation.kind === 'path' && !citation.run && citation.line === undefined && isWritten
    ? [{ ...citation, made: true }]
    : [citation];
}

function linksIn(prose: Snippet): Citation[] {
  return captures(prose.text, LINK).flatMap(({ text: url, start }): Citation[] => {
    if (/^[a-z][a-z+.-]*:|^\/\/|[<{$]|\u{fffc}/iu.test(url)) return [];
    const [path = '', anchor] = url.split('#').map((part) => unescape(part.replace(/\?.*/, '')));
    const span = prose.span(start, start + url.length);
    // A link from the root may be a page's address.
    return [
      { kind: 'link', text: path, span, firm: !path.startsWith('/') || /\.\w+$/.test(path), ...(anchor && { anchor }) },
    ];
  });
}
