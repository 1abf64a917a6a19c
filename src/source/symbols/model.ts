import type { Lines } from '../syntax/summary.js';
import type { Term } from './terms.js';

/** What impact analysis keeps of a source file: its symbols, and what each refers to. Plain JSON. */
export interface Outline {
  /** In source order, each after its owner. */
  units: Unit[];
  /** Every specifier that the file imports, at the top or in a function. */
  imports: string[];
  /** Those that it imports for their types alone. */
  typeImports?: string[];
  /** The modules that it imports as it loads, in order. */
  loadOrder?: [module: Term, line: number][];
  /** What other files can import. Python's own declarations are all visible, and are not listed. */
  exports: [name: string, term: Term][];
  /** The specifiers of `export *` and `import *`. */
  stars: string[];
  /** The line of the first syntax error. */
  brokenAt?: number;
}

export type UnitKind =
  | 'function'
  | 'value'
  | 'class'
  | 'method'
  | 'field'
  /** A literal whose properties are units of their own. */
  | 'object'
  | 'property'
  /** A statement that runs when the module loads. */
  | 'effect'
  /** A call or an inline function that the route table points at. */
  | 'site'
  /** A function inside other code, which does not call it on the spot. */
  | 'closure'
  /** An entry in a container's lists. */
  | 'listing'
  /** Tells a container what to give for a token. */
  | 'provider'
  /** An interface, which any class with its members fits, or an alias of a type. It is no code. */
  | 'type';

/** The smallest piece of code that can be said to have changed. */
export interface Unit extends Lines {
  kind: UnitKind;
  /** `tax`, `Store.save`, or `petRoutes/schema` for what stands inside a function. */
  name: string;
  /** Blind to comments, formatting, position and erased types, and to the units that it holds. */
  hash: string;
  /** All that its code mentions. */
  refs: Term[];
  /** What its code only passes on. Whatever else it mentions, it uses. */
  handovers?: Handover[];
  /** What its code changes outside itself. UNKNOWN where it throws or waits. */
  effects?: Term[];
  /** A function's, with `*` before one that takes the rest. Those that it uses itself are empty. */
  parameters?: string[];
  /** What a Python function's annotations name. It counts only where the function is handed to a framework. */
  annotations?: Term[];
  /** The index of a member's class or object. */
  owner?: number;
  /** For a unit that no declaration names: its number in terms, and the index of the unit around it. */
  id?: number;
  within?: number;
  /** The keys of the route table's ranges that it stands for. */
  sites?: string[];
  /** What a site registers on. */
  router?: Term;
  /** What a variable or a field holds, a function returns or a provider gives. */
  type?: Term;
  /** How a variable or a field makes its object, where it gets none from elsewhere. */
  made?: Term;
  /** The name under which it enters a model in a package's registry. */
  model?: string;
  /** The string that a constant holds. */
  text?: string;
  /** What a container is asked for to fill a field, or what a provider answers to. */
  token?: Term;
  bases?: Term[];
  implements?: Term[];
  /** The members that a class must have to fit an interface. */
  required?: string[];
  /** What an interface's fields hold. */
  fields?: [name: string, type: Term][];
  /** The channels that it can put work on, and the one that a decorator has it take work from. */
  feeds?: Channel[];
  consumes?: Channel;
  /** It holds calls that register routes or hooks, so it runs at start-up. */
  registers?: true;
  /** Declaring it runs code: a call or a decorator. */
  active?: true;
  /** Those that may hand it to somebody, each as the term that is called with it. */
  decorators?: Term[];
  /** A method that the language calls, without anyone naming it. */
  implicit?: true;
  /** A method that is read as a field is. */
  getter?: true;
  /** The templates that its code has rendered. A name that is computed is empty. */
  renders?: string[];
  /** A function that is no class's method, and uses the object that it is called on. */
  usesReceiver?: true;
  /** A field that is declared with no value. */
  bare?: true;
  /** A field whose value is worked out once, for the class. */
  shared?: true;
  /** A member that belongs to the class alone, and to none of its objects. */
  static?: true;
  /** A field that a container fills, by its `token` or else its type. */
  injected?: true;
  /** A framework that is given it at start-up does not start. */
  refused?: true;
  /** The terms that it only writes to a log. */
  logged?: Term[];
}

export interface Handover {
  /** A term among the unit's `refs`, or one of its parameters. */
  what: Term;
  to: Destination;
}

/** Where a value goes, when the code that mentions it does not use it. */
export type Destination =
  /** A function returns it, or a variable holds it. */
  | { kind: 'result' }
  | { kind: 'nowhere' }
  | { kind: 'place'; place: Term }
  /** A closure of the unit captures it. */
  | { kind: 'closure'; closure: Term }
  | { kind: 'channel'; channel: Channel }
  /** Without a `result`, that of the call is used on the spot. */
  | { kind: 'argument'; callee: Term; at: number | string; result?: Destination };

/** A package's way of getting work from some code to other code, such as a queue with a name. */
export interface Channel {
  kind: string;
  name?: Term;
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

/** The name of the property that stands for `...others` in an object literal. */
export const SPREAD = '...';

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
