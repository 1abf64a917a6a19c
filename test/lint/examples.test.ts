import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { builtinRules } from '../../rules/index.js';
import { check } from '../../src/check/check.js';
import { ACCEPTED_RULE, sortFindings, SUPPRESSION_RULE } from '../../src/check/judge.js';
import { runRules } from '../../src/lint/run-rules.js';
import { memoryWorkspace, PROJECT_ROOT } from '../support/repository.js';

async function findingsOf(rule, { files, base }) {
  const workspace = await memoryWorkspace(files);
  if ([ACCEPTED_RULE, SUPPRESSION_RULE].includes(rule.name)) {
    return (await check(workspace)).findings.filter((finding) => finding.rule === rule.name);
  }
  const run = await runRules(workspace, [{ ...rule, defaultSeverity: 'error' }], base && (await memoryWorkspace(base)));
  expect(run.failures).toEqual([]);
  return sortFindings(run.findings);
}

describe.each(builtinRules.map((rule) => [rule.name, rule] as const))('%s', (_, rule) => {
  test.each(rule.examples.map((example) => [example.title, example] as const))('%s', async (_, example) => {
    const findings = await findingsOf(rule, example);
    expect(findings.map((f) => `${f.file}:${f.line}:${f.column} ${f.message}`)).toEqual(example.findings);
  });

  test('is described, and has an example that it reports', () => {
    expect(rule.summary).toMatch(/^.+$/);
    expect(rule.description).not.toBe('');
    expect(rule.examples.some(({ findings }) => findings.length > 0)).toBe(true);
  });
});

test('every rule file is listed, under the name of its path', () => {
  const files = readdirSync(join(PROJECT_ROOT, 'rules'), { recursive: true, encoding: 'utf8' }).filter(
    (file) => file.endsWith('.ts') && readFileSync(join(PROJECT_ROOT, 'rules', file), 'utf8').includes('defineRule('),
  );
  expect(builtinRules.map(({ name }) => `${name}.ts`).sort()).toEqual(files.sort());
});
