import type { Loss } from '../model.js';
import type { Range } from './source.js';

/** A command that is run for its exit status. */
export interface ShellCheck {
  name: string;
  at: Range;
  /** `test` is any judging program; `assertion` a request with stated expectations; `request` one without. */
  kind: 'test' | 'assertion' | 'request';
  /** An assertion about what the answer holds, which makes it more than a step with an expected status. */
  inspects?: boolean;
  /** It prints one value, and not that value when it fails. */
  printsValue?: boolean;
  /** The variables that its output sets, when that is given to `eval`. */
  assigns?: string[];
  /** Its output goes to a file or a pipe. */
  outputKept?: boolean;
}

/** What is known of a command's exit status. */
export interface CommandEffect {
  succeeds?: boolean;
  /** The checks whose failure makes it fail. */
  checks: readonly ShellCheck[];
  /** Checks that make it fail without `set -e` taking notice: they count only if nothing runs afterwards. */
  exempt?: readonly { check: ShellCheck; loss: Loss }[];
}

export const UNDECIDED: CommandEffect = { checks: [] };
export const SUCCESS: CommandEffect = { succeeds: true, checks: [] };

/** The outcome as the caller of a function or subshell sees it: one status, whatever gave it. */
export function enclosed({ succeeds, checks, exempt = [] }: CommandEffect): CommandEffect {
  return { succeeds, checks: [...checks, ...exempt.map(({ check }) => check)] };
}

/** One of the outcomes, not knowing which. */
export function anyOf(outcomes: readonly CommandEffect[]): CommandEffect {
  return {
    checks: [...new Set(outcomes.flatMap(({ checks }) => checks))],
    exempt: outcomes.flatMap(({ exempt }) => exempt ?? []),
  };
}

/** A program such as `grep` without `-q`: where its output is captured, that is what it is run for. */
export function isFilter({ kind, printsValue }: ShellCheck): boolean {
  return kind === 'test' && printsValue === true;
}
