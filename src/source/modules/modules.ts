import type { Cache } from '../../repo/cache.js';
import { type Tree } from '../../repo/tree.js';
import { getOrCreate } from '../../support/collections.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Language } from '../languages/language.js';
import type { Resolver } from '../syntax/linkage.js';
import { type ModuleSummary } from '../syntax/summary.js';
import { Summaries, withParsers } from './summaries.js';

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
  private readonly resolvers = new Map<Language, Resolver>();

  constructor(
    private readonly tree: Tree,
    private readonly cache: Cache,
    private readonly summaries: Summaries,
  ) {}

  summary(path: string): ModuleSummary | undefined {
    return this.summaries.of(path);
  }

  resolver(language: Language): Resolver {
    return getOrCreate(this.resolvers, language, () => language.createResolver(this.tree, this.cache));
  }
}
