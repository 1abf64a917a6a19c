import { defineRule } from '../../src/lint/rule.js';
import { family, PETS, project } from '../sample.js';

const subFeatures = '- `F01.list`: pets are listed.\n- `F01.sort`: by name.';

export const unprovenId = defineRule({
  name: 'map/unproven-id',
  summary: "A sub-feature that no recipe's label names.",
  description: `The map claims a behaviour that no replay will ever test. It is a warning when the prose under Driving mentions the ID, since some recipe may then cover it without saying so.

Add the ID to the label of the recipe that proves it, or write one. If it cannot be proven yet, write a recipe marked \`, blocked: reason.\` If the behaviour is gone, say \`retired\` in its row.`,
  examples: [
    {
      title: 'No recipe',
      files: project({ [PETS]: family({ subFeatures }) }),
      findings: ['feature-map/F01-pets.md:10:4 no recipe proves F01.sort'],
    },
    {
      title: 'Named in prose only',
      files: project({ [PETS]: family({ subFeatures, driving: '- **List (`F01.list`).** Shows `F01.sort` too.' }) }),
      findings: ["feature-map/F01-pets.md:10:4 F01.sort is named under Driving, but in no recipe's label"],
    },
    {
      title: 'One blocked recipe for both',
      files: project({
        [PETS]: family({ subFeatures, driving: '- **List (`F01.list`, `F01.sort`), blocked: no data.**' }),
      }),
      findings: [],
    },
  ],
  async check({ loadMap, report }) {
    const { families } = await loadMap();
    const proven = new Set(
      families.flatMap(({ recipes }) => recipes.flatMap(({ ids }) => ids.map(({ text }) => text))),
    );
    for (const { id: family, file, style, subFeatures, idsInProse } of families) {
      if (style === 'prose') continue;
      for (const { id, span, retired } of subFeatures) {
        if (retired || proven.has(id)) continue;
        const tentative = idsInProse.includes(id);
        report({
          file,
          ...span,
          family,
          tentative,
          message: tentative ? `${id} is named under Driving, but in no recipe's label` : `no recipe proves ${id}`,
          help: `name it in a recipe's label, as in **Title (\`${id}\`).**, or say \`retired\` in its row`,
        });
      }
    }
  },
});
