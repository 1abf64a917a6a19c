#!/usr/bin/env node
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { SERVICE_WORD, VERB_WORDS } from '../grammar/words.js';
import { tuneEngine } from '../support/engine.js';

// Recipes call the verbs thousands of times, so they start without the rest of the program.
const [first = ''] = process.argv.slice(2);
if (first === 'api') createRequire(import.meta.url)('./api.cjs');
else if (first === SERVICE_WORD || Object.hasOwn(VERB_WORDS, first) || /^--run(=|$)/.test(first))
  await import('./control.js');
else {
  tuneEngine();
  const { requireBundle } = createRequire(import.meta.url)(
    './chunks/bundles.cjs',
  ) as typeof import('../support/bundles.js');
  requireBundle(fileURLToPath(new URL('chunks/commands.cjs', import.meta.url)));
}
