// Nodes for text that comes from a repository. Whatever it holds, it stays text in a comment and in a CI log.
import type { Code, InlineCode, PhrasingContent, RootContent, Table, Text } from 'mdast';
import remarkStringify from 'remark-stringify';
import { unified } from 'unified';
import remarkGfm from 'remark-gfm';
import { printable } from './text.js';

const MAX_INLINE = 300;
const OUTPUT = { lines: 15, width: 200 };

/** Forges link `@name`, `#12`, `GH-12`, `:emoji:` and addresses after parsing, so only code keeps them still. */
const HARMLESS_WORD = /^[("']*(?!www\.|gh-\d)[\p{L}\p{M}\p{N}'→-]*[)"'.,;:?!]*$/iu;
/** Code that the text marks itself, a route, or a word. */
const TOKEN = /\(?`([^`]+)`[).,;:]*|(?:\b[A-Z]{2,7} \/)?\S+/g;

const writer = unified().use(remarkStringify, { bullet: '-' }).use(remarkGfm, { tablePipeAlign: false });

export function stringify(children: RootContent[]): string {
  return writer.stringify({ type: 'root', children });
}

/** Our own words. */
export function plain(value: string): Text {
  return { type: 'text', value };
}

export function code(text: string): InlineCode {
  // Parsers disagree on whether `\|` ends a table cell.
  return { type: 'inlineCode', value: oneLine(text).replaceAll('\\|', '\\ |') || ' ' };
}

/** A title or a message. Routes, paths and every word that a forge might act on are set as code. */
export function prose(text: string): PhrasingContent[] {
  const nodes: PhrasingContent[] = [];
  let words = '';
  for (const [token, quoted] of oneLine(text).matchAll(TOKEN)) {
    if (words !== '' || nodes.length > 0) words += ' ';
    if (quoted === undefined && HARMLESS_WORD.test(token)) {
      words += token;
      continue;
    }
    const [, before = '', core = token, after = ''] = /^(\(?)(.+?)([).,;:]*)$/.exec(token) ?? [];
    nodes.push(plain(words + before), code(quoted ?? core));
    words = after;
  }
  return [...nodes, plain(words)].filter((node) => node.type !== 'text' || node.value !== '');
}

/** The end of what a program printed. A margin keeps its lines from being read as workflow commands. */
export function output(text: string): Code {
  const lines = text
    .trimEnd()
    .split(/\r\n?|\n/)
    .slice(-OUTPUT.lines);
  return { type: 'code', lang: 'text', value: lines.map((line) => `│ ${inert(line, OUTPUT.width)}`).join('\n') };
}

export function command(text: string): Code {
  return { type: 'code', lang: 'sh', value: inert(text.replace(/\s/g, ' '), Infinity) };
}

export function paragraph(...children: PhrasingContent[]): RootContent & { type: 'paragraph' } {
  return { type: 'paragraph', children };
}

export function strong(text: string): PhrasingContent {
  return { type: 'strong', children: [plain(text)] };
}

export function table(headings: readonly string[], rows: readonly PhrasingContent[][][]): Table {
  return {
    type: 'table',
    children: [headings.map((heading) => [plain(heading)]), ...rows].map((cells) => ({
      type: 'tableRow',
      children: cells.map((children) => ({ type: 'tableCell', children })),
    })),
  };
}

export function list(items: readonly PhrasingContent[][]): RootContent {
  const children = items.map((item) => ({ type: 'listItem' as const, children: [paragraph(...item)] }));
  return { type: 'list', spread: false, children };
}

/** `summary` is HTML, so it takes our own words only. */
export function folded(summary: string, content: readonly RootContent[]): RootContent[] {
  const html = (value: string): RootContent => ({ type: 'html', value });
  return [html(`<details>\n<summary>${summary}</summary>`), ...content, html('</details>')];
}

function oneLine(text: string): string {
  return inert(text.replace(/\s+/g, ' ').trim(), MAX_INLINE);
}

/** The older form of a workflow command, `##[name]`, works anywhere in a line. */
function inert(line: string, limit: number): string {
  const clipped = line.length > limit ? `${line.slice(0, limit).replace(/\p{Cs}$/u, '')}…` : line;
  return printable(clipped).replaceAll('##[', '## [');
}
