#!/usr/bin/env node
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { SERVICE_WORD, VERB_WORDS } from '../control/words.js';

// Recipes call the verbs thousands of times, so they start without the rest of the program.
const require = createRequire(import.meta.url);
const [first = ''] = process.argv.slice(2);
if (first === 'api') require('./api.cjs');
else if (first === SERVICE_WORD || Object.hasOwn(VERB_WORDS, first) || /^--run(=|$)/.test(first)) await runControl();
else await runCommands();

async function runCommands(): Promise<void> {
  const { compileScript, ENGINE, runScript } = await import('../support/compiled-script.js');
  const { existsSync, readFileSync } = require('node:fs') as typeof import('node:fs');
  const file = fileURLToPath(new URL('chunks/commands.cjs', import.meta.url));
  const compiled = `${file}.${ENGINE}`;
  runScript(compileScript(file, readFileSync(file), existsSync(compiled) ? readFileSync(compiled) : undefined), file);
}

async function runControl(): Promise<void> {
  const { enter } = await import('./entry.js');
  await enter(async (args) => {
    if (first === SERVICE_WORD) return (await import('../control/services/index.js')).runService(args.slice(1));
    const [{ runVerb }, { loadVerb }] = await Promise.all([import('./verbs.js'), import('../control/verbs/index.js')]);
    return runVerb(args, loadVerb);
  });
}
