import { faultsOf } from './faults.js';
import { defineRule } from '../../src/lint/rule.js';
import { family, PETS, project } from '../sample.js';

const declaring = (id: string): Record<string, string> =>
  project({ [PETS]: family({ subFeatures: `- \`F01.list\`: pets are listed.\n- \`${id}\`: by name.` }) });

export const id = defineRule({
  name: 'map/id',
  summary: 'A malformed ID or a wrong prefix.',
  description: `An ID names a sub-feature on the command line and in the folders of evidence, and its prefix says which file to look in.

Write the file's prefix, a dot, and lower-case words joined by hyphens: \`F07.blank-name\`.`,
  examples: [
    {
      title: "Another family's prefix",
      files: declaring('F02.sort'),
      findings: ["feature-map/F01-pets.md:10:4 F02.sort does not have its file's prefix, F01"],
    },
    {
      title: 'A malformed name',
      files: declaring('F01.Sort_Order'),
      findings: ['feature-map/F01-pets.md:10:4 F01.Sort_Order is not a well-formed ID'],
    },
    { title: 'A good ID', files: declaring('F01.sort-order'), findings: [] },
  ],
  async check({ loadMap, report }) {
    faultsOf(await loadMap(), 'id').forEach(report);
  },
});
