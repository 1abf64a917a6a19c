import type { Config } from '../config/schema.js';
import type { Workspace } from '../workspace/workspace.js';
import { UsageError } from '../support/errors.js';
import { nearest } from '../support/suggest.js';
import type { Rule, Severity } from './rule.js';

export type RuleHead = Pick<Rule, 'name' | 'defaultSeverity' | 'needsBase'>;

export function severityOf({ name, defaultSeverity }: RuleHead, { rules }: Config): Severity | 'off' {
  return rules?.[name] ?? defaultSeverity;
}

/**
 * The rule that `name` misspells. A name in a group of its own, and unlike any that we know, is taken for a team's
 * rule that this run was not given.
 */
export function misspeltRule(name: string, known: readonly string[]): string | undefined {
  if (known.includes(name)) return undefined;
  const group = name.slice(0, name.indexOf('/') + 1);
  if (group === '') return known.find((other) => other.endsWith(`/${name}`)) ?? nearest(name, known, Infinity);
  return nearest(name, known, known.some((other) => other.startsWith(group)) ? Infinity : 2);
}

/** Refuses a misspelt name under `rules:`, and returns the names of custom rules that are not loaded. */
export function checkRuleNames({ config, configFile }: Workspace, known: readonly string[]): string[] {
  const unknown = Object.keys(config.rules ?? {}).filter((name) => !known.includes(name));
  for (const name of unknown) {
    const meant = misspeltRule(name, known);
    if (meant === undefined) continue;
    throw new UsageError(
      `${configFile}: unknown rule ${name}`,
      `did you mean ${meant}? \`featuremap explain\` lists the rules`,
    );
  }
  return unknown;
}
