import { expect, test } from 'vitest';
import released from './873192b/interface.json';
import * as surface from './surface.js';

test.each(Object.keys(released))('all the released %s are still there', async (part) => {
  const now = new Set(await surface[part]());
  expect(released[part].filter((item) => !now.has(item))).toEqual([]);
});
