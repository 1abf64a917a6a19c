#!/usr/bin/env node
import { createRequire } from 'node:module';
import { SERVICE_WORD, VERB_WORDS } from '../control/words.js';

const args = process.argv.slice(2);
const [first = ''] = args;

// `featuremap routes | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await start();
} catch (error) {
  process.exitCode = (await import('./failure.js')).reportFailure(error, args);
}

/** Recipes call the verbs thousands of times, so they start without the rest of the program. */
async function start(): Promise<void> {
  if (first === 'api') return (createRequire(import.meta.url)('./api.cjs') as typeof import('./api.js')).runApi(args);
  if (first === SERVICE_WORD) return (await import('../control/services/index.js')).runService(args.slice(1));
  if (!Object.hasOwn(VERB_WORDS, first) && !/^--run(=|$)/.test(first)) {
    return (await import('./program.js')).runProgram(args);
  }
  const [{ runVerb }, { loadVerb }] = await Promise.all([import('./verbs.js'), import('../control/verbs/index.js')]);
  return runVerb(args, loadVerb);
}
