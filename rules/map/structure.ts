import { faultsOf } from './faults.js';
import { defineRule } from '../../src/lint/rule.js';
import { family, PETS, project } from '../sample.js';

export const structure = defineRule({
  name: 'map/structure',
  summary: 'A missing title, header line or section; an unclosed label; a family file with a wrong name.',
  description: `A family that is not laid out as expected is read only in part, so its routes or recipes would be passed over in silence.

A family has a title and the sections Sub-features, How to get to it, Driving it and Gotchas. A numbered one, such as \`F07-pets.md\`, also has \`Source:\` and \`Routes:\` lines. A prose family with no sub-features needs only the title.`,
  examples: [
    {
      title: 'A missing section',
      files: project({ [PETS]: family().replace('## Gotchas\n', '') }),
      findings: ['feature-map/F01-pets.md:1:1 the family has no "Gotchas" section'],
    },
    {
      title: 'An unclosed label',
      files: project({ [PETS]: family().replace('(`F01.list`).**', '(`F01.list`).') }),
      findings: ['feature-map/F01-pets.md:17:3 this label is not closed'],
    },
    { title: 'A whole family', files: project(), findings: [] },
  ],
  async check({ loadMap, report }) {
    faultsOf(await loadMap(), 'structure').forEach(report);
  },
});
