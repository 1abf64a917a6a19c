import { countErrors, type CheckResult } from '../check/check.js';
import type { Finding, Location } from '../lint/rule.js';

export function checkJson({ findings, preexisting, accepted, suppressed, totals, notes }: CheckResult): object {
  const errors = countErrors(findings);
  return {
    findings: findings.map(findingJson),
    summary: { errors, warnings: findings.length - errors, accepted, suppressed, ...totals },
    preexisting: { errors: preexisting.errors, warnings: preexisting.warnings },
    notes,
  };
}

export function findingJson(finding: Finding): object {
  const { rule, severity, message, related, help = null, family = null, fix = [] } = finding;
  return {
    rule,
    severity,
    message,
    ...placeJson(finding),
    related: related.map((other) => ({ message: other.message, ...placeJson(other) })),
    help,
    family,
    fixable: fix.length > 0,
  };
}

function placeJson({ file, line, column = 1, endLine, endColumn }: Location): object {
  return { file, line, column, endLine, endColumn };
}
