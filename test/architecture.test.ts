import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importFault, LAYERS } from '../scripts/layers.mjs';
import { PROJECT_ROOT } from './support/repository.js';

test('the architecture page lists the layers in their order', () => {
  const page = readFileSync(join(PROJECT_ROOT, 'docs/architecture.md'), 'utf8');
  expect(page.match(/(?<=^\| `)(src|rules)[^`]*/gm)).toEqual(LAYERS.map(({ folder }) => folder));
});

test.each([
  ['src/map/load.ts', '../repo/tree.js', undefined],
  ['src/map/load.ts', '../project/calls.js', 'src/map comes before src/project.'],
  ['src/source/evaluate/calls.ts', '../extract.js', 'src/source/evaluate comes before src/source.'],
  ['src/lint/rule.ts', '../../rules/index.js', 'src/lint comes before rules.'],
  ['src/impact/change.ts', 'node:fs', 'src/impact reads through the Tree only.'],
  ['rules/map/id.ts', 'unbash', 'rules works on summaries, not syntax trees.'],
  ['src/new/thing.ts', 'diff', 'This folder has no place among the layers: list it in scripts/layers.mjs.'],
])('%s importing %s', (file, specifier, fault) => {
  expect(importFault(join(PROJECT_ROOT, file), specifier)).toBe(fault);
});
