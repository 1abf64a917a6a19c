import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Workspace } from '../workspace/workspace.js';
import { isRecord, unique } from '../support/collections.js';
import { FeaturemapError, messageOf, UsageError } from '../support/errors.js';
import { importFile } from '../support/import-file.js';
import type { Problem, Rule, RuleDefinition } from '../lint/rule.js';
import { runRules, type RuleRun } from '../lint/run-rules.js';
import type { RuleHead } from '../lint/severity.js';

/** Runs a module that the user named, and returns the rules that it exports, singly or in lists. */
export async function importRules(file: string, cwd = '.'): Promise<RuleDefinition[]> {
  const path = resolve(cwd, file);
  if (!existsSync(path)) throw new UsageError(`there is no rule file ${file}`);
  const exported = (await importFile(path).catch((error: unknown) => {
    const help = messageOf(error).includes("package 'featuremap'")
      ? 'install featuremap in the project, or export the rule as a plain object: `defineRule` only adds types'
      : 'a rule file is a JavaScript module';
    throw new UsageError(`cannot load ${file}: ${messageOf(error)}`, help);
  })) as Record<string, unknown>;
  const rules = unique(Object.values(exported).flat()).filter((value) => isRecord(value) && 'check' in value);
  if (rules.length === 0) {
    throw new UsageError(
      `${file} exports no rule`,
      "write `export default { name: 'team/my-rule', check(context) { ... } }`",
    );
  }
  return rules as RuleDefinition[];
}

/** Never cached: a team's rule may read anything. */
export function runCustomRules(
  workspace: Workspace,
  rules: readonly Rule[],
  builtin: readonly RuleHead[],
  base?: Workspace,
): Promise<RuleRun> {
  const names = new Set(builtin.map(({ name }) => name));
  for (const rule of rules) {
    validate(rule);
    if (names.has(rule.name)) throw new UsageError(`two rules are named ${rule.name}`, 'rename yours');
    names.add(rule.name);
  }
  return runRules(workspace, rules.filter((rule) => base !== undefined || !rule.needsBase).map(guarded), base);
}

// Rule files are plain JavaScript, so nothing has checked the types.

function validate({ name, defaultSeverity }: Rule): void {
  if (typeof name !== 'string' || !/^[\w@.-]+(\/[\w.-]+)+$/.test(name)) {
    throw new UsageError(`a rule is named ${name}`, 'give it a `name` with a group, such as team/my-rule');
  }
  if (!['error', 'warn', 'off'].includes(defaultSeverity)) {
    throw new UsageError(`rule ${name} has the severity ${defaultSeverity}`, 'use error, warn or off');
  }
}

function guarded(rule: Rule): Rule {
  return {
    ...rule,
    async check(context) {
      try {
        await rule.check({ ...context, report: (problem) => context.report(complete(problem)) });
      } catch (error) {
        if (error instanceof FeaturemapError) throw error;
        throw new UsageError(`rule ${rule.name} failed: ${messageOf(error)}`, 'mend the rule, or turn it off');
      }
    },
  };
}

function complete(problem: Problem): Problem {
  const { file, message, line = 1 } = problem;
  if (typeof file !== 'string' || typeof message !== 'string' || !Number.isInteger(line) || line < 1) {
    throw new Error('report() takes a `file`, a `message` and a `line` that counts from 1');
  }
  return { ...problem, line };
}
