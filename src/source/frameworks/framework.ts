import type { Tree } from '../../repo/tree.js';
import type { Machine, ModelPattern, Models } from '../evaluate/machine.js';
import type { Module } from '../evaluate/scope.js';
import type { Language } from '../languages/language.js';
import type { Wiring } from '../symbols/rules.js';
import type { Call } from '../syntax/summary.js';
import type { Routing } from './routing.js';

export interface Model {
  /** What the framework's exports do, by dotted name: `express.Router`. */
  exports: Models;
  /** Other packages' routers that are built on the framework's. */
  patterns?: ModelPattern[];
  /** For frameworks whose app is the entry module itself: called once that has run. */
  serveModule?(entry: Module): void;
  /** For servers whose app is made by a runner: called when the entry made none. */
  adopt?(entry: Module): void;
  /** For frameworks whose routes are files: called when the entry is a folder. */
  serveFolder?(folder: string): void;
  /** Called once the program has run. */
  finish?(): void;
}

/** Matches a file that calls a package's default export, under whatever name, or that matches `usual`. */
export function callsDefaultOf(name: string, usual: RegExp): RegExp {
  const imported = `\\b(?:import|const|let|var) (?:\\* as )?(\\w+)(?:, \\{[^}]*\\})? (?:from |= require\\()['"]${name}['"]`;
  return new RegExp(`${imported}[^]{0,20000}?\\b\\1(?:<[^(]{0,200}>)?\\(|${usual.source}`, usual.flags);
}

export interface Framework {
  /** As route tables call it. */
  name: string;
  /** As messages call it. Absent for a package that only adds to another framework. */
  title?: string;
  language: Language;
  /** Matches the text of a file that may make or fill one of its routers. It only decides which files are read first. */
  mention?: RegExp;
  /** Matches the text of a file that may make its app, when we search for a server. */
  creation?: RegExp;
  /** Its entry is the file that is its app, and not one that launches it. */
  entryIsApp?: true;
  /** Its server does not displace that of another framework, which a project may have relied on being the only one. */
  givesWay?: true;
  /** For frameworks whose routes are files: the folders that may be a server's entry. */
  serverFolders?: (tree: Tree, files: readonly string[]) => string[];
  /**
   * Absent where the most exact route answers. `ordered`: routes are tried as they were registered. `chained`: so too,
   * and a mounted router's middleware also sees the requests that a later route answers.
   */
  dispatch?: 'ordered' | 'chained';
  /** The methods that register a route, besides HTTP's verbs. They tell a router that we lost track of. */
  registers?: readonly string[];
  /** Its exports through which any file can get at the app, by dotted name. */
  ambient?: readonly string[];
  /** The methods that mount a router. */
  mounts?: readonly string[];
  /** Matches the functions of packages without a model that turn the user's code into routes. */
  routeMakers?: RegExp;
  /** The files that it loads because of their names, with no import. */
  loadsByName?: RegExp;
  /**
   * The middleware among a call's arguments, where that does not stand between the path and a last argument.
   * Undefined for a call in which it does.
   */
  middlewareIn?(method: string, args: Call['args']): Call['args'] | undefined;
  /** What it calls to supply a handler's parameter. */
  injectors?: readonly string[];
  /** What impact analysis must know of its container and its schemas. */
  wiring?: Wiring;
  /** The command that usually starts it on `$PORT`. */
  startCommand?(tree: Tree, entry: string): string;
  model(routing: Routing, machine: Machine): Model;
}
