import { defineRule } from '../../src/lint/rule.js';
import type { Located } from '../../src/map/model.js';
import { nearest } from '../../src/support/suggest.js';
import { family, PETS, project, recipe } from '../sample.js';

const driving = (text: string): Record<string, string> => project({ [PETS]: family({ driving: text }) });

export const unknownId = defineRule({
  name: 'map/unknown-id',
  summary: 'A label, `Requires:` or `--save` that names an undeclared ID.',
  description: `A recipe with a misspelt ID proves nothing that the map lists, and evidence saved under one is never found.

Correct the ID, or declare it under \`## Sub-features\`.`,
  examples: [
    {
      title: 'A misspelt label',
      files: driving(recipe('List (`F01.lists`).', 'featuremap api GET /pets')),
      findings: ['feature-map/F01-pets.md:17:12 a label names F01.lists, which is not declared'],
    },
    {
      title: 'A requirement that is not declared',
      files: driving(recipe('List (`F01.list`).', 'true').replace('\n', '\n  Requires: `F01.add`\n')),
      findings: ['feature-map/F01-pets.md:18:14 `Requires:` names F01.add, which is not declared'],
    },
    { title: 'Prose may name any ID', files: driving('See `F09.other`.'), findings: [] },
  ],
  async check({ loadMap, report }) {
    const { families } = await loadMap();
    const declared = new Set(families.flatMap(({ subFeatures }) => subFeatures.map(({ id }) => id)));
    for (const { id, file, recipes, subFeatures } of families) {
      const need = (user: string, { text, span }: Located): void => {
        if (declared.has(text)) return;
        const meant = nearest(
          text,
          subFeatures.map((feature) => feature.id),
        );
        const help = meant ? `did you mean ${meant}?` : 'declare it under `## Sub-features`';
        report({ file, ...span, family: id, message: `${user} names ${text}, which is not declared`, help });
      };
      for (const { ids, requires } of recipes) {
        for (const named of ids) need('a label', named);
        for (const named of requires) need('`Requires:`', named);
      }
    }
  },
});
