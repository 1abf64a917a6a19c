import { Command, CommanderError } from 'commander';
import { VERB_WORDS } from '../grammar/words.js';

/** By heading in the help. A command's file, and all that it imports, runs only when it is needed. */
const COMMANDS: Record<string, Record<string, () => Promise<{ define(program: Command): void }>>> = {
  'Keep the map:': {
    init: () => import('./commands/init.js'),
    draft: () => import('./commands/draft.js'),
    coverage: () => import('./commands/coverage.js'),
    ids: () => import('./commands/ids.js'),
    show: () => import('./commands/show.js'),
    bugs: () => import('./commands/bugs.js'),
    headers: () => import('./commands/headers.js'),
    check: () => import('./commands/check.js'),
    snapshot: () => import('./commands/snapshot.js'),
    explain: () => import('./commands/explain.js'),
    skill: () => import('./commands/skill.js'),
  },
  'Read the server:': {
    routes: () => import('./commands/routes.js'),
    diff: () => import('./commands/diff.js'),
    contract: () => import('./commands/contract.js'),
  },
  'Judge a change:': {
    affected: () => import('./commands/affected.js'),
    owners: () => import('./commands/owners.js'),
    baseline: () => import('./commands/baseline.js'),
    comment: () => import('./commands/comment.js'),
    hook: () => import('./commands/hook.js'),
  },
  'Replay:': {
    run: () => import('./commands/run.js'),
    results: () => import('./commands/results.js'),
    report: () => import('./commands/report.js'),
  },
};

/** With the command of that name alone or, where there is none, with all. */
export async function createProgram(name = ''): Promise<Command> {
  const program = new Command('featuremap')
    .description("Keeps an API server's feature map honest.")
    .version(VERSION)
    .exitOverride()
    .enablePositionalOptions()
    .showHelpAfterError('(add --help to see the options)')
    .addHelpText('after', '\nExample:\n  featuremap init && featuremap check && featuremap coverage');
  const group = Object.values(COMMANDS).find((commands) => Object.hasOwn(commands, name));
  if (group) {
    (await group[name]?.())?.define(program);
    return program;
  }
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    for (const load of Object.values(commands)) (await load()).define(program.commandsGroup(heading));
  }
  // The verbs are only listed here. They parse their own arguments, and main.ts runs them without commander.
  const { helpFor } = await import('../grammar/help.js');
  program.commandsGroup('Control verbs, for recipes:');
  for (const [word, summary] of Object.entries(VERB_WORDS))
    program.command(word).description(summary).helpInformation = () => helpFor(word);
  return program;
}

export async function runProgram(args: readonly string[]): Promise<void> {
  try {
    await (await createProgram(args[0])).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return;
    process.exitCode = 2;
    (await import('./failure.js')).printJsonError(args, { message: error.message.replace(/^error: /, '') });
  }
}
