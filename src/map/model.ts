import type { Route } from '../routes/route.js';
import type { Span } from '../support/position.js';

// Everything here is plain JSON, so that it can be cached by the file's hash.

/** A word or phrase of a map file, and where it stands. */
export interface Located {
  text: string;
  span: Span;
}

export interface RouteMention extends Route {
  /** Without the backticks. */
  span: Span;
  /** Its sentence speaks of something that is absent or another server's, though not plainly of this route. */
  hedged?: true;
}

/** Something that the reader could not make sense of, worded for the user. */
export interface Fault {
  /** What is wrong: the layout of a file, an ID, or the index. */
  kind: 'structure' | 'id' | 'index';
  message: string;
  help?: string;
  span: Span;
  /** It may be meant so. */
  tentative?: boolean;
}

/** An HTML comment outside code. `text` is what stands between the delimiters, trimmed. */
export interface Comment extends Located {
  /** The lines of what it is about: the block that it stands in or, on lines of its own, the next block or bullet. */
  target: { line: number; endLine: number };
}

/** The content of one shell fence, with the fence's indent removed. */
export interface ShellBlock {
  code: string;
  /** The file's line that holds the first line of `code`. Later lines follow one to one. */
  line: number;
  /** How many columns were removed from each line. */
  indent: number;
}

/** A code block under Driving that does not run: it has no tag, or that of another shell or of a transcript. */
export interface IdleFence {
  /** Its first line. */
  span: Span;
  holdsCommands: boolean;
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
  /** Where the bullet's first paragraph ends, and the indent of its content: the place for a new `Requires:` line. */
  intro: { endLine: number; endColumn: number; indent: number };
  /** Absent where `blocked` is there too: blocked wins. `issue` is the number, without `#`. */
  knownBug?: { issue?: string; severity?: string };
  blocked?: { reason?: string };
  requires: Located[];
  needs: Located[];
  tags: string[];
  /** From an optional `Timeout:` line. */
  timeoutSeconds?: number;
  blocks: ShellBlock[];
}

export interface Family {
  /** The file's prefix (`F07`), or its stem. */
  id: string;
  file: string;
  title: string;
  /**
   * The IDs and commands of a prose family follow no grammar: its `subFeatures` are a best reading, and it has no
   * `recipes` or `preconditions`. It may have header lines.
   */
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
  /** The `Source:` and `Routes:` lines, from the keyword to the end of the last line that they wrap to. */
  headers: { source?: Span; routes?: Span };
  /**
   * The routes that the text names, unless the family is executable and has a `Routes:` line. A path may be an example (`/pets/7`) and may
   * hold UNKNOWN_PART, so match it as a call. Routes that the text says are absent or another server's are left out.
   */
  mentions: RouteMention[];
  subFeatures: SubFeature[];
  /** The family's own IDs that the prose under Driving names outside any label. */
  idsInProse: string[];
  preconditions: ShellBlock[];
  /** Left out when there is none. */
  idleFences?: IdleFence[];
  recipes: Recipe[];
  comments: Comment[];
  /** Missing title, header line or section, unclosed label or fence, wrong file name, malformed ID, wrong prefix. */
  faults: Fault[];
}

/** Whether any of its recipes runs. The others are driven by a person or an agent, from their text. */
export function isScripted({ recipes }: Pick<Family, 'recipes'>): boolean {
  return recipes.some(({ blocks }) => blocks.length > 0);
}

export interface Exclusion {
  routes: RouteMention[];
  reason?: string;
  span: Span;
}

/** A link from the index to a markdown file. */
export interface IndexLink {
  /** From the repository root. */
  file: string;
  /** The link's destination. */
  span: Span;
}

/** `| F07 | [Pets](F07-pets.md) | ... | 2 |`. */
export interface IndexRow {
  id: Located;
  link?: IndexLink;
  /** The last cell, where it is a number. */
  count?: { value: number; span: Span };
  /** The whole line. */
  span: Span;
}

export interface IndexTable {
  columns: number;
  /** The line of dashes below its head. */
  rule: Span;
  /** The table's last line. */
  endLine: number;
  rows: IndexRow[];
}

/** The `README.md` beside the families. */
export interface MapIndex {
  file: string;
  /** The tables that list families: one, unless the index groups them under headings. Prose maps have none. */
  tables: IndexTable[];
  /** Every link to a markdown file in the map's folder, in a table, a list or prose. */
  links: IndexLink[];
  /** `**930 sub-features**`; the span is the number's. */
  total?: { value: number; span: Span };
  exclusions: Exclusion[];
  /** `span` covers `main@<sha> (<date>)`; `line` the whole line. A line that names no commit is a fault. */
  baseline?: { commit: string; branch?: string; date?: string; span: Span; line: Span };
  comments: Comment[];
  faults: Fault[];
}

export interface FeatureMap {
  folder: string;
  /** `prose` when no family is executable. */
  style: 'executable' | 'prose';
  /** False when no family has a `Routes:` line: such a map claims no ownership, and coverage counts mentions. */
  declaresRoutes: boolean;
  index?: MapIndex;
  /** In file order. */
  families: Family[];
}
