import { defineRule } from '../../src/lint/rule.js';
import { strayPaths } from './predicate-paths.js';
import { checkScripts, nameOf } from './scripts.js';
import { driving, inPets, running } from '../recipe-sample.js';
import { recipe } from '../sample.js';

const knownBug = (command: string): Record<string, string> => driving(recipe('List (`F01.list`), known bug.', command));

export const bugMarker = defineRule({
  name: 'recipe/bug-marker',
  summary: 'A known bug with no `# bug` line, the reverse, or a malformed predicate.',
  description: `A known bug counts as an expected failure only where the command that ends in \`# bug\` fails. Without the comment any failure is a real one, and without \`, known bug.\` in the label the comment does nothing.

The predicate of \`# bug: PREDICATE\` is \`exit N\`, or \`PATH OP [VALUE]\` clauses joined by \`&&\`. A path starts at what the command prints, so for \`featuremap api\` a field of the body is \`response.body.FIELD\`. A path that it never prints is a warning, since \`missing\` and \`ne\` would hold of it whatever went wrong.`,
  examples: [
    {
      title: 'No command is marked',
      files: knownBug('featuremap api GET /pets'),
      findings: inPets('17:3 F01.list is a known bug, but none of its commands ends in `# bug`'),
    },
    {
      title: 'The label does not say so',
      files: running('featuremap api GET /pets  # bug'),
      findings: inPets('19:29 a command ends in `# bug`, but F01.list is not a known bug'),
    },
    {
      title: 'A wrong operator',
      files: knownBug('featuremap api GET /pets  # bug: status is 500'),
      findings: inPets('19:29 malformed predicate: there is no operator "is"'),
    },
    {
      title: 'A field of the body, named as for `--check`',
      files: knownBug('featuremap api GET /pets --check total eq 1  # bug: status eq 200 && body.total missing'),
      findings: inPets('19:48 the predicate reads body.total, which `api` never prints'),
    },
    {
      title: 'A field of the body, by its whole path',
      files: knownBug('featuremap api GET /pets --check total eq 1  # bug: response.body.total missing'),
      findings: [],
    },
    { title: 'Both agree', files: knownBug('featuremap api GET /pets  # bug: status eq 500'), findings: [] },
  ],
  check: (context) =>
    checkScripts(context, ({ recipe, script: { bugMarkers, badMarkers = [], syntaxErrors } }) => {
      if (syntaxErrors || recipe?.blocked) return [];
      if (!recipe?.knownBug) {
        const subject = recipe ? `${nameOf(recipe)} is not a known bug` : 'preconditions cannot be a known bug';
        const help = recipe ? 'end its label with ", known bug.", or drop the comment' : 'move the command to a recipe';
        return bugMarkers.map(({ span }) => ({ span, message: `a command ends in \`# bug\`, but ${subject}`, help }));
      }
      if (bugMarkers.length > 0 || badMarkers.length > 0 || recipe.blocks.length === 0)
        return [...badMarkers, ...bugMarkers.flatMap((marker) => strayPaths(marker, recipe))];
      return [
        {
          span: recipe.span,
          message: `${nameOf(recipe)} is a known bug, but none of its commands ends in \`# bug\``,
          help: 'put `# bug` at the end of the command that the bug makes fail',
        },
      ];
    }),
});
