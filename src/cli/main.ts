#!/usr/bin/env node
import { isControlVerb, runControlVerb } from './groups/control.js';

const args = process.argv.slice(2);

// `featuremap routes | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  // Recipes call the verbs thousands of times, so they start without the rest of the program.
  if (isControlVerb(args[0])) await runControlVerb(args);
  else await (await import('./program.js')).runProgram(args);
} catch (error) {
  process.exitCode = (await import('./failure.js')).reportFailure(error, args);
}
