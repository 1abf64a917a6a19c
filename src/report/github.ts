import type { Finding } from '../lint/rule.js';
import { inFolder } from '../repo/paths.js';
import { printable } from '../support/text.js';
import { formatPlace } from './findings-frame.js';

/** One workflow command for each finding, errors first. `folder` is the project's in the repository. */
export function githubAnnotations(findings: readonly Finding[], folder = ''): string[] {
  return findings
    .toSorted((a, b) => Number(a.severity === 'warn') - Number(b.severity === 'warn'))
    .map((finding) => annotation({ ...finding, file: inFolder(folder, finding.file) }));
}

function annotation({
  rule,
  severity,
  message,
  help,
  related,
  file,
  line,
  column,
  endLine,
  endColumn,
}: Finding): string {
  // GitHub takes columns only for an annotation on one line.
  const range = endLine !== undefined && endLine > line ? { endLine } : { col: column, endColumn };
  const properties = Object.entries({ file, line, ...range, title: rule })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escape(String(value), /[%\r\n:,]/g)}`);
  const text = [message, ...related.map((other) => `${other.message} (${formatPlace(other)})`), help ?? []].flat();
  return `::${severity === 'error' ? 'error' : 'warning'} ${properties.join(',')}::${escape(text.join('\n'), /[%\r\n]/g)}`;
}

function escape(text: string, special: RegExp): string {
  return printable(text.replace(special, encodeURIComponent));
}
