#!/usr/bin/env node
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { SERVICE_WORD, VERB_WORDS } from '../grammar/words.js';
import { tuneEngine } from '../support/engine.js';

/** From the build: the commands that have a smaller bundle of their own. */
declare const QUICK_COMMANDS: string[];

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
  const bundle = QUICK_COMMANDS.includes(first) ? 'quick-commands' : 'commands';
  requireBundle(fileURLToPath(new URL(`chunks/${bundle}.cjs`, import.meta.url)));
}
