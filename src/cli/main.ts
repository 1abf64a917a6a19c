#!/usr/bin/env node
import { SERVICE_WORD, VERB_WORDS } from '../control/words.js';

const args = process.argv.slice(2);
const [first = ''] = args;

// `featuremap routes | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  // Recipes call the verbs thousands of times, so they start without the rest of the program.
  if (Object.hasOwn(VERB_WORDS, first) || /^--run(=|$)/.test(first)) await (await import('./verbs.js')).runVerb(args);
  else if (first === SERVICE_WORD) await (await import('../control/services/index.js')).runService(args.slice(1));
  else await (await import('./program.js')).runProgram(args);
} catch (error) {
  process.exitCode = (await import('./failure.js')).reportFailure(error, args);
}
