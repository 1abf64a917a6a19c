import { Command, CommanderError } from 'commander';
import { addCheckCommands } from './groups/check.js';
import { addContractCommands } from './groups/contract.js';
import { addControlCommands } from './groups/control.js';
import { addImpactCommands } from './groups/impact.js';
import { addMapCommands } from './groups/map.js';
import { addReplayCommands } from './groups/replay.js';
import { addReportCommands } from './groups/report.js';
import { addReviewCommands } from './groups/review.js';
import { addRouteCommands } from './groups/routes.js';

const GROUPS: [heading: string, add: (program: Command) => void][] = [
  ['Keep the map:', addMapCommands],
  ['Keep the map:', addCheckCommands],
  ['Read the server:', addRouteCommands],
  ['Read the server:', addContractCommands],
  ['Judge a change:', addImpactCommands],
  ['Judge a change:', addReviewCommands],
  ['Replay:', addReplayCommands],
  ['Replay:', addReportCommands],
  ['Control verbs, for recipes:', addControlCommands],
];

export function createProgram(): Command {
  const program = new Command('featuremap')
    .description("Keeps an API server's feature map honest.")
    .version(VERSION)
    .exitOverride()
    .enablePositionalOptions()
    .showHelpAfterError('(add --help to see the options)')
    .addHelpText('after', '\nExample:\n  featuremap init && featuremap check && featuremap coverage');
  for (const [heading, add] of GROUPS) add(program.commandsGroup(heading));
  return program;
}

export async function runProgram(args: readonly string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return;
    process.exitCode = 2;
    (await import('./failure.js')).printJsonError(args, { message: error.message.replace(/^error: /, '') });
  }
}
