import type { Citation } from '../map/citation.js';
import { readSourceIfSmall } from '../repo/tree.js';
import { fits } from '../routes/match.js';
import { TextScan } from '../source/modules/text-test.js';
import { unique } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';
import { isProductSource } from './product-files.js';

/** What one file holds of the words that are looked for. */
interface Holdings {
  /** Those that are a whole string, or a whole text between tags. */
  words: string[];
  /** Those among them that are an element's test id or id. */
  ids: string[];
  /** The fixed pieces of each test id that is computed. */
  templates: string[][];
}

const WORD = /[^'"`<>{}\n]+/g;
const BEFORE_ID = String.raw`(?:test[-_]?id|data-(?:test|cy|qa)|\bid|accessibilityIdentifier|testTag)['"]?\s*[=:(]\s*\{?\s*['"\x60]`;
const NAMES_ID = new RegExp(`${BEFORE_ID}$`, 'i');
const DECLARED_ID = new RegExp(String.raw`${BEFORE_ID}([\w:.-]+)['"\x60]`, 'gi');
/** `row-${id}`, "row-{{ id }}" or 'row-' + id. */
const COMPUTED = String.raw`"([^"\n]*\{[^"\n]*)"|[^\x60\n<>]{0,80}?(?:\x60([^\x60\n]*\$\{[^\x60\n]*)\x60|['"]([\w-]+)['"]\s*\+)`;
const COMPUTED_ID = new RegExp(String.raw`(?:test[-_]?id|data-(?:test|cy|qa))\w*['"]?\s*[=:(]\s*(?:${COMPUTED})`, 'gi');
const HOLE = /\$?\{+[^}]*\}+/;
/** A bundle that is committed is a copy of the source, and may be an old one. */
const MINIFIED_LINE = 500;

/** Where test ids and captions stand in the product's source, in any language. */
export class InterfaceWords {
  private readonly holdings: [file: string, Holdings][];
  private declared?: string[];

  constructor(
    private readonly workspace: Workspace,
    citations: readonly Citation[],
  ) {
    const wanted = (partial: boolean): string[] =>
      unique(citations.filter((citation) => Boolean(citation.partial) === partial).map(({ text }) => text)).sort();
    const [whole, starts] = [wanted(false), wanted(true)];
    const lookedFor = new Set(whole);
    const scan = new TextScan(workspace, ['interface words', whole, starts], (text) =>
      holdingsOf(text, lookedFor, starts),
    );
    const files = citations.length === 0 ? [] : workspace.tree.list().filter(isProductSource);
    this.holdings = files.flatMap((file): [string, Holdings][] => {
      const found = scan.of(file);
      return found ? [[file, found]] : [];
    });
    scan.save();
  }

  /** The files where it is an element's id or, for a caption or a firm test id with none, any string. */
  filesWith({ kind, text, firm }: Citation): string[] {
    const asId = kind === 'testId' ? this.where(({ ids }) => ids.includes(text)) : [];
    return asId.length > 0 || (kind === 'testId' && !firm) ? asId : this.filesSpelling(text);
  }

  filesSpelling(text: string): string[] {
    return this.where(({ words }) => words.includes(text));
  }

  /** The files with a computed test id that may come out as this one. */
  filesComputing({ text, partial }: Citation): string[] {
    const mayGive = (pieces: string[]): boolean =>
      fits(pieces, text) || (partial === true && pieces[0] !== '' && text.startsWith(pieces[0] ?? ''));
    return this.where(({ templates }) => templates.some(mayGive));
  }

  /** Every test id of the source. This reads all files again, so it is only for a suggestion. */
  declaredIds(): string[] {
    const { tree } = this.workspace;
    return (this.declared ??= tree
      .list()
      .filter(isProductSource)
      .flatMap((file) => testIdsDeclaredIn(readSourceIfSmall(tree, file))));
  }

  private where(holds: (holdings: Holdings) => boolean): string[] {
    return this.holdings.filter(([, holdings]) => holds(holdings)).map(([file]) => file);
  }
}

export function testIdsDeclaredIn(text: string): string[] {
  return [...text.matchAll(DECLARED_ID)].map(([, id = '']) => id);
}

/** False for a file that holds nothing, which is shortest in the cache. */
function holdingsOf(text: string, whole: ReadonlySet<string>, starts: readonly string[]): Holdings | false {
  if (text.length > 20_000 && text.length / text.split('\n').length > MINIFIED_LINE) return false;
  const found: Holdings = { words: [], ids: [], templates: [] };
  for (const { 0: stretch, index } of text.matchAll(WORD)) {
    const word = stretch.trim();
    const matches = starts.filter((start) => word.startsWith(start));
    if (whole.has(word)) matches.push(word);
    found.words.push(...matches);
    if (matches.length > 0 && NAMES_ID.test(text.slice(Math.max(0, index - 40), index))) found.ids.push(...matches);
  }
  for (const [, braced, backticked, start = ''] of text.matchAll(COMPUTED_ID)) {
    const pieces = (backticked ?? braced)?.replaceAll('`', '').split(HOLE) ?? [start, ''];
    if (/[a-z]{2}/i.test(pieces.join(''))) found.templates.push(pieces);
  }
  return (
    found.words.length + found.templates.length > 0 && { ...found, words: unique(found.words), ids: unique(found.ids) }
  );
}
