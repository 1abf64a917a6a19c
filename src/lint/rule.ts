import type { Workspace } from '../project/workspace.js';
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

export function defineRule(rule: Rule): Rule {
  return rule;
}
