import { defineRule } from '../../src/lint/rule.js';
import { checkScripts, nameOf } from './scripts.js';
import { driving, inPets, LIST, running } from '../recipe-sample.js';

const COMMAND = /^[ \t]*[^\s#]/m;

export const noCommands = defineRule({
  name: 'recipe/no-commands',
  summary: 'A runnable recipe with no shell block.',
  description: `Only fences tagged \`sh\`, \`bash\` or \`shell\` run. A recipe without a command in one would pass and prove nothing.

Add the commands, or end the label with \`, blocked: reason.\` A family with no \`Routes:\` line may keep its commands inline.`,
  examples: [
    {
      title: 'Inline code never runs',
      files: driving(`- **${LIST}** Run \`featuremap api GET /pets\`.`),
      findings: inPets('17:3 F01.list has no shell block to run'),
    },
    {
      title: 'Nor does a comment',
      files: running('# to do'),
      findings: inPets('17:3 F01.list has no command in its shell block'),
    },
    { title: 'A blocked recipe', files: driving('- **List (`F01.list`), blocked: no data.**'), findings: [] },
  ],
  check: (context) =>
    checkScripts(context, ({ family, recipe }) => {
      if (!recipe || recipe.blocked || !family.declaresRoutes) return [];
      if (recipe.blocks.some(({ code }) => COMMAND.test(code))) return [];
      const lack = recipe.blocks.length === 0 ? 'no shell block to run' : 'no command in its shell block';
      const help =
        'put its commands in a fence tagged sh, inside the bullet, or end its label with ", blocked: reason."';
      return [{ span: recipe.span, message: `${nameOf(recipe)} has ${lack}`, help }];
    }),
});
