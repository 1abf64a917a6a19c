import { defineRule } from '../../src/lint/rule.js';
import { checkScripts } from './scripts.js';
import { inPets, running } from '../recipe-sample.js';

export const syntax = defineRule({
  name: 'recipe/syntax',
  summary: 'Shell that does not parse.',
  description: `A recipe's fences are joined and run by bash, which stops where it cannot read on. Trap strings and the text given to \`eval\` and \`bash -c\` are parsed too. Only the first fault of a script is reported.

A here-document that never ends counts: bash takes the commands after it for its text.`,
  examples: [
    {
      title: 'An open quote',
      files: running('featuremap api GET "/pets'),
      findings: inPets('19:22 the shell does not parse: unterminated double quote'),
    },
    {
      title: 'A here-document whose last line is indented',
      files: running("cat <<'END'", 'text', '  END'),
      findings: inPets('19:7 the shell does not parse: no line "END" ends this here-document'),
    },
    { title: 'Any text in a here-document', files: running("cat <<'END'", 'if ("it', 'END'), findings: [] },
  ],
  check: (context) =>
    checkScripts(context, ({ script }) =>
      script.syntaxErrors?.map(({ span, message, help }) => ({
        span,
        message: `the shell does not parse: ${message}`,
        help: help ?? 'look for an open quote, bracket or block here or above',
      })),
    ),
});
