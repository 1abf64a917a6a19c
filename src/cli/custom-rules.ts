import { defineRule, type Rule } from '../lint/rule.js';

export interface RuleFlags {
  C?: string;
  rules?: string[];
}

/** The rules of every `--rules` file. Like `--config`, its path is from the folder of `-C`. */
export async function customRules({ C, rules: files = [] }: RuleFlags): Promise<Rule[]> {
  if (files.length === 0) return [];
  const { importRules } = await import('../check/custom.js');
  const modules = await Promise.all(files.map((file) => importRules(file, C)));
  return modules.flat().map(defineRule);
}
