import { UsageError } from '../support/errors.js';
import { hasFlag, parseArguments, valuesOf } from './arguments.js';
import { splitPair } from './values.js';

export interface LaunchFlags {
  env: Record<string, string>;
  noAuth: boolean;
}

/** The words of a family's `Launch:` line. */
export function parseLaunchFlags(words: readonly string[]): LaunchFlags {
  const invocation = parseArguments(['launch', ...words]);
  const [problem] = invocation.problems;
  if (problem) throw new UsageError(problem.message, problem.help);
  const other = invocation.flags.find(({ name }) => name !== 'env' && name !== 'no-auth');
  if (other) throw new UsageError(`\`Launch:\` cannot hold --${other.name}`, 'it takes --env K=V and --no-auth');
  return {
    env: Object.fromEntries(valuesOf(invocation, 'env').map((pair) => splitPair(pair))),
    noAuth: hasFlag(invocation, 'no-auth'),
  };
}
