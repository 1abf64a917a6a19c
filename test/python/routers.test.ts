import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FASTAPI, FLASK, pythonPrograms } from '../source/differential/python-programs.js';
import { folder } from '../support/repository.js';
import { routesOf } from '../support/routes.js';

// Each generated server is imported with the real framework, whose router must equal our table. The servers pin
// FastAPI 0.136, whose includes are copies.

const LIST_ROUTES = fileURLToPath(new URL('real-routes.py', import.meta.url));

test.each(Object.entries({ FASTAPI, FLASK }))('%s', async (_, dialect) => {
  const servers = fc.sample(pythonPrograms(dialect), { seed: 7, numRuns: 20 }).flatMap(Object.values);
  const roots = servers.map((files) => folder(files).root);
  const real = JSON.parse(execFileSync('python3', ['-B', LIST_ROUTES, ...roots], { encoding: 'utf8' }));
  for (const [index, files] of servers.entries())
    expect((await routesOf(files)).sort(), JSON.stringify(files)).toEqual(real[index]);
});
