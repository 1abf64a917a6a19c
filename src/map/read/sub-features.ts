import type { ListItem, RootContent } from 'mdast';
import type { Fault, SubFeature } from '../model.js';
import { LOOKS_LIKE_ID } from '../names.js';
import { descendants, type Document } from './document.js';
import { Passage, type Inline } from './passage.js';

export interface SubFeatures {
  subFeatures: SubFeature[];
  /** Top-level bullets that declare nothing. */
  unnamed: Passage[];
}

/** The word as a statement about the row, and not as in "retired keys are refused". */
const RETIRED =
  /(?:^|[.;:(,—–[-]\s?)[*_`]{0,2}retired[*_`]{0,2}(?:$|\s?[.;:,()\]—–-]|\s(?:in|by|since|on|at|with|as|after|because|when|see)\b|\s[#\d])|\*\*retired\b/i;

export function readSubFeatures(document: Document, nodes: readonly RootContent[]): SubFeatures {
  const topLevel = new Set(bulletsOf(nodes));
  const result: SubFeatures = { subFeatures: [], unnamed: [] };
  for (const item of descendants(nodes, 'listItem')) {
    const row = openingOf(document, item);
    if (!row) continue;
    const ids = leadingIds(row);
    const rest = row.slice(ids.at(-1)?.end ?? 0);
    // A nested bullet may open with another family's ID, or any code, only to refer to it.
    const declares =
      topLevel.has(item) || (ids.every(({ text }) => LOOKS_LIKE_ID.test(text)) && /^\W*:/.test(rest.prose));
    if (!declares) continue;
    if (ids.length === 0 && topLevel.has(item)) result.unnamed.push(row);
    for (const id of ids) result.subFeatures.push(subFeatureOf(id, rest));
  }
  return result;
}

const WORD_ID = /^[\p{L}\p{N}][\p{L}\p{N}_.:-]*$/u;
/** Without backticks: `SITE-1 text`, or a word in lower case or with hyphens before a colon or a dash. */
const BARE_ID =
  /(?<=^(?:\[[ x]\] )?[*_]{0,2})(?:[A-Z][A-Z\d]*(?:[-_][A-Z]+)*-?\d+[a-z]?(?![\w-])|[a-z][a-z\d]*(?:[-_.][a-z\d]+)*(?=[*_]{0,2}(?::|\s[—–-])[\s*]))/g;
/** The first cell of a table's row. */
const TABLE_ID = /(?<=^\|\s*[*_]{0,2})(?:\u{fffc}+|[A-Z]+-\d+|[a-z\d]+(?:[-.][a-z\d]+)+)(?=[*_]{0,2}\s*\|)/gmu;

/** A best reading of the IDs of a prose family, in whatever style it has them. */
export function proseSubFeatures(
  document: Document,
  nodes: readonly RootContent[],
  { subFeatures, unnamed }: SubFeatures,
): SubFeature[] {
  const bare = unnamed.flatMap((row) => row.words(BARE_ID).map((id) => subFeatureOf(id, row.slice(id.end))));
  const tables = nodes.filter(({ type }) => type === 'paragraph').map((node) => Passage.of(document, node));
  const inTables = tables.flatMap((table) =>
    table.words(TABLE_ID).map((cell) => {
      const id = table.codes.find(({ start }) => start === cell.start) ?? cell;
      const from = table.prose.indexOf('|', cell.end) + 1;
      return subFeatureOf(id, table.slice(from, from + table.prose.slice(from).search(/\||$/m)));
    }),
  );
  return [...subFeatures, ...bare, ...inTables]
    .filter(({ id }) => WORD_ID.test(id))
    .sort((a, b) => a.span.line - b.span.line);
}

function subFeatureOf({ text, span }: Inline, rest: Passage): SubFeature {
  const description = rest.plain.replace(/^(?:\*\*|__|~~)?\s*[:—–-]?(?:\*\*(?=\s))?\s*/, '');
  return { id: text, span, description, retired: RETIRED.test(description) };
}

export function bulletsOf(nodes: readonly RootContent[]): ListItem[] {
  return nodes.flatMap((node) => (node.type === 'list' ? node.children : []));
}

/** A bullet's first paragraph. */
export function openingOf(document: Document, item: ListItem): Passage | undefined {
  const [first] = item.children;
  return first?.type === 'paragraph' ? Passage.of(document, first) : undefined;
}

/** The code spans that open a row, parted by nothing but commas, slashes or "and"; or one ID without backticks. */
function leadingIds(row: Passage): Inline[] {
  const ids: Inline[] = [];
  for (const code of row.codes) {
    const gap = row.prose.slice(ids.at(-1)?.end ?? 0, code.start).replace(/[\s*_~]/g, '');
    if (!(ids.length === 0 ? /^(\[x?\])?$/i : /^[,/&]?(and)?$/).test(gap)) break;
    ids.push(code);
  }
  return ids.length > 0 ? ids : row.words(/(?<=^[*_]{0,2})[A-Za-z]\d+\.[\w.-]*\w/g);
}

/** What is wrong with the IDs of an executable family. `prefix` is absent where the file's name has none. */
export function idFaults({ subFeatures, unnamed }: SubFeatures, prefix: string | undefined): Fault[] {
  const example = `${prefix ?? 'F01'}.blank-name`;
  const faults = unnamed.map((row): Fault => {
    const help = `open it with one, as in: - \`${example}\`: what a client can observe`;
    return { kind: 'id', message: 'this sub-feature has no ID', help, span: row.span() };
  });
  for (const { id, span } of subFeatures) {
    const [, given, name] = /^([A-Za-z]\d+)\.([a-z0-9]+(?:-[a-z0-9]+)*)$/.exec(id) ?? [];
    if (given === undefined) {
      const help = `write the prefix, a dot, and lower-case words joined by hyphens: ${example}`;
      faults.push({ kind: 'id', message: `${id} is not a well-formed ID`, help, span });
    } else if (prefix !== undefined && given !== prefix) {
      const message = `${id} does not have its file's prefix, ${prefix}`;
      faults.push({ kind: 'id', message, help: `write ${prefix}.${name}, or move it to ${given}'s file`, span });
    }
  }
  return faults;
}
