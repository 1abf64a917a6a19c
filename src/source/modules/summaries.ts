import type { Cache } from '../../repo/cache.js';
import { readSource, type Tree } from '../../repo/tree.js';
import { getOrCreate } from '../../support/collections.js';
import { UsageError } from '../../support/errors.js';
import { Interruption } from '../evaluate/failures.js';
import { readerOf } from '../languages/index.js';
import type { Language, Summariser } from '../languages/language.js';
import { pack, unpack, type PackedSummary } from '../syntax/packed-summary.js';
import { type ModuleSummary } from '../syntax/summary.js';
import { beforeParsing } from './parsing-limit.js';

/** Loading a parser may be asynchronous, and analysis is not. */
class ParserNeeded extends Interruption {
  constructor(readonly loaded: Promise<unknown>) {
    super();
  }
}

const LONGEST_SOURCE = 4 * 1024 * 1024;
const LONGEST_MINIFIED = 512 * 1024;
/** On average, in characters. */
const MINIFIED_LINE = 250;

const parsers = new Map<Language, Summariser>();

function parserOf(language: Language): Summariser {
  return getOrCreate(parsers, language, () => {
    const parser = language.loadParser();
    if (parser instanceof Promise) throw new ParserNeeded(parser.then((loaded) => parsers.set(language, loaded)));
    return parser;
  });
}

/** Runs work that reads summaries. It starts again each time that it has to wait for a parser. */
export async function withParsers<T>(work: () => T): Promise<T> {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ParserNeeded)) throw error;
    await error.loaded;
    return withParsers(work);
  }
}

/** The summaries of a tree's files. */
export class Summaries {
  /** For each file, the parts of its packed summary that have been looked at. */
  readonly opened = new Map<string, Set<number>>();
  private readonly unpacked = new Map<string, ModuleSummary | undefined>();

  constructor(
    private readonly tree: Tree,
    private readonly cache: Cache,
  ) {}

  /** Undefined for a file that is absent or is no source. */
  of(path: string): ModuleSummary | undefined {
    return getOrCreate(this.unpacked, path, () => {
      const packed = this.packed(path);
      return (
        packed &&
        unpack(
          packed,
          getOrCreate(this.opened, path, () => new Set()),
        )
      );
    });
  }

  packed(path: string): PackedSummary | undefined {
    const language = readerOf(path);
    const hash = language && this.tree.hash(path);
    if (!language || hash === undefined) return undefined;
    return this.cache.remember(keyOf(path, hash), () => this.summarise(path, parserOf(language)));
  }

  /** Of another content of the file, if the cache still has it. */
  remembered(path: string, hash: string): PackedSummary | undefined {
    return this.cache.get(keyOf(path, hash));
  }

  private summarise(path: string, parse: Summariser): PackedSummary {
    try {
      const text = readSource(this.tree, path) ?? '';
      if (isGenerated(text))
        return pack({ body: [], error: { line: 1, message: 'it is minified, or too large to read' } });
      beforeParsing(this.cache, text);
      return pack(parse(`module${extensionOf(path)}`, text));
    } catch (error) {
      if (!(error instanceof RangeError || error instanceof UsageError)) throw error;
      const message = error instanceof RangeError ? 'it nests too deeply' : 'it is larger than the limit for a file';
      return pack({ body: [], error: { line: 1, message } });
    }
  }
}

/** A bundle or a dump, which would take many seconds and a gigabyte to parse. */
export function isGenerated(text: string): boolean {
  if (text.length > LONGEST_SOURCE) return true;
  return text.length > LONGEST_MINIFIED && text.length / text.split('\n').length > MINIFIED_LINE;
}

function keyOf(path: string, hash: string): string[] {
  return ['summary', extensionOf(path), hash];
}

function extensionOf(path: string): string {
  return /\.\w+$/.exec(path)?.[0] ?? '.js';
}
