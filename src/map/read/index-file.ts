import type { Definition, Link, LinkReference, Nodes, Table, TableCell, TableRow } from 'mdast';
import type { Options } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { unescape } from 'node:querystring';
import { folderOf, isBelow, joinPath } from '../../repo/paths.js';
import type { Position, Span } from '../../support/position.js';
import type { Comment, Exclusion, IndexLink, IndexRow, IndexTable, Located, MapIndex } from '../model.js';
import { isMarkdown } from '../names.js';
import { readComments } from './comments.js';
import { descendants, Document } from './document.js';
import { refuseExcessIndex } from './excess.js';
import { fenceFaults } from './fences.js';
import { outlineOf } from './outline.js';
import { Passage } from './passage.js';
import { listEntries, mentionsOf, routesIn } from './route-lists.js';

const SYNTAX: Options = {
  extensions: [gfmTable(), { disable: { null: ['attention', 'htmlText'] } }],
  mdastExtensions: [gfmTableFromMarkdown()],
};
const NOT_MAPPED = /^\W*not\W+mapped\b/i;
const HEAD_OF_FAMILIES = /^\W*id\b.*\bsub-?features\W*$/i;
const FAMILY_ID = /^[A-Za-z]\d{2,}$/;

/** Reads the `README.md` beside the families. */
export function readIndex(file: string, text: string): MapIndex {
  refuseExcessIndex(file, text);
  const document = new Document(file, text, SYNTAX);
  const paragraphs = descendants(document.root, 'paragraph').map((node) => Passage.of(document, node));
  const comments = readComments(document);
  const linksIn = linkReader(document, comments);
  const total = paragraphs.flatMap((passage) =>
    passage.words(/(?<=\*\*|__)\d[\d,]*(?=\s+sub-?features?\.?(\*\*|__))/gi),
  )[0];
  const { baseline, faults } = readBaseline(document, paragraphs);
  return {
    file,
    tables: descendants(document.root, 'table').flatMap((table) => readTable(document, table, linksIn)),
    links: linksIn(document.root),
    ...(total && { total: { value: Number(total.text.replaceAll(',', '')), span: total.span } }),
    exclusions: readExclusions(document),
    ...(baseline && { baseline }),
    comments,
    faults: [...fenceFaults(document), ...faults],
  };
}

type LinkReader = (node: Nodes) => IndexLink[];

function linkReader(document: Document, comments: readonly Comment[]): LinkReader {
  const folder = folderOf(document.file);
  const definitions = new Map(descendants(document.root, 'definition').map((node) => [node.identifier, node]));
  const targetOf = (node: Link | LinkReference): Link | Definition | undefined =>
    node.type === 'link' ? node : definitions.get(node.identifier);

  return (parent) =>
    descendants(parent, 'link', 'linkReference').flatMap((node) => {
      const target = targetOf(node);
      if (!target || /^[a-z][a-z+.-]*:/i.test(target.url)) return [];
      if (comments.some(({ span }) => holds(span, document.spanOf(node)))) return [];
      const path = unescape(target.url.replace(/[#?].*/s, ''));
      const file = path.startsWith('/') ? joinPath(path.slice(1)) : joinPath(folder, path);
      if (file === undefined || !isMarkdown(file) || !isBelow(file, folder)) return [];
      const [start, end] = document.rangeOf(target);
      const source = document.textOf(target);
      const from = source.lastIndexOf(target.type === 'link' ? '](' : ']:') + 2;
      const destination = /<[^>]*>|[^\s]+?(?=\s|\)?$)/.exec(source.slice(from));
      const first = start + from + (destination?.index ?? 0);
      return [{ file, span: document.span(first, destination ? first + destination[0].length : end) }];
    });
}

function holds({ line, column, endLine, endColumn }: Span, at: Position): boolean {
  return (at.line - line || at.column - column) >= 0 && (at.line - endLine || at.column - endColumn) < 0;
}

function readTable(document: Document, table: Table, linksIn: LinkReader): IndexTable[] {
  const [head, ...body] = table.children;
  const rows = body.flatMap((row) => readRow(document, row, linksIn));
  if (!head) return [];
  // Other tables may be keyed by family too, such as one of known bugs.
  const listsFamilies =
    body.length === 0 ? HEAD_OF_FAMILIES.test(document.textOf(head)) : rows.some(({ link }) => link);
  if (!listsFamilies) return [];
  const rule = document.lineSpan(document.spanOf(head).line + 1);
  return [{ columns: head.children.length, rule, endLine: document.spanOf(table).endLine, rows }];
}

function readRow(document: Document, row: TableRow, linksIn: LinkReader): IndexRow[] {
  const wordOf = (cell: TableCell | undefined): Located | undefined => {
    if (!cell) return undefined;
    const leaves = descendants(cell, 'text', 'inlineCode');
    const text = leaves.map(({ value }) => value.replace(/[*_]/g, '').trim()).join('');
    const start = document.rangeOf(cell)[0] + Math.max(0, document.textOf(cell).indexOf(text));
    return { text, span: document.span(start, start + text.length) };
  };
  const [id, last] = [wordOf(row.children[0]), wordOf(row.children.at(-1))];
  if (!id || !FAMILY_ID.test(id.text)) return [];
  const [link] = linksIn(row);
  const count = last && /^\d+$/.test(last.text) ? { value: Number(last.text), span: last.span } : undefined;
  return [{ id, ...(link && { link }), ...(count && { count }), span: document.lineSpan(document.spanOf(row).line) }];
}

function readExclusions(document: Document): Exclusion[] {
  const { sections } = outlineOf(document, (name) => NOT_MAPPED.test(name));
  const nodes = sections.flatMap((section) => (NOT_MAPPED.test(section.name) ? section.nodes : []));
  return descendants(nodes, 'listItem').flatMap((item) => {
    const [first, ...further] = item.children;
    if (first?.type !== 'paragraph') return [];
    const bullet = Passage.of(document, first);
    const entries = listEntries(bullet).filter(({ text }) => routesIn(text).length > 0);
    const [opening] = entries;
    if (!opening) return [];
    // The reason may name routes too, such as the one that replaces these.
    const separator = /:(?=\s|$)|\s[—–-]\s/.exec(bullet.prose.slice(opening.end));
    const limit = separator ? opening.end + separator.index : Infinity;
    const excluded = entries.filter(({ start }) => start < limit);
    const tail = bullet.slice(separator ? limit + separator[0].length : (excluded.at(-1)?.end ?? 0));
    const reason = [tail, ...further.map((node) => Passage.of(document, node))]
      .map(({ plain }) => plain)
      .join(' ')
      .trim();
    const hasReason = /[\p{L}\p{N}]/u.test(reason);
    return [{ routes: excluded.flatMap(mentionsOf), ...(hasReason && { reason }), span: bullet.span() }];
  });
}

function readBaseline(document: Document, paragraphs: readonly Passage[]): Pick<MapIndex, 'baseline' | 'faults'> {
  for (const paragraph of paragraphs) {
    const [keyword] = paragraph.words(/(?<=^|\n|\. )[*_]{0,2}maintenance\s+baseline[*_]{0,2}:[*_]{0,2}/gi);
    if (!keyword) continue;
    const value = paragraph.slice(keyword.end);
    const line = document.lineSpan(keyword.span.line);
    const found =
      /^(\s*)`?(?:([^\s@`\\]+)`?\s?\\?@\s?`?)?([0-9a-f]{7,64})\b`?(?:\s+\((\d{4}-\d\d-\d\d)?[^()]*\))?/i.exec(
        value.text,
      );
    if (!found) {
      const help = 'write `main@<commit> (<date>)`, or delete the line';
      const tentative = /^\W*(?:none|not|no|n\/a|tbd)\b/i.test(value.text);
      return {
        faults: [{ kind: 'index', message: 'the maintenance baseline names no commit', help, span: line, tentative }],
      };
    }
    const [whole, gap = '', branch, commit = '', date] = found;
    const span = value.span(gap.length, whole.length);
    return { baseline: { commit, ...(branch && { branch }), ...(date && { date }), span, line }, faults: [] };
  }
  return { faults: [] };
}
