import { countErrors, type CheckResult } from '../check/check.js';
import { lineReader } from '../lint/lines.js';
import type { Finding } from '../lint/rule.js';
import type { Tree } from '../repo/tree.js';
import { groupBy } from '../support/collections.js';
import { count } from '../support/text.js';
import { codeFrame, formatPlace } from './findings-frame.js';
import type { Palette } from './terminal.js';

/** For each rule: how many findings get a code frame, and how many are shown at all. The others get one line. */
const SHOWN = { warn: { framed: 2, listed: 12 }, error: { framed: 10, listed: 200 } };

/** The findings, then notes and a summary. */
export function renderCheck(result: CheckResult, tree: Tree, style: Palette, { all = false } = {}): string[] {
  return [...renderFindings(result.findings, tree, style, { all }), ...renderOutcome(result, style)];
}

/** By rule. Errors come last, nearest the prompt. */
export function renderFindings(found: readonly Finding[], tree: Tree, style: Palette, { all = false } = {}): string[] {
  const lineAt = lineReader(tree);
  return (['warn', 'error'] as const).flatMap((severity) => {
    const { framed, listed } = all ? { framed: Infinity, listed: Infinity } : SHOWN[severity];
    const ofSeverity = found.filter((finding) => finding.severity === severity);
    return [...groupBy(ofSeverity, ({ rule }) => rule)].flatMap(([rule, findings]) => {
      const lines = findings.slice(0, framed).flatMap((finding) => [...inFull(finding, lineAt(finding), style), '']);
      if (findings.length <= framed) return lines;
      const brief = findings
        .slice(framed, listed)
        .map((f) => `${heading(f, style)}  ${style.dim(oneLine(formatPlace(f)))}`);
      const rest = `… and ${findings.length - listed} more of ${rule}; --all shows them`;
      return [...lines, ...brief, ...(findings.length > listed ? [style.dim(rest)] : []), ''];
    });
  });
}

/** The notes, the findings that were left out, and the verdict. */
export function renderOutcome(result: CheckResult, style: Palette): string[] {
  const { errors, base } = result.preexisting;
  const fixable = result.findings.filter(({ fix }) => fix?.length).length;
  const notes = [
    ...result.notes,
    ...(errors > 0 ? [`${count(errors, 'error')} already in ${base}, not shown; \`featuremap check\` lists all`] : []),
    ...(fixable > 0 ? [`\`featuremap check --fix\` mends ${count(fixable, 'finding')}`] : []),
  ];
  return [...notes.map((note) => renderNote(note, style)), verdict(result, style)];
}

function renderNote(note: string, style: Palette): string {
  return `${style.cyan('note')}: ${style.plain(oneLine(note))}`;
}

function verdict({ ok, findings, preexisting, accepted, suppressed, totals }: CheckResult, style: Palette): string {
  const errors = countErrors(findings);
  const age = preexisting.base === undefined ? '' : 'new ';
  const found = `${count(errors, `${age}error`)}, ${count(findings.length - errors, `${age}warning`)}`;
  const details = [
    count(totals.families, 'family', 'families'),
    totals.recipes > 0 && count(totals.recipes, 'recipe'),
    totals.routes !== undefined && count(totals.routes, 'route'),
    accepted > 0 && `${accepted} accepted`,
    suppressed > 0 && `${suppressed} suppressed`,
  ].filter(Boolean);
  return `${ok ? style.green('ok') : style.red('failed')}: ${found} ${style.dim(`(${details.join(', ')})`)}`;
}

function inFull(finding: Finding, text: string | undefined, style: Palette): string[] {
  const help = finding.help ?? `see \`featuremap explain ${finding.rule}\``;
  return [
    heading(finding, style),
    `  ${style.blue('-->')} ${style.plain(oneLine(formatPlace(finding)))}`,
    ...(text?.trim() ? codeFrame(finding, text, style, colourOf(finding, style)) : []),
    ...finding.related.map((other) => `  ${renderNote(`${other.message} (${formatPlace(other)})`, style)}`),
    `  ${style.cyan('help')}: ${style.plain(oneLine(help))}`,
  ];
}

function heading(finding: Finding, style: Palette): string {
  const { severity, rule, message } = finding;
  return `${colourOf(finding, style)(severity)} ${style.bold(rule)}  ${style.plain(oneLine(message))}`;
}

function colourOf({ severity }: Finding, style: Palette): Palette['red'] {
  return severity === 'error' ? style.red : style.yellow;
}

/** Text from a repository must not start a line of its own: CI logs read some lines as commands. */
function oneLine(text: string): string {
  return text.replaceAll('\n', ' ');
}
