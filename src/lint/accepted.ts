import { formatList, parseList, snapshotFile } from '../project/snapshot.js';
import type { Workspace } from '../workspace/workspace.js';
import { readText } from '../repo/tree.js';
import { compareText, isRecord } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { codeReader, recognise } from './recognise.js';
import type { Finding, Problem } from './rule.js';

interface Entry {
  rule: string;
  file: string;
  message: string;
  /** Tells findings with one message apart: a fingerprint of the line's text. */
  code?: string;
}

export function acceptedFile(workspace: Workspace): string {
  return snapshotFile(workspace, 'accepted.json');
}

/** Splits off the accepted findings, and reports the entries of `completed` rules that match none. */
export function applyAccepted(
  workspace: Workspace,
  findings: Finding[],
  completed: readonly string[],
): { kept: Finding[]; accepted: Finding[]; problems: Problem[] } {
  const known = readEntries(workspace).map((entry) => ({ ...entry, code: () => entry.code }));
  if (known.length === 0) return { kept: findings, accepted: [], problems: [] };
  const { fresh, gone } = recognise(findings, known, workspace.tree);
  const kept = new Set(fresh);
  const problems = gone
    .filter(({ rule }) => completed.includes(rule))
    .map(({ rule, message, line }) => ({
      file: acceptedFile(workspace),
      line,
      message: `an accepted ${rule} finding is gone: ${message}`,
      help: 'delete this entry, or run `featuremap check --accept` to record the findings anew',
    }));
  return { kept: fresh, accepted: findings.filter((finding) => !kept.has(finding)), problems };
}

/** The accepted file for `findings`. Entries of rules that did not run stay, since nothing says that they are gone. */
export function formatAccepted(
  workspace: Workspace,
  findings: readonly Finding[],
  completed: readonly string[],
): string {
  const codeAt = codeReader(workspace.tree);
  const entries = [
    ...readEntries(workspace).filter(({ rule }) => !completed.includes(rule)),
    ...findings.map((finding) => ({ ...finding, code: codeAt(finding) })),
  ].map(({ rule, file, message, code }) => ({ rule, file, message, code }));
  const order = ({ file, rule, message, code }: Entry): string => [file, rule, message, code].join('\0');
  return formatList(
    'findings',
    entries.sort((a, b) => compareText(order(a), order(b))),
  );
}

function readEntries(workspace: Workspace): (Entry & { line: number })[] {
  const file = acceptedFile(workspace);
  const text = readText(workspace.tree, file);
  if (text === undefined) return [];
  const damaged = (place: string): UsageError =>
    new UsageError(
      `${place} is not a list of accepted findings`,
      'mend its JSON, or delete it and run `featuremap check --accept`',
    );
  const entries = parseList(file, text, 'findings');
  if (!entries) throw damaged(file);
  return entries.map(({ value, line }) => {
    if (!isEntry(value)) throw damaged(`${file}:${line}`);
    return { rule: value.rule, file: value.file, message: value.message, code: value.code, line };
  });
}

function isEntry(value: unknown): value is Entry {
  return isRecord(value) && [value.rule, value.file, value.message].every((field) => typeof field === 'string');
}
