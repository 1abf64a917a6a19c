import { expect, test } from 'vitest';
import { PAIRS } from '../../bench/contract-pairs.mjs';
import { changesOf } from './support.js';

test.each(PAIRS)('$label: $name', async ({ before, after, label }) => {
  const changes = await changesOf(JSON.stringify(before), JSON.stringify(after));
  const verdict = changes.some(({ breaking }) => breaking) ? 'breaking' : changes.length > 0 ? 'safe' : 'same';
  expect(verdict, JSON.stringify(changes)).toBe(label);
  // Each breaking pair makes one change, however many ways lead to it.
  expect(changes.filter(({ breaking }) => breaking)).toHaveLength(label === 'breaking' ? 1 : 0);
});
