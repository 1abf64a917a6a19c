import type { Cache } from '../../repo/cache.js';
import type { Tree } from '../../repo/tree.js';
import type { Semantics } from '../evaluate/semantics.js';
import type { SymbolRules } from '../symbols/rules.js';
import type { Link, Resolver } from '../syntax/linkage.js';
import type { LoadingRules } from '../syntax/mentions.js';
import type { RequestReader } from '../syntax/request-shape.js';
import type { ModuleSummary } from '../syntax/summary.js';
import type { Packaging } from './packaging.js';

export type Summariser = (path: string, text: string) => ModuleSummary;

/** All that differs between languages. */
export interface Language {
  isSource(path: string): boolean;
  /** Files that are no source, and that its code can import all the same. */
  isData?(path: string): boolean;
  /** Files that mark the folder of a project. */
  projectFiles: readonly string[];
  /** Matches a call that may register a route, on whatever object. It only orders the reading. */
  registration: RegExp;
  /**
   * What a text may import, without parsing it. It may list too much, and never too little. Without it, files that
   * start-up loads and that do not look like routing are not checked for routes.
   */
  scanImports?: (text: string) => Link[];
  /** How its frameworks are usually given a handler. */
  handlers: 'argument' | 'decorated';
  /** Its programs start in a function that the search for servers finds, so no other file launches one. */
  hasMainFunction?: true;
  /** Called on the first miss of the cache. */
  loadParser(): Summariser | Promise<Summariser>;
  createResolver(tree: Tree, cache: Cache): Resolver;
  semantics: Semantics;
  symbols: SymbolRules;
  /** Absent where code is loaded by imports alone. */
  loading?: LoadingRules;
  packaging?: Packaging;
  /** For `draft`: reads what routes expect to be sent. */
  loadRequestReader?(): Promise<RequestReader>;
  /** For `init`: how the project in `folder` says that its server is built and started, from there. */
  launchCommands?(tree: Tree, folder: string, entry: string): { build?: string; start?: string };
  /** The folders in which a project keeps the programs that it has installed. */
  programFolders?: readonly string[];
}
