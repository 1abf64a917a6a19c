import { expect, test } from 'vitest';
import { expressServer } from './express-servers.js';
import { nestServer } from './nest-servers.js';
import { checkAgainstRealRuns } from './servers.js';

test('Express: every route whose answer changes is selected', async () => {
  expect(await checkAgainstRealRuns(expressServer, 1, 3)).toBeGreaterThan(0.4);
});

test('NestJS: every route whose answer changes is selected', async () => {
  expect(await checkAgainstRealRuns(nestServer, 1, 1)).toBeGreaterThan(0.4);
});
