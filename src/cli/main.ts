#!/usr/bin/env node
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { SERVICE_WORD, VERB_WORDS } from '../control/words.js';
import { compiledFormOf, compileScript, runScript } from '../support/compiled-script.js';

// Recipes call the verbs thousands of times, so they start without the rest of the program.
const require = createRequire(import.meta.url);
const [first = ''] = process.argv.slice(2);
if (first === 'api') require('./api.cjs');
else if (first === SERVICE_WORD || Object.hasOwn(VERB_WORDS, first) || /^--run(=|$)/.test(first))
  await import('./control.js');
else runCommands();

function runCommands(): void {
  // Importing `node:fs` would load its streams and promises too.
  const { existsSync, readFileSync } = require('node:fs') as typeof import('node:fs');
  const file = fileURLToPath(new URL('chunks/commands.cjs', import.meta.url));
  const compiled = compiledFormOf(file);
  runScript(compileScript(file, readFileSync(file), existsSync(compiled) ? readFileSync(compiled) : undefined), file);
}
