import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtinRules } from '../../rules/index.js';
import { ruleReference } from '../../src/lint/reference.js';
import { PROJECT_ROOT } from '../support/repository.js';

test('docs/rules.md is what `node scripts/rule-docs.mjs` writes', () => {
  expect(readFileSync(join(PROJECT_ROOT, 'docs/rules.md'), 'utf8')).toBe(ruleReference(builtinRules));
});
