import type { Span } from '../support/position.js';

// What a family's shell does, as plain JSON. Spans are in the family's file.

/** A request to the server under test, by `api`, `ws`, curl or a verb that the config describes. */
export interface RouteCall {
  /** `WS` for sockets. Method and path may hold UNKNOWN_PART (routes/match.ts). The path has no query string. */
  method: string;
  path: string;
  span: Span;
  /** The statuses that it accepts, such as `200` and `4xx`. Empty for the default, below 400; absent when not known. */
  expects?: string[];
  /** Names of the query parameters. */
  query: { name: string; span: Span }[];
  /** The `--json` text, which may hold UNKNOWN_PART. */
  body?: { text: string; span: Span };
  /** Response fields that `--check` and `--field` name; `--field` has no operator. */
  fields: { path: string; operator?: string; span: Span }[];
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

/** The preconditions, or one recipe. */
export interface Script {
  calls: RouteCall[];
  opaqueCalls: OpaqueCall[];
  bugMarkers: BugMarker[];
  /** Indexes of the earlier recipes whose variables it reads. */
  readsFrom: number[];
}

export interface FamilyProgram {
  /** The family's file. */
  file: string;
  preconditions: Script;
  /** One for each of the family's recipes, in the same order. */
  recipes: Script[];
}
