import type { Route } from '../routes/route.js';
import type { Span } from '../support/position.js';

// Everything here is plain JSON, so that it can be cached by the file's hash.

/** A word or phrase of a map file, and where it stands. */
export interface Located {
  text: string;
  span: Span;
}

export interface RouteMention extends Route {
  span: Span;
}

/** The content of one shell fence, with the fence's indent removed. */
export interface ShellBlock {
  code: string;
  /** The file's line that holds the first line of `code`. Later lines follow one to one. */
  line: number;
  /** How many columns were removed from each line. */
  indent: number;
}

export interface SubFeature {
  id: string;
  span: Span;
  description: string;
  retired: boolean;
}

export interface Recipe {
  /** The label without its IDs and markers. */
  title: string;
  ids: Located[];
  /** The bold label. */
  span: Span;
  /** The last line of the bullet. */
  endLine: number;
  /** Absent where `blocked` is there too: blocked wins. */
  knownBug?: { issue?: string };
  blocked?: { reason?: string };
  requires: Located[];
  needs: Located[];
  tags: string[];
  blocks: ShellBlock[];
}

export interface Family {
  /** The file's prefix (`F07`), or its stem. */
  id: string;
  file: string;
  title: string;
  /** Prose families have no header lines, and their IDs and commands follow no grammar. */
  style: 'executable' | 'prose';
  /** The name after "Driving it with". */
  harness?: string;
  /** Path prefixes and globs. */
  sources: Located[];
  needs: Located[];
  /** From an optional `Tags:` line. */
  tags: string[];
  /** The `Launch:` flags as shell text. */
  launch?: Located;
  /** False when there is no `Routes:` line; `Routes: none` declares an empty list. */
  declaresRoutes: boolean;
  routes: RouteMention[];
  subFeatures: SubFeature[];
  preconditions: ShellBlock[];
  recipes: Recipe[];
}

export interface Exclusion {
  routes: RouteMention[];
  reason?: string;
  span: Span;
}

/** The `README.md` beside the families. */
export interface MapIndex {
  file: string;
  exclusions: Exclusion[];
  baseline?: { commit: string; branch?: string; date?: string; span: Span };
}

export interface FeatureMap {
  folder: string;
  index?: MapIndex;
  /** In file order. */
  families: Family[];
}
