import { codeReader, recognise } from '../lint/recognise.js';
import { defineRule, type Finding, type Rule, type RuleDefinition } from '../lint/rule.js';
import { checkRuleNames, severityOf } from '../lint/severity.js';
import { UsageError, ifUnreadable } from '../support/errors.js';
import type { Base } from '../workspace/base.js';
import { workspaceAtRevision, type Workspace } from '../workspace/workspace.js';
import { judge, type Judgement } from './judge.js';
import type { Totals } from './survey.js';

export interface CheckOptions {
  /** Without one, the rules that compare are skipped. */
  base?: Base;
  /** Leaves out the findings that the base had. */
  onlyNew?: boolean;
  /** Run after the built-in rules. */
  rules?: readonly RuleDefinition[];
}

export interface CheckResult {
  /** No finding is an error. */
  ok: boolean;
  /** Sorted by place. */
  findings: Finding[];
  /** What `onlyNew` left out, and the label of the base that had it. */
  preexisting: { errors: number; warnings: number; base?: string };
  /** How many findings the accepted file covers. */
  accepted: number;
  /** How many findings comments in the map cover. */
  suppressed: number;
  totals: Totals;
  /** What was not checked, and why. */
  notes: string[];
}

export async function check(workspace: Workspace, options: CheckOptions = {}): Promise<CheckResult> {
  const { base, onlyNew } = options;
  const rules = (options.rules ?? []).map(defineRule);
  const judgement = await judge(workspace, rules, base);
  const notes = vouchFor(workspace, judgement, base);
  if (onlyNew && !base) notes.push('there is no base, so every finding counts as new; pass --base REV or --staged');

  const all = judgement.findings;
  const findings = onlyNew && base ? await introduced(all, workspace, base, rules) : all;
  const errors = countErrors(all) - countErrors(findings);
  return {
    ok: countErrors(findings) === 0,
    findings,
    preexisting: { errors, warnings: all.length - findings.length - errors, base: onlyNew ? base?.label : undefined },
    accepted: judgement.accepted.length,
    suppressed: judgement.suppressed,
    totals: judgement.totals,
    notes,
  };
}

export function countErrors(findings: readonly Finding[]): number {
  return findings.filter((finding) => finding.severity === 'error').length;
}

/** Throws where a green result would be over nothing. Otherwise says what was skipped. */
export function vouchFor(workspace: Workspace, judgement: Judgement, base: Base | undefined): string[] {
  const { rules, noServer, failures } = judgement;
  const notLoaded = checkRuleNames(
    workspace,
    rules.map((rule) => rule.name),
  );
  const fatal = noServer?.tolerated === false ? noServer : failures.find((f) => f.identity !== noServer?.identity);
  if (fatal) throw new UsageError(fatal.message, fatal.help, fatal.identity);

  const notes = [...judgement.notes];
  if (noServer) notes.push(`route rules were skipped: ${noServer.message}${noServer.help ? `; ${noServer.help}` : ''}`);
  const comparing = rules.filter((rule) => rule.needsBase && severityOf(rule, workspace.config) !== 'off');
  if (!base && comparing.length > 0) {
    const names = comparing.map((rule) => rule.name).join(', ');
    notes.push(`skipped ${names}: there is no base to compare with; pass --base REV`);
  }
  if (notLoaded.length > 0) notes.push(`skipped ${notLoaded.join(', ')}: not built in; pass --rules FILE`);
  return notes;
}

async function introduced(all: Finding[], workspace: Workspace, base: Base, rules: Rule[]): Promise<Finding[]> {
  const findings = await absentFrom(base.workspace, all, workspace, rules);
  const committing = workspace.tree.kind === 'index' && countErrors(findings) > 0;
  const merged = committing ? workspace.git?.tryCommit('MERGE_HEAD') : undefined;
  if (merged === undefined) return findings;
  const parent = await workspaceAtRevision(workspace, merged).catch(ifUnreadable(undefined));
  return parent ? absentFrom(parent, findings, workspace, rules) : findings;
}

async function absentFrom(before: Workspace, findings: Finding[], now: Workspace, rules: Rule[]): Promise<Finding[]> {
  if (findings.length === 0) return findings;
  // With today's severities, so that turning a rule on does not make its old faults new.
  const config = { ...before.config, rules: now.config.rules };
  const old = await judge({ ...before, config }, rules).catch(ifUnreadable(undefined));
  const codeAt = codeReader(before.tree);
  const known = (old?.findings ?? []).map((finding) => ({ ...finding, code: () => codeAt(finding) }));
  return recognise(findings, known, now.tree).fresh;
}
