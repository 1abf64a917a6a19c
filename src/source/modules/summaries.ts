import type { Cache } from '../../repo/cache.js';
import { readSource, type Tree } from '../../repo/tree.js';
import { getOrCreate } from '../../support/collections.js';
import { UsageError } from '../../support/errors.js';
import { loadCompiler } from '../languages/javascript/parser/compiler.js';
import { summariseTypeScript } from '../languages/javascript/parser/summarise.js';
import { pack, unpack, type PackedSummary } from '../syntax/packed-summary.js';
import { languageOf, type ModuleSummary } from '../syntax/summary.js';

/** Loading it is asynchronous, and analysis is not. */
class PythonParserNeeded extends Error {}

let summarisePython: ((text: string) => ModuleSummary) | undefined;

/** Runs work that reads summaries. It starts again if it turns out to need the Python parser. */
export async function withParsers<T>(work: () => T): Promise<T> {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PythonParserNeeded)) throw error;
    summarisePython ??= await (await import('../languages/python/parser/summarise.js')).loadPythonParser();
    return work();
  }
}

/** The summaries of a tree's files. A JSON file is a module that exports its value. */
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
    const hash = languageOf(path) || path.endsWith('.json') ? this.tree.hash(path) : undefined;
    return hash === undefined ? undefined : this.cache.remember(keyOf(path, hash), () => this.summarise(path));
  }

  /** Of another content of the file, if the cache still has it. */
  remembered(path: string, hash: string): PackedSummary | undefined {
    return this.cache.get(keyOf(path, hash));
  }

  private summarise(path: string): PackedSummary {
    const language = languageOf(path) ?? 'javascript';
    if (language === 'javascript') loadCompiler(this.cache.folder);
    else if (!summarisePython) throw new PythonParserNeeded();
    try {
      const text = readSource(this.tree, path) ?? '';
      return pack(
        language === 'python' && summarisePython
          ? summarisePython(text)
          : summariseTypeScript(`module${extensionOf(path)}`, text),
      );
    } catch (error) {
      if (!(error instanceof RangeError || error instanceof UsageError)) throw error;
      const message = error instanceof RangeError ? 'it nests too deeply' : 'it is larger than the limit for a file';
      return pack({ language, body: [], error: { line: 1, message } });
    }
  }
}

function keyOf(path: string, hash: string): string[] {
  return ['summary', extensionOf(path), hash];
}

function extensionOf(path: string): string {
  return /\.\w+$/.exec(path)?.[0] ?? '.js';
}
