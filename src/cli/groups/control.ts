import type { Command } from 'commander';
import { helpFor } from '../../grammar/help.js';
import { VERB_WORDS } from '../../grammar/words.js';

/** Lists the verbs under `--help`. They parse their own arguments, and main.ts runs them without commander. */
export function addControlCommands(program: Command): void {
  for (const [word, summary] of Object.entries(VERB_WORDS)) {
    const command = program.command(word).description(summary);
    command.helpInformation = () => helpFor(word);
  }
}
