import { posix } from 'node:path';
import type { Family, IndexRow, IndexTable, MapIndex } from '../../src/map/model.js';
import { prefixOf } from '../../src/map/names.js';
import { folderOf } from '../../src/repo/paths.js';
import type { Tree } from '../../src/repo/tree.js';
import type { Span } from '../../src/support/position.js';
import { count } from '../../src/support/text.js';
import { insertAfter } from '../../src/lint/edits.js';
import type { Edit, Problem } from '../../src/lint/rule.js';

/** Where the index and the families disagree. */
export function indexProblems(index: MapIndex, families: readonly Family[], tree: Tree): Problem[] {
  const rows = index.tables.flatMap((table) => table.rows);
  const familyOf = new Map(
    rows.map((row) => {
      const namesakes = families.filter(({ id }) => id === row.id.text);
      const linked = (family: Family): boolean => family.file === row.link?.file;
      return [row, namesakes.find(linked) ?? namesakes[0] ?? families.find(linked)];
    }),
  );
  const listed = new Set<Family | undefined>();
  const problems = rows.flatMap((row) => {
    const family = familyOf.get(row);
    if (!family) return strayRow(index, row, tree, families);
    if (listed.has(family)) {
      return at(index, row.id.span, `the index lists ${family.id} twice`, 'delete one of the rows');
    }
    listed.add(family);
    return rowProblems(index, row, family);
  });

  const rowLines = new Set(rows.map(({ span }) => span.line));
  const brokenLinks = index.links
    .filter(({ file, span }) => !rowLines.has(span.line) && !tree.has(file))
    .map(({ file, span }) =>
      at(index, span, `the index links to ${linkTo(index, file)}, which does not exist`, 'correct or delete the link'),
    );
  const isLinked = ({ file }: Family): boolean => index.links.some((link) => link.file === file);
  const unlisted = families.filter(
    (family) =>
      !listed.has(family) &&
      !((rows.length === 0 || family.style === 'prose' || !prefixOf(family.file)) && isLinked(family)),
  );
  return [...problems, ...brokenLinks, ...missing(index, unlisted, families), ...totalProblems(index, families)];
}

function at({ file }: MapIndex, span: Span, message: string, help: string, replacement?: string): Problem {
  return {
    file,
    ...span,
    message,
    help,
    fix: replacement === undefined ? undefined : [{ file, span, text: replacement }],
  };
}

function strayRow(index: MapIndex, { id, link, span }: IndexRow, tree: Tree, families: readonly Family[]): Problem {
  // Its file may only have been given a wrong name.
  const isDeclared = families.some(({ subFeatures }) => subFeatures.some((row) => row.id.startsWith(`${id.text}.`)));
  const wholeLine = { line: span.line, column: 1, endLine: span.line + 1, endColumn: 1 };
  return {
    ...at(index, id.span, `the index lists ${id.text}, but there is no such family`, 'delete the row, or add the file'),
    // A row with no link may announce a family to come.
    fix: link && !tree.has(link.file) && !isDeclared ? [{ file: index.file, span: wholeLine, text: '' }] : undefined,
  };
}

function rowProblems(index: MapIndex, row: IndexRow, family: Family): Problem[] {
  const { id } = family;
  const link = linkTo(index, family.file);
  const problems: Problem[] = [];
  // A file with a name of its own may have numbered IDs.
  const isOwnPrefix = !prefixOf(family.file) && family.subFeatures.some((sub) => sub.id.startsWith(`${row.id.text}.`));
  if (row.id.text !== id && !isOwnPrefix) {
    problems.push(at(index, row.id.span, `the row of ${id} is labelled ${row.id.text}`, `write ${id}`));
  }
  if (!row.link) {
    problems.push(at(index, row.id.span, `the row of ${id} does not link to its file`, `link to ${link}`));
  } else if (row.link.file !== family.file) {
    const message = `the row of ${id} links to ${linkTo(index, row.link.file)}, which is not its file`;
    problems.push(at(index, row.link.span, message, `link to ${link}`, link));
  }
  const actual = row.count && correctCount(row.count.value, [family]);
  if (row.count && actual !== undefined) {
    const message = `the index counts ${count(row.count.value, 'sub-feature')} for ${id}, which has ${actual}`;
    problems.push(at(index, row.count.span, message, `write ${actual}`, String(actual)));
  }
  return problems.map((problem) => ({ ...problem, family: id }));
}

function totalProblems(index: MapIndex, families: readonly Family[]): Problem[] {
  const { total } = index;
  const actual = total && correctCount(total.value, families);
  if (!total || actual === undefined) return [];
  const message = `the index counts ${count(total.value, 'sub-feature')} in all, and the map has ${actual}`;
  return [at(index, total.span, message, `write ${actual}`, String(actual))];
}

/** Undefined when `stated` is right, with or without the retired IDs, or when the IDs cannot be counted for sure. */
function correctCount(stated: number, families: readonly Family[]): number | undefined {
  const unsure = ({ style, subFeatures, faults }: Family): boolean =>
    style === 'prose' || faults.some(({ kind }) => kind === 'id' || subFeatures.length === 0);
  if (families.some(unsure)) return undefined;
  const all = families.flatMap(({ subFeatures }) => subFeatures);
  return stated === all.length || stated === all.filter(({ retired }) => !retired).length ? undefined : all.length;
}

function missing(index: MapIndex, unlisted: readonly Family[], families: readonly Family[]): Problem[] {
  const { file, tables } = index;
  if (unlisted.length > 1 && unlisted.length === families.length && tables.length === 0) {
    return [{ file, line: 1, message: 'the index lists no family', help: 'link to each family file' }];
  }
  // Among several tables, the right one is a matter of meaning.
  const table = tables.length === 1 ? tables[0] : undefined;
  return unlisted.map((family) => ({
    file,
    line: tables.at(-1)?.endLine ?? index.links.at(-1)?.span.line ?? 1,
    family: family.id,
    message: `the index does not list ${family.id}`,
    help: `add ${tables.length > 0 ? 'a row with ' : ''}a link to ${linkTo(index, family.file)}`,
    fix: table && family.style === 'executable' && prefixOf(family.file) ? newRow(index, table, family) : undefined,
  }));
}

function newRow(index: MapIndex, { rows, columns, rule }: IndexTable, family: Family): Edit[] | undefined {
  if (columns < 2) return undefined;
  const cells = Array<string>(columns).fill('');
  if (rows.length === 0 || rows.some((row) => row.count)) cells[columns - 1] = String(family.subFeatures.length);
  cells[0] = family.id;
  cells[1] = `[${family.title.replace(/[\\[\]|<`]/g, '\\$&') || family.id}](${linkTo(index, family.file)})`;
  const text = `| ${cells.join(' | ')} |`;
  // With no row before it, it follows the table's rule.
  const previous = rows.findLast((row) => row.id.text < family.id);
  return [insertAfter(index.file, previous?.span ?? rule, `\n${text}`)];
}

function linkTo(index: MapIndex, file: string): string {
  const path = posix.relative(`/${folderOf(index.file)}`, `/${file}`);
  return path.replace(/[ ()#%|]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}
