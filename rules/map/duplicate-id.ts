import { defineRule, type Location } from '../../src/lint/rule.js';
import { family, PETS, project } from '../sample.js';

export const duplicateId = defineRule({
  name: 'map/duplicate-id',
  summary: 'An ID that is declared twice, within a file or across files.',
  description: `Results, evidence and \`Requires:\` lines name a sub-feature by its ID, so each ID must mean one thing. Several recipes may prove one ID; only declarations count here. Two files with one prefix are reported too.

Rename or merge one of the two.`,
  examples: [
    {
      title: 'A copied row',
      files: project({ [PETS]: family({ subFeatures: '- `F01.list`: pets are listed.\n- `F01.list`: in order.' }) }),
      findings: ['feature-map/F01-pets.md:10:4 F01.list is declared twice'],
    },
    {
      title: 'A copied file',
      files: project({ 'feature-map/F01-shop.md': family() }),
      findings: [
        'feature-map/F01-shop.md:1:1 two families have the prefix F01',
        'feature-map/F01-shop.md:9:4 F01.list is declared twice',
      ],
    },
  ],
  async check({ loadMap, report }) {
    const declarations = new Map<string, Location>();
    const declare = (id: string, place: Location, family: string, message: string, help: string): void => {
      const first = declarations.get(id);
      if (first) report({ ...place, family, message, help, related: [{ ...first, message: 'first declared here' }] });
      else declarations.set(id, place);
    };
    for (const { id: family, file, style, subFeatures } of (await loadMap()).families) {
      if (style === 'prose') continue;
      const help = 'give this file, and its IDs, a prefix that is free';
      declare(`family ${family}`, { file, line: 1 }, family, `two families have the prefix ${family}`, help);
      for (const { id, span } of subFeatures) {
        declare(id, { file, ...span }, family, `${id} is declared twice`, 'rename one of them, or merge the two');
      }
    }
  },
});
