import { defineRule } from '../../src/lint/rule.js';
import { checkScripts } from './scripts.js';
import type { Loss } from '../../src/recipes/model.js';
import { inPets, running } from '../recipe-sample.js';

const LOSSES: Record<Loss, [why: string, help: string]> = {
  negation: ['`set -e` ignores a negated command', 'write `if COMMAND; then false; fi`'],
  'and-list': ['`set -e` ignores the left side of `&&`', 'put each check on a line of its own'],
  guard: [
    'when it fails, the assertion after `&&` is skipped',
    'put it on a line of its own or, if it is a condition, write `if`',
  ],
  declaration: ['the declaration has a status of its own', 'assign first, and export or declare on the next line'],
  argument: ['the status of a substitution in an argument is lost', 'assign its output to a variable first'],
  substitution: ['`set -e` is off inside `$(...)`', 'join the commands with `&&`, or run the check outside'],
  condition: [
    '`set -e` is off in all that a condition or the left side of `&&` or `||` runs',
    'call the function on a line of its own, or end this line with `|| return`',
  ],
  shell: ['this shell runs without `-e`', 'start it with `bash -ec`'],
  background: ['a bare `wait` always succeeds', 'keep `$!` after the `&`, and `wait` for that'],
};

export const deadAssertion = defineRule({
  name: 'recipe/dead-assertion',
  summary: 'A check whose failure the shell ignores.',
  description: `Recipes run with \`set -e\`, which lets these failures pass:

- \`! command\`, and the left side of \`test A && test B\`, unless they end the script, a function or a subshell;
- \`export X=$(...)\` and \`local X=$(...)\`;
- a harness assertion in a \`$(...)\` that is an argument;
- any command but the last of a \`$(...)\`;
- \`command &\` followed by a bare \`wait\`;
- as warnings, any check but the last of a function or group that runs as a condition (\`f && ...\`, \`if f\`), and of a \`bash -c\` without \`-e\`.

Conditions (\`test -e f && break\`), lists that end in \`||\`, and statuses that the next command reads are left alone. \`test A && featuremap api ... --check ...\` is a warning, since the test may be meant as a condition.`,
  examples: [
    {
      title: 'Two checks on one line',
      files: running('test -s a && test -s b', 'featuremap api GET /pets'),
      findings: inPets('19:3 `test` cannot fail the recipe: `set -e` ignores the left side of `&&`'),
    },
    {
      title: 'A negation and an export',
      files: running('! grep -q secret log', 'export N=$(featuremap api GET /pets --field total)'),
      findings: inPets(
        '19:3 `! grep` cannot fail the recipe: `set -e` ignores a negated command',
        '20:14 `featuremap api` cannot fail the recipe: the declaration has a status of its own',
      ),
    },
    {
      title: 'A function before `&&`, and another shell',
      files: running(
        'f() { featuremap api GET /pets --expect 500; echo done; }',
        'f && echo ok',
        'bash -c "featuremap api GET /pets --expect 500; true"',
        'bash -ec "featuremap api GET /pets --expect 500; true"',
        'g() { featuremap api GET /pets --expect 200; echo tidied; }',
        'g || true',
      ),
      findings: inPets(
        '19:9 `featuremap api` cannot fail the recipe: `set -e` is off in all that a condition or the left side of `&&` or `||` runs',
        '21:12 `featuremap api` cannot fail the recipe: this shell runs without `-e`',
      ),
    },
    {
      title: 'A negation that counts, and a last line',
      files: running('if grep -q secret log; then false; fi', 'test -s a && test -s b'),
      findings: [],
    },
  ],
  check: (context) =>
    checkScripts(context, ({ script }) =>
      (script.syntaxErrors ? [] : script.deadChecks)?.map(({ loss, name, span, tentative }) => {
        const [why, help] = LOSSES[loss];
        return { span, message: `\`${name}\` cannot fail the recipe: ${why}`, help, tentative };
      }),
    ),
});
