import type { Base } from '../workspace/base.js';
import { derive } from '../workspace/derive.js';
import type { Workspace } from '../workspace/workspace.js';
import { compareText, uniqueBy } from '../support/collections.js';
import { applyAccepted } from '../lint/accepted.js';
import type { Finding, Problem, Rule } from '../lint/rule.js';
import type { RuleRun } from '../lint/run-rules.js';
import { severityOf } from '../lint/severity.js';
import { applySuppressions } from '../lint/suppressions.js';
import type { Survey } from './survey.js';

/** The engine reports under these names itself, since it takes every other rule's findings to tell. */
export const SUPPRESSION_RULE = 'map/suppression';
export const ACCEPTED_RULE = 'map/accepted';

/** What the rules say of one version. */
export interface Judgement extends Survey {
  /** Findings that are not reported, because the accepted file holds them. */
  accepted: Finding[];
  suppressed: number;
}

export async function judge(workspace: Workspace, custom: readonly Rule[], base?: Base): Promise<Judgement> {
  const survey = await derive(workspace, ['survey', ...settingsOf(workspace)], async (recorded) =>
    (await import('./survey.js')).survey(recorded),
  );
  const runs: RuleRun[] = [survey];
  if (base) runs.push(await compareWithBase(workspace, base));
  if (custom.length > 0) {
    const { runCustomRules } = await import('./custom.js');
    runs.push(await runCustomRules(workspace, custom, survey.rules, base?.workspace));
  }
  const rules = [...survey.rules, ...custom];
  const completed = runs.flatMap((run) => run.completed);
  const found = sortFindings(runs.flatMap((run) => run.findings));

  const names = rules.map((rule) => rule.name);
  const suppression = applySuppressions(found, survey.suppressions, names, completed);
  const own = (name: string, problems: Problem[]): Finding[] => {
    const rule = rules.find((other) => other.name === name);
    const severity = rule ? severityOf(rule, workspace.config) : 'off';
    return severity === 'off'
      ? []
      : problems.map((problem) => ({ rule: name, severity, column: 1, related: [], ...problem }));
  };
  const unsuppressed = [...suppression.kept, ...own(SUPPRESSION_RULE, suppression.problems)];
  const acceptance = applyAccepted(workspace, unsuppressed, completed);
  return {
    ...survey,
    rules,
    completed,
    failures: runs.flatMap((run) => run.failures),
    findings: sortFindings([...acceptance.kept, ...own(ACCEPTED_RULE, acceptance.problems)]),
    accepted: acceptance.accepted,
    suppressed: found.length - suppression.kept.length,
  };
}

/** By place. A rule that reaches one place twice, as through a loop, reports it once. */
export function sortFindings(findings: readonly Finding[]): Finding[] {
  return uniqueBy(findings, (f) => [f.rule, f.file, f.line, f.column, f.message].join('\0')).sort(
    (a, b) =>
      compareText(a.file, b.file) ||
      a.line - b.line ||
      a.column - b.column ||
      compareText(a.rule, b.rule) ||
      compareText(a.message, b.message),
  );
}

function compareWithBase(workspace: Workspace, base: Base): Promise<RuleRun> {
  const compare = async (current: Workspace): Promise<RuleRun> =>
    (await import('./survey.js')).compareWithBase(current, base.workspace);
  // A commit's id stands for all of its files; another base has no such name.
  if (base.commit === undefined) return compare(workspace);
  return derive(workspace, ['survey of change', base.commit, base.workspace.config, ...settingsOf(workspace)], compare);
}

function settingsOf({ config, configFile }: Workspace): unknown[] {
  return [config, configFile];
}
