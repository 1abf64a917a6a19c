#!/usr/bin/env node
import { createRequire } from 'node:module';
import { SERVICE_WORD, VERB_WORDS } from '../control/words.js';
import { enter } from './entry.js';

if (process.argv[2] === 'api') createRequire(import.meta.url)('./api.cjs');
else await enter(dispatch);

/** Recipes call the verbs thousands of times, so they start without the rest of the program. */
async function dispatch(args: string[]): Promise<void> {
  const [first = ''] = args;
  if (first === SERVICE_WORD) return (await import('../control/services/index.js')).runService(args.slice(1));
  if (!Object.hasOwn(VERB_WORDS, first) && !/^--run(=|$)/.test(first)) {
    return (await import('./program.js')).runProgram(args);
  }
  const [{ runVerb }, { loadVerb }] = await Promise.all([import('./verbs.js'), import('../control/verbs/index.js')]);
  return runVerb(args, loadVerb);
}
