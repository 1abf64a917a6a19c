import type { Identities } from '../config/identity-keys.js';
import type { RecipeConfig } from '../config/recipe-keys.js';
import type { Located } from '../map/model.js';
import type { Span } from '../support/position.js';
import type { SharedScript } from './shared.js';

/** What the config says about the words of a recipe. */
export type ReadingConfig = RecipeConfig & { identities?: Identities };

// What a family's shell does, as plain JSON. Spans are in the family's file.

/** A request to the server under test, by `api`, `ws`, curl or a verb that the config describes. */
export interface RouteCall {
  /** `WS` for sockets. Method and path may hold UNKNOWN_PART (routes/match.ts). The path has no query string. */
  method: string;
  path: string;
  span: Span;
  /** The statuses that it accepts, such as `200` and `4xx`. Empty for the default, below 400; absent when not known. */
  expects?: string[];
  /** Names of the query parameters. One that holds UNKNOWN_PART may stand for any. */
  query: { name: string; span: Span }[];
  /** The `--json` text, which may hold UNKNOWN_PART. */
  body?: { text: string; span: Span };
  /** Response fields that `--check` and `--field` name; `--field` has no operator. */
  fields: { path: string; operator?: string; span: Span }[];
  /** Reaching no route is no mistake: it may go to another server, or the recipe judges the answer by itself. */
  mayMiss?: true;
  /** Where the shared script makes it. `span` is then the start of the family's file. */
  shared?: Span & { file: string };
  /** Made by a verb or program that the config describes: `path` is a template, and the request is not seen. */
  described?: true;
  /** Made by the login of this identity. Its spans are those of the name after `--as`. */
  login?: string;
}

/** A command that may call routes which we cannot see: a client program or an undescribed harness verb. */
export interface OpaqueCall {
  kind: 'program' | 'verb';
  name: string;
  span: Span;
}

/** The `# bug` comment at the end of a command. */
export interface BugMarker {
  span: Span;
  /** The file's lines that the marked command covers. */
  firstLine: number;
  lastLine: number;
  /** The text after `# bug:`. */
  predicate?: string;
}

/** Text that bash or a verb would refuse. */
export interface Mistake {
  message: string;
  help?: string;
  span: Span;
  /** It may be right under a harness that we do not know. */
  tentative?: boolean;
}

/** How the shell loses a failure. */
export type Loss =
  | 'negation'
  | 'and-list'
  | 'guard'
  | 'declaration'
  | 'argument'
  | 'substitution'
  | 'background'
  | 'condition'
  | 'shell';

/** A check whose failure the shell ignores. */
export interface DeadCheck {
  loss: Loss;
  /** The command, such as `test` or `ctl api`. */
  name: string;
  span: Span;
  /** Its output is kept, so a later check may notice. */
  tentative?: boolean;
}

/** The first read of a variable that has no value. */
export interface UnsetRead {
  name: string;
  span: Span;
  /** The recipe that sets it in vain: a later one, a blocked one or a known bug. */
  setBy?: number;
  /** A variable that is set, and is spelt nearly the same. */
  similar?: string;
}

/** The first read of a variable that an earlier recipe set. */
export interface BorrowedRead {
  name: string;
  span: Span;
  from: number;
}

export interface SharedResource {
  kind: 'port' | 'path';
  name: string;
  span: Span;
}

/** The preconditions, or one recipe. */
export interface Script {
  calls: RouteCall[];
  opaqueCalls: OpaqueCall[];
  /** The IDs that `--save ID/name` names. */
  saves: Located[];
  bugMarkers: BugMarker[];
  /** Indexes of the earlier recipes whose variables it reads. */
  readsFrom: number[];
  // Each of the following is left out when it is empty.
  syntaxErrors?: Mistake[];
  badArguments?: Mistake[];
  /** Markers that end no command, and malformed predicates. */
  badMarkers?: Mistake[];
  deadChecks?: DeadCheck[];
  unsetReads?: UnsetRead[];
  /** Calls of functions that only an earlier script defines. */
  lostFunctions?: Located[];
  borrowedReads?: BorrowedRead[];
  sharedResources?: SharedResource[];
  /** Each `sleep` that stands right before a check, outside any loop. */
  sleeps?: Span[];
}

export interface FamilyProgram {
  /** The family's file. */
  file: string;
  /** Its spans are in its own file. Its calls are among those of the preconditions. */
  shared?: SharedScript & { script: Script };
  preconditions: Script;
  /** One for each of the family's recipes, in the same order. */
  recipes: Script[];
}
