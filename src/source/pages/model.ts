import type { Tree } from '../../repo/tree.js';
import type { Unresolved } from '../../routes/table.js';
import type { Place } from '../../support/position.js';
import type { Constants } from './constants.js';

/** An address of a front end. `file` and `line` are where it is declared. Plain JSON. */
export interface Page extends Place {
  /** A template, as a route's. */
  path: string;
  /** The app's base path, with which `path` starts. */
  base: string;
  /** The files that are this page alone. */
  own: string[];
  /** The layouts, middleware and other files that the framework puts around it. */
  frames: string[];
  /** It answers with data, and shows nothing. */
  endpoint?: true;
}

export interface PageTable {
  /** The folders of the packages that were read. */
  frontEnds: string[];
  /** With the endpoints of frameworks whose server we do not read. */
  pages: Page[];
  /** While there are any, the table may be incomplete. */
  unresolved: Unresolved[];
}

/** One package that has pages, as its framework's reader sees it. */
export interface App {
  tree: Tree;
  folder: string;
  /** The version ranges of what it depends on. */
  dependencies: Record<string, unknown>;
  constants: Constants;
  /** Its source files whose text matches. */
  sourcesMatching(pattern: RegExp): string[];
  /** Where each way of writing `paths` leads. */
  add(paths: readonly string[], page: Omit<Page, 'path'>): void;
  cannotTell(place: Place, message: string): void;
}

export interface PageFramework {
  /** A package that depends on one of these is an app. */
  packages: readonly string[];
  /** So is a folder with this file, given without its extension, where a package above it has the dependency. */
  configFile?: string;
  read(app: App): void;
}
