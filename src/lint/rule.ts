import type { FeatureMap } from '../map/model.js';
import type { MatchedCall } from '../project/calls.js';
import type { Ownership } from '../project/ownership.js';
import type { Workspace } from '../workspace/workspace.js';
import type { RouteTable } from '../routes/table.js';
import type { Span } from '../support/position.js';

export type Severity = 'error' | 'warn';

/** A place in a file, as exact as is known. */
export interface Location extends Partial<Span> {
  file: string;
  line: number;
}

/** Replaces `span` with `text`. Without a span, `text` is the whole file. */
export interface Edit {
  file: string;
  span?: Span;
  text: string;
}

/** What a rule reports. */
export interface Problem extends Location {
  /** What was found, and what was expected. No line numbers: findings are recognised by it when lines move. */
  message: string;
  /** The next step. */
  help?: string;
  related?: (Location & { message: string })[];
  family?: string;
  /** At most a warning, whatever the rule's severity: the evidence is incomplete. */
  tentative?: boolean;
  /** Only where there is one right answer. */
  fix?: Edit[];
}

export interface Finding extends Omit<Problem, 'tentative' | 'related' | 'column'> {
  rule: string;
  severity: Severity;
  column: number;
  related: (Location & { message: string })[];
}

/** A small project that shows a rule at work. The reference prints it, and the tests run it. */
export interface RuleExample {
  title: string;
  files: Record<string, string>;
  /** The files of the base commit, for rules that compare. */
  base?: Record<string, string>;
  /** Each as `file:line:column message`. Empty for a valid example. */
  findings: string[];
}

/** What a rule may ask. It reads the project through the `load...` queries, which are computed once and shared. */
export interface RuleContext {
  workspace: Workspace;
  /** The version before the change, for a rule that `needsBase`. */
  base?: Workspace;
  report: (problem: Problem) => void;
  loadMap: () => Promise<FeatureMap>;
  loadRoutes: () => Promise<RouteTable>;
  loadOwnership: () => Promise<Ownership>;
  /** Every request that a recipe or precondition makes, with the routes that it reaches. */
  loadCalls: () => Promise<MatchedCall[]>;
  /** Any file of the version being checked, by its path from the repository root. */
  readText: (file: string) => string | undefined;
}

export interface Rule {
  /** `group/name`. */
  name: string;
  /** One line. */
  summary: string;
  /** Markdown: why it matters, and how to mend it. */
  description: string;
  defaultSeverity: Severity | 'off';
  /** Skipped, with a note, when there is no base. */
  needsBase?: boolean;
  examples: RuleExample[];
  check(context: RuleContext): void | Promise<void>;
}

/** A rule needs only a name and a check. */
export type RuleDefinition = Pick<Rule, 'name' | 'check'> & Partial<Rule>;

export function defineRule(rule: RuleDefinition): Rule {
  return { summary: '', description: '', defaultSeverity: 'error', examples: [], ...rule };
}
