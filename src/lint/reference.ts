import { groupBy } from '../support/collections.js';
import type { Rule, RuleExample } from './rule.js';

const SEVERITIES = { error: 'error', warn: 'warning', off: 'off' };

/** A rule's page in markdown, under a heading of the given depth. */
export function rulePage(rule: Rule, depth = 1): string {
  const facts = `Default: ${SEVERITIES[rule.defaultSeverity]}.${rule.needsBase ? ' Needs a base to compare with.' : ''}`;
  // The later examples are there to be tested.
  const example = rule.examples.find(({ findings }) => findings.length > 0);
  return [`${'#'.repeat(depth)} ${rule.name}`, `${rule.summary} ${facts}`.trim(), rule.description.trim()]
    .concat(example ? exampleParts(example) : [])
    .filter(Boolean)
    .join('\n\n');
}

/** The whole of docs/rules.md. */
export function ruleReference(rules: readonly Rule[]): string {
  const rows = rules.map(({ name, defaultSeverity, summary }) => {
    const link = `[\`${name}\`](#${name.replace('/', '')})`;
    return `| ${link} | ${SEVERITIES[defaultSeverity]} | ${summary.replaceAll('|', '\\|')} |`;
  });
  const groups = [...groupBy(rules, ({ name }) => name.slice(0, name.indexOf('/')))];
  return `${[
    '<!-- Generated from rules/ by `node scripts/rule-docs.mjs`. Edit the rules, not this file. -->',
    '# Rules',
    '`featuremap check` runs these, and `featuremap explain RULE` prints one. [Checking a map](checking.md) says how to change a severity, suppress a finding and add a rule.',
    ['| Rule | Default | Reports |', '|---|---|---|', ...rows].join('\n'),
    ...groups.flatMap(([group, members]) => [`## The ${group} rules`, ...members.map((rule) => rulePage(rule, 3))]),
  ].join('\n\n')}\n`;
}

/** Shows the lines that are reported, since an example's files are mostly scaffolding. */
function exampleParts({ title, files, findings }: RuleExample): string[] {
  const lines = findings.flatMap((finding) => {
    const [, file = '', line] = /^(.*?):(\d+):\d+ /.exec(finding) ?? [];
    const text = files[file]?.split('\n')[Number(line) - 1]?.trim();
    return text ? [finding, `  | ${text}`] : [finding];
  });
  return [`Example: ${title}`, ['````text', ...lines, '````'].join('\n')];
}
