import type { Located } from './model.js';

/** Something of the repository that a family's text names. Plain JSON. */
export interface Citation extends Located {
  /**
   * A `path` may start anywhere, and a `link` starts at the family's file. A `script` is a package's, and a `target`
   * a Makefile's or justfile's. An `address` is a URL's path. A `label` is a text of the user interface.
   */
  kind: 'path' | 'link' | 'script' | 'target' | 'testId' | 'address' | 'label';
  /** Its form or the words around it show the kind. Otherwise it is a guess, which only a match bears out. */
  firm: boolean;
  /** The last line that a path cites. */
  line?: number;
  /** What follows `#` in a link. */
  anchor?: string;
  /** A path that a command runs. */
  run?: true;
  /** A path that the text says is written, or that it spells below a variable. */
  made?: true;
  /** A test id of which only the start is given. */
  partial?: true;
  /** The port of a loopback address. */
  port?: string;
}
