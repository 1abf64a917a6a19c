import { loadMap } from '../map/load.js';
import { loadCalls } from '../project/calls.js';
import { loadOwnership } from '../project/ownership.js';
import type { Workspace } from '../workspace/workspace.js';
import { readText } from '../repo/tree.js';
import { loadRoutes } from '../source/load-routes.js';
import { UsageError } from '../support/errors.js';
import type { Finding, Problem, Rule, RuleContext, Severity } from './rule.js';
import { severityOf } from './severity.js';

/** A rule that could not read its input. */
export interface RuleFailure {
  rule: string;
  message: string;
  help?: string;
  identity: string;
}

/** Plain JSON, so that it can be cached. */
export interface RuleRun {
  findings: Finding[];
  /** The rules that ran to their end. */
  completed: string[];
  failures: RuleFailure[];
}

/** Runs the rules that are not off. Bad input stops only the rules that read it: the caller decides what that means. */
export async function runRules(workspace: Workspace, rules: readonly Rule[], base?: Workspace): Promise<RuleRun> {
  const run: RuleRun = { findings: [], completed: [], failures: [] };
  for (const rule of rules) {
    const severity = severityOf(rule, workspace.config);
    if (severity === 'off') continue;
    const report = (problem: Problem): void => void run.findings.push(toFinding(rule.name, severity, problem));
    try {
      await rule.check({ ...queriesOf(workspace), base, report });
      run.completed.push(rule.name);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      run.failures.push({ rule: rule.name, message: error.message, help: error.help, identity: error.identity });
    }
  }
  return run;
}

function queriesOf(workspace: Workspace): Omit<RuleContext, 'base' | 'report'> {
  return {
    workspace,
    loadMap: () => loadMap(workspace),
    loadRoutes: () => loadRoutes(workspace),
    loadOwnership: () => loadOwnership(workspace),
    loadCalls: () => loadCalls(workspace),
    readText: (file) => readText(workspace.tree, file),
  };
}

/** Names each field, since rules often spread a whole route or recipe into a problem. */
function toFinding(rule: string, severity: Severity, problem: Problem): Finding {
  const { message, file, line, column = 1, endLine, endColumn, help, related = [], family, fix } = problem;
  return {
    rule,
    severity: problem.tentative ? 'warn' : severity,
    ...{ message, file, line, column, endLine, endColumn, help, related, family, fix },
  };
}
