import { defineRule } from '../../src/lint/rule.js';
import { loadScripts } from '../../src/recipes/load.js';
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
    {
      title: 'Evidence under a misspelt ID',
      files: driving(recipe('List (`F01.list`).', 'featuremap api GET /pets --save F01.lsit/all')),
      findings: ['feature-map/F01-pets.md:19:35 `--save` names F01.lsit, which is not declared'],
    },
    { title: 'Prose may name any ID', files: driving('See `F09.other`.'), findings: [] },
  ],
  async check({ workspace, loadMap, report }) {
    const map = await loadMap();
    const declared = new Set(map.families.flatMap(({ subFeatures }) => subFeatures.map(({ id }) => id)));
    for (const { family, recipe, script } of await loadScripts(workspace, map)) {
      const users = { 'a label': recipe?.ids, '`Requires:`': recipe?.requires, '`--save`': script.saves };
      for (const [user, named = []] of Object.entries(users)) {
        for (const { text, span } of named.filter(({ text }) => !declared.has(text))) {
          const meant = nearest(
            text,
            family.subFeatures.map(({ id }) => id),
          );
          report({
            file: family.file,
            ...span,
            family: family.id,
            message: `${user} names ${text}, which is not declared`,
            help: meant ? `did you mean ${meant}?` : 'declare it under `## Sub-features`',
          });
        }
      }
    }
  },
});
