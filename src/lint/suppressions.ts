import { groupBy } from '../support/collections.js';
import type { Suppression } from './read-suppressions.js';
import type { Finding, Problem } from './rule.js';
import { misspeltRule } from './severity.js';

/** Drops the findings that a comment covers, and reports the comments that are malformed or cover none. */
export function applySuppressions(
  findings: readonly Finding[],
  suppressions: readonly Suppression[],
  knownRules: readonly string[],
  completed: readonly string[],
): { kept: Finding[]; problems: Problem[] } {
  const valid = groupBy(
    suppressions.filter(({ reason }) => reason !== ''),
    ({ file, rule }) => `${file}\0${rule}`,
  );
  const used = new Set<Suppression>();
  const kept = findings.filter(({ file, rule, line }) => {
    const covering = valid
      .get(`${file}\0${rule}`)
      ?.filter((other) => other.firstLine <= line && line <= other.lastLine);
    covering?.forEach((suppression) => used.add(suppression));
    return !covering?.length;
  });
  const problems = suppressions.flatMap((suppression) => {
    const fault = used.has(suppression) ? undefined : faultOf(suppression, knownRules, completed);
    return fault ? { file: suppression.file, ...suppression.span, ...fault } : [];
  });
  return { kept, problems };
}

function faultOf(
  { rule, reason }: Suppression,
  knownRules: readonly string[],
  completed: readonly string[],
): Pick<Problem, 'message' | 'help'> | undefined {
  if (rule === '') return { message: 'this suppression names no rule', help: 'write `featuremap-ignore RULE: reason`' };
  const meant = misspeltRule(rule, knownRules);
  if (meant) return { message: `this suppression names ${rule}, which is not a rule`, help: `did you mean ${meant}?` };
  if (reason === '') {
    return {
      message: `the suppression of ${rule} gives no reason, so it has no effect`,
      help: `write \`featuremap-ignore ${rule}: reason\``,
    };
  }
  if (!completed.includes(rule)) return undefined;
  return {
    message: `the suppression of ${rule} matches no finding`,
    help: 'delete the comment, or move it to the line of the finding or the line above',
  };
}
