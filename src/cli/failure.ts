import { paletteFor } from '../report/terminal.js';
import { FeaturemapError, messageOf } from '../support/errors.js';
import { printJson } from './output.js';

/** Prints why a command could not do its job, and returns the exit code. */
export function reportFailure(error: unknown, args: readonly string[]): number {
  const known = error instanceof FeaturemapError;
  const fromSystem = error instanceof Error && 'syscall' in error;
  const message = known || fromSystem ? messageOf(error) : `featuremap failed unexpectedly: ${messageOf(error)}`;
  const help = known
    ? error.help
    : fromSystem
      ? undefined
      : 'this is a bug; run again with FEATUREMAP_DEBUG=1 and report the output';

  const style = paletteFor(process.stderr);
  process.stderr.write(`${style.red('error')} ${style.plain(message)}\n`);
  if (help) process.stderr.write(`  ${style.cyan('help')}: ${style.plain(help)}\n`);
  if (process.env.FEATUREMAP_DEBUG) console.error(error);
  printJsonError(args, { message, help });
  return known ? error.exitCode : 3;
}

/** The arguments may not have been parsed, so this looks for the format itself. */
export function printJsonError(args: readonly string[], error: { message: string; help?: string }): void {
  if (args.some((arg, index) => arg === '--format=json' || (arg === '--format' && args[index + 1] === 'json')))
    printJson(false, { error });
}
