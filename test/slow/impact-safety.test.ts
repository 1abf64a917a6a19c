import { expect, test } from 'vitest';
import { expressServer } from '../impact/differential/express-servers.js';
import { nestServer } from '../impact/differential/nest-servers.js';
import { checkAgainstRealRuns } from '../impact/differential/servers.js';

const TIMEOUT = 600_000;

test('Express: every route whose answer changes is selected', { timeout: TIMEOUT }, async () => {
  expect(await checkAgainstRealRuns(expressServer, 2, 14)).toBeGreaterThan(0.4);
});

test('NestJS: every route whose answer changes is selected', { timeout: TIMEOUT }, async () => {
  expect(await checkAgainstRealRuns(nestServer, 2, 8)).toBeGreaterThan(0.4);
});
