import { defineRule } from '../../src/lint/rule.js';
import { checkScripts } from './scripts.js';
import { inPets, running } from '../recipe-sample.js';

export const sleep = defineRule({
  name: 'recipe/sleep',
  summary: 'A bare `sleep` before an assertion.',
  description: `A fixed pause is too long on a fast machine and too short on a busy one. Wait for the condition itself. A pause in a polling loop is not reported.

The rule is off by default, as proving that something does not happen takes a pause.`,
  defaultSeverity: 'off',
  examples: [
    {
      title: 'A guess at how long it takes',
      files: running('sleep 2', 'featuremap api GET /pets --check total eq 1'),
      findings: inPets('19:3 a fixed `sleep` stands before a check'),
    },
    {
      title: 'Waiting for the result',
      files: running('featuremap api GET /pets --check total eq 1 --until-ok 5'),
      findings: [],
    },
  ],
  check: (context) =>
    checkScripts(context, ({ script }) =>
      script.sleeps?.map((span) => ({
        span,
        message: 'a fixed `sleep` stands before a check',
        help: 'repeat the check until it holds, with --until-ok or --wait',
      })),
    ),
});
