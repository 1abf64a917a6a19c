import { requireFilesOnDisk, type Workspace } from '../workspace/workspace.js';
import { writeInRepository } from '../support/files.js';
import { acceptedFile, formatAccepted } from '../lint/accepted.js';
import { vouchFor, type CheckOptions } from './check.js';
import { ACCEPTED_RULE, judge } from './judge.js';
import { defineRule, type Finding } from '../lint/rule.js';

/** Records today's findings, so that only later ones are reported. */
export async function acceptFindings(
  workspace: Workspace,
  { base, rules = [] }: Omit<CheckOptions, 'onlyNew'> = {},
): Promise<{ file: string; accepted: Finding[] }> {
  requireFilesOnDisk(workspace, 'check --accept');
  const judgement = await judge(workspace, rules.map(defineRule), base);
  vouchFor(workspace, judgement, base);
  const accepted = [...judgement.accepted, ...judgement.findings.filter(({ rule }) => rule !== ACCEPTED_RULE)];
  const file = acceptedFile(workspace);
  writeInRepository(workspace.root, file, formatAccepted(workspace, accepted, judgement.completed));
  return { file, accepted };
}
