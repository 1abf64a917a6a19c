import { executeVerb, failingCommand } from '../verbs/execute.js';
import type { VerbLoader } from '../verbs/outcome.js';
import { printable } from '../support/text.js';

export async function runVerb(args: readonly string[], load: VerbLoader): Promise<void> {
  const readInput = async (): Promise<Buffer> => (await import('node:stream/consumers')).buffer(process.stdin);
  const { exitCode, stdout, stderr } = await executeVerb(
    args,
    { cwd: process.cwd(), env: process.env, readInput },
    load,
  ).catch((error: unknown) => {
    if (args.some((word) => /^--capture(=|$)/.test(word))) process.stdout.write(failingCommand(3));
    throw error;
  });
  // A value that a script captures stays exact; one that a terminal shows cannot steer it.
  process.stdout.write(process.stdout.isTTY ? printable(stdout) : stdout);
  if (stderr !== '') process.stderr.write(printable(stderr));
  process.exitCode = exitCode;
}
