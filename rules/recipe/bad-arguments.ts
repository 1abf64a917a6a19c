import { defineRule } from '../../src/lint/rule.js';
import { checkScripts } from './scripts.js';
import { inPets, running } from '../recipe-sample.js';

export const badArguments = defineRule({
  name: 'recipe/bad-arguments',
  summary: 'A wrong verb, flag, operator, status, regular expression or JSON body.',
  description: `The verbs of featuremap are checked by the parser that they run with. For an outside harness, only the shared \`api\` and \`ws\` grammar is checked, and the verbs that \`recipes.verbs\` in the config describes.

A value that only the shell will know is never faulted, and a malformed body is fine where only 4xx is expected.`,
  examples: [
    {
      title: 'A flag, an operator and a status',
      files: running('featuremap api GET /pets --expect 20 --check total equals 1', 'featuremap logs --grap x'),
      findings: inPets(
        '19:37 --expect takes a status such as 200, 2xx or 200,422, not "20"',
        '19:54 there is no operator "equals"',
        '20:19 logs has no flag --grap',
      ),
    },
    {
      title: 'A body that is malformed on purpose',
      files: running(`featuremap api GET /pets --json '{"name": ' --expect 400`),
      findings: [],
    },
  ],
  check: (context) => checkScripts(context, ({ script }) => (script.syntaxErrors ? [] : script.badArguments)),
});
