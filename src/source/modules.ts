import type { Workspace } from '../project/workspace.js';
import type { Cache } from '../repo/cache.js';
import { folderOf } from '../repo/paths.js';
import { readSource, type Tree } from '../repo/tree.js';
import { getOrCreate, isRecord } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { PythonResolver } from './languages/python/resolver.js';
import { loadCompiler } from './languages/typescript/compiler.js';
import { JavaScriptResolver } from './languages/typescript/resolver.js';
import { parseLooseJson, summariseTypeScript } from './languages/typescript/summarise.js';
import { pack, unpack, type PackedSummary } from './packed-summary.js';
import type { Language, ModuleSummary } from './summary.js';

export type Resolution =
  | { kind: 'file'; path: string }
  /** A Python package without `__init__.py`. An installed package of its `name` would win over it. */
  | { kind: 'namespace'; folders: string[]; name?: string }
  | { kind: 'external'; name: string }
  | { kind: 'missing' };

export function languageOf(path: string): Language | undefined {
  if (path.endsWith('.py')) return 'python';
  return /\.([cm]?[jt]s|[jt]sx)$|(^|\/)bin\/www$/.test(path) && !/\.d\.[cm]?ts$/.test(path) ? 'javascript' : undefined;
}

/** Loading it is asynchronous, and analysis is not. */
class PythonParserNeeded extends Error {}

const unpacked = new WeakMap<PackedSummary, ModuleSummary>();
let summarisePython: ((text: string) => ModuleSummary) | undefined;

/** Runs `work` over a version's source files. It starts again if it turns out to need the Python parser. */
export async function withModules<T>(
  { tree, cache }: Pick<Workspace, 'tree' | 'cache'>,
  work: (modules: Modules) => T,
): Promise<T> {
  const modules = new Modules(tree, cache);
  try {
    return work(modules);
  } catch (error) {
    if (!(error instanceof PythonParserNeeded)) throw error;
    summarisePython ??= await (await import('./languages/python/summarise.js')).loadPythonParser();
    return work(modules);
  }
}

/** The source files of a tree as summaries, and the imports between them. */
export class Modules {
  private readonly python: PythonResolver;
  private readonly javascript: JavaScriptResolver;
  private readonly summaries = new Map<string, ModuleSummary | undefined>();
  private readonly resolutions = new Map<string, Resolution>();
  private readonly manifests = new Map<string, Record<string, unknown> | undefined>();

  constructor(
    private readonly tree: Tree,
    private readonly cache: Cache,
  ) {
    this.python = new PythonResolver(tree);
    this.javascript = new JavaScriptResolver(tree, (path) =>
      getOrCreate(this.manifests, path, () => this.readJson(path)),
    );
  }

  /** Undefined for a file that is absent or is no source. A JSON file is a module that exports its value. */
  summary(path: string): ModuleSummary | undefined {
    return getOrCreate(this.summaries, path, () => {
      const hash = languageOf(path) || path.endsWith('.json') ? this.tree.hash(path) : undefined;
      const extension = /\.\w+$/.exec(path)?.[0] ?? '.js';
      if (hash === undefined) return undefined;
      const packed = this.cache.get<PackedSummary>(['summary', extension, hash]);
      if (packed) return getOrCreate(unpacked, packed, () => unpack(packed));
      const summary = this.summarise(path, extension);
      const stored = pack(summary);
      this.cache.set(['summary', extension, hash], stored);
      return unpacked.set(stored, summary).get(stored);
    });
  }

  resolve(importer: string, specifier: string): Resolution {
    if (languageOf(importer) === 'python') {
      return getOrCreate(this.resolutions, `${importer}\0${specifier}`, () => this.python.resolve(importer, specifier));
    }
    return getOrCreate(this.resolutions, `${folderOf(importer)}/\0${specifier}`, () =>
      this.javascript.resolve(importer, specifier),
    );
  }

  /** A Python package's module of that name. */
  submodule(parent: Resolution, name: string): Resolution | undefined {
    return this.python.submodule(parent, name);
  }

  parentPackages(path: string): string[] {
    return this.python.parentPackages(path);
  }

  moduleName(path: string): string {
    return this.python.moduleName(path);
  }

  private summarise(path: string, extension: string): ModuleSummary {
    const language = languageOf(path) ?? 'javascript';
    if (language === 'javascript') loadCompiler(this.cache.folder);
    else if (!summarisePython) throw new PythonParserNeeded();
    try {
      const text = readSource(this.tree, path) ?? '';
      return language === 'python' && summarisePython
        ? summarisePython(text)
        : summariseTypeScript(`module${extension}`, text);
    } catch (error) {
      if (!(error instanceof RangeError || error instanceof UsageError)) throw error;
      const message = error instanceof RangeError ? 'it nests too deeply' : 'it is larger than the limit for a file';
      return { language, body: [], error: { line: 1, message } };
    }
  }

  private readJson(path: string): Record<string, unknown> | undefined {
    const text = readSource(this.tree, path);
    if (text === undefined) return undefined;
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      // Only a file with comments is worth loading the compiler for.
      value = this.cache.remember(
        ['loose-json', text],
        () => (loadCompiler(this.cache.folder), parseLooseJson(path, text) ?? null),
      );
    }
    return isRecord(value) ? value : undefined;
  }
}
