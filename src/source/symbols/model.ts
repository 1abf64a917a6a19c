import type { Lines } from '../syntax/summary.js';
import type { Term } from './terms.js';

/** What impact analysis keeps of a source file: its symbols, and what each refers to. Plain JSON. */
export interface Outline {
  /** In source order, each after its owner. */
  units: Unit[];
  /** Every specifier that the file imports, at the top or in a function. */
  imports: string[];
  /** What other files can import. Python's own declarations are all visible, and are not listed. */
  exports: [name: string, term: Term][];
  /** The specifiers of `export *` and `import *`. */
  stars: string[];
  /** The line of the first syntax error. */
  brokenAt?: number;
}

/** The smallest piece of code that can be said to have changed. */
export interface Unit extends Lines {
  /**
   * An `object` is a literal whose properties are units of their own. An `effect` is a statement that runs when the
   * module loads. A `site` is a call or an inline function that the route table points at.
   */
  kind: 'function' | 'value' | 'class' | 'method' | 'object' | 'property' | 'effect' | 'site';
  /** `tax`, `Store.save`, or `petRoutes/schema` for a variable of a function that registers routes. */
  name: string;
  /** Blind to comments, formatting and position, and to the units that it holds. */
  hash: string;
  refs: Term[];
  /** What a Python function's annotations name. It counts only where the function is handed to a framework. */
  annotations?: Term[];
  /** Its outermost loops: what their items come from, and those of `refs` that only their bodies use. */
  loops?: { over: Term[]; refs: Term[] }[];
  /** The index of a member's class or object. */
  owner?: number;
  /** The keys of the route table's ranges that it stands for. */
  sites?: string[];
  /** What a variable holds, or a function returns. */
  type?: Term;
  bases?: Term[];
  /** What a class's fields hold. */
  fields?: [name: string, type: Term][];
  /** The last segments of string literals that look like file names. */
  fileNames?: string[];
  /** It holds calls that register routes or hooks, so it runs at start-up. */
  registers?: true;
  /** Declaring it runs code: a call or a decorator. */
  active?: true;
  /** A class's; and a method's, unless they are all known to hand it to nobody. */
  decorators?: Term[];
  /** A method that the language calls, without anyone naming it. */
  implicit?: true;
}

/** The lines that the route table points at in one file, as `rangeKey`s. */
export interface Sites {
  /** Registrations of routes, hooks and middleware. */
  calls: string[];
  handlers: string[];
}

export const NO_SITES: Sites = { calls: [], handlers: [] };

/** The name of the unit that `module.exports = ...` declares. */
export const COMMON_JS = 'exports';

/** The name of the effect that holds `if __name__ == "__main__"`, which runs in the entry alone. */
export const SCRIPT_BLOCK = '__main__';

export function rangeKey({ line, endLine }: Lines): string {
  return `${line}-${endLine}`;
}

export function rangeOf(key: string): Lines {
  const [line = 0, endLine = line] = key.split('-').map(Number);
  return { line, endLine };
}

export function encloses(outer: Lines, inner: Lines): boolean {
  return outer.line <= inner.line && inner.endLine <= outer.endLine;
}

/** `save` for `Store.save`. */
export function memberName({ name }: Unit, owner: Unit): string {
  return name.slice(owner.name.length + 1);
}
