import type { Workspace } from '../../workspace/workspace.js';
import type { Cache } from '../../repo/cache.js';
import { folderOf } from '../../repo/paths.js';
import { readSource, type Tree } from '../../repo/tree.js';
import { getOrCreate, isRecord } from '../../support/collections.js';
import { PythonResolver } from '../languages/python/resolver.js';
import { loadCompiler } from '../languages/javascript/parser/compiler.js';
import { JavaScriptResolver } from '../languages/javascript/resolver.js';
import { parseLooseJson } from '../languages/javascript/parser/summarise.js';
import { Summaries, withParsers } from './summaries.js';
import { languageOf, type ModuleSummary } from '../syntax/summary.js';

export type Resolution =
  | { kind: 'file'; path: string }
  /** A Python package without `__init__.py`. An installed package of its `name` would win over it. */
  | { kind: 'namespace'; folders: string[]; name?: string }
  | { kind: 'external'; name: string }
  | { kind: 'missing' };

/** Runs `work` over a version's source files, perhaps twice: see `withParsers`. */
export function withModules<T>(
  { tree, cache }: Pick<Workspace, 'tree' | 'cache'>,
  work: (modules: Modules) => T,
): Promise<T> {
  const modules = new Modules(tree, cache, new Summaries(tree, cache));
  return withParsers(() => work(modules));
}

/** The source files of a tree as summaries, and the imports between them. */
export class Modules {
  private readonly python: PythonResolver;
  private readonly javascript: JavaScriptResolver;
  private readonly resolutions = new Map<string, Resolution>();
  private readonly manifests = new Map<string, Record<string, unknown> | undefined>();

  constructor(
    private readonly tree: Tree,
    private readonly cache: Cache,
    private readonly summaries: Summaries,
  ) {
    this.python = new PythonResolver(tree);
    this.javascript = new JavaScriptResolver(tree, (path) =>
      getOrCreate(this.manifests, path, () => this.readJson(path)),
    );
  }

  summary(path: string): ModuleSummary | undefined {
    return this.summaries.of(path);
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
