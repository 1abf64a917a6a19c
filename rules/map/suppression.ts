import { defineRule } from '../../src/lint/rule.js';
import { family, PETS, project } from '../sample.js';

const above = (comment: string, row: string): Record<string, string> =>
  project({ [PETS]: family({ subFeatures: `- \`F01.list\`: pets are listed.\n\n<!-- ${comment} -->\n${row}` }) });
const UNPROVEN = '- `F01.sort`: by name.';

export const suppression = defineRule({
  name: 'map/suppression',
  summary: 'A suppression that matches no finding, names no rule or gives no reason.',
  description: `\`<!-- featuremap-ignore RULE: reason -->\` turns one rule off at one place. Left behind, it would hide the next real fault there. A suppression of a rule that did not run is left alone.

Delete the comment, or complete it.`,
  defaultSeverity: 'warn',
  examples: [
    {
      title: 'The finding has been mended',
      files: above('featuremap-ignore map/unproven-id: needs a second server', '- `F01.sort`: retired.'),
      findings: ['feature-map/F01-pets.md:11:6 the suppression of map/unproven-id matches no finding'],
    },
    {
      title: 'No reason',
      files: above('featuremap-ignore map/unproven-id', UNPROVEN),
      findings: [
        'feature-map/F01-pets.md:11:6 the suppression of map/unproven-id gives no reason, so it has no effect',
      ],
    },
    {
      title: 'A misspelt rule',
      files: above('featuremap-ignore map/unproved-id: later', UNPROVEN),
      findings: ['feature-map/F01-pets.md:11:6 this suppression names map/unproved-id, which is not a rule'],
    },
    {
      title: 'In use',
      files: above('featuremap-ignore map/unproven-id: needs a second server', UNPROVEN),
      findings: [],
    },
  ],
  check() {
    // The engine reports it, once every other rule has run: see src/lint/suppressions.ts.
  },
});
