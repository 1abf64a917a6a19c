import { type Command } from 'commander';
import { builtinRules } from '../../../rules/index.js';
import { rulePage } from '../../lint/reference.js';
import type { Rule } from '../../lint/rule.js';
import { misspeltRule } from '../../lint/severity.js';
import { columns } from '../../report/terminal.js';
import { UsageError } from '../../support/errors.js';
import { customRules, type RuleFlags } from '../custom-rules.js';
import { rulesOption, staticCommand, type StaticOptions } from '../define.js';
import { print, printJson, style } from '../output.js';

export type ExplainFlags = StaticOptions & RuleFlags;

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'explain [rule]',
    summary: "print a rule's page, or list the rules",
    examples: ['featuremap explain', 'featuremap explain route/unowned'],
  })
    .addOption(rulesOption())
    .action(runExplain);
}

async function runExplain(name: string | undefined, flags: ExplainFlags): Promise<void> {
  const rules = [...builtinRules, ...(await customRules(flags))];
  if (name === undefined) {
    if (flags.format === 'json') return printJson(true, { rules: rules.map(ruleJson) });
    const rows = rules.map((rule) => [
      style.bold(rule.name),
      style.dim(rule.defaultSeverity),
      style.plain(rule.summary),
    ]);
    return print(columns(rows));
  }
  const rule = rules.find((other) => other.name === name);
  if (!rule) {
    const meant = misspeltRule(
      name,
      rules.map((other) => other.name),
    );
    const help = `${meant ? `did you mean ${meant}? ` : ''}\`featuremap explain\` lists the rules`;
    throw new UsageError(`unknown rule ${name}`, help);
  }
  if (flags.format === 'json') return printJson(true, { ...ruleJson(rule), examples: rule.examples });
  print(style.plain(rulePage(rule)));
}

function ruleJson({ name, defaultSeverity, summary, description }: Rule): object {
  return { rule: name, defaultSeverity, summary, description };
}
