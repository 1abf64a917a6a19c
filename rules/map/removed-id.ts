import { defineRule } from '../../src/lint/rule.js';
import { findMap } from '../../src/map/load.js';
import { ifUnreadable } from '../../src/support/errors.js';
import { family, PETS, project } from '../sample.js';

const LIST = '- `F01.list`: pets are listed.';
const base = project({ [PETS]: family({ subFeatures: `${LIST}\n- \`F01.sort\`: by name.` }) });

export const removedId = defineRule({
  name: 'map/removed-id',
  summary: 'An ID that the base commit had, gone without being marked retired.',
  description: `Issues, results and other families refer to IDs. One that vanishes leaves them pointing at nothing, and hides that a behaviour is no longer proven.

Keep the row and say \`retired\` in it. A retired sub-feature needs no recipe.`,
  defaultSeverity: 'warn',
  needsBase: true,
  examples: [
    {
      title: 'A deleted row',
      base,
      files: project(),
      findings: ['feature-map/F01-pets.md:9:4 F01.sort was removed without being marked retired'],
    },
    {
      title: 'A retired row',
      base,
      files: project({ [PETS]: family({ subFeatures: `${LIST}\n- \`F01.sort\`: retired; lists have no order.` }) }),
      findings: [],
    },
    { title: 'A base with no map', base: {}, files: project(), findings: [] },
  ],
  async check({ base, loadMap, report }) {
    const before = base && (await findMap(base).catch(ifUnreadable(undefined)));
    if (!before) return;
    const { families, index } = await loadMap();
    const kept = new Set(families.flatMap(({ subFeatures }) => subFeatures.map(({ id }) => id)));
    for (const old of before.families) {
      if (old.style === 'prose') continue;
      const now = families.find(({ id }) => id === old.id);
      const place = { file: now?.file ?? index?.file ?? old.file, line: 1, ...now?.subFeatures[0]?.span };
      for (const { id, retired } of old.subFeatures) {
        if (retired || kept.has(id)) continue;
        const message = `${id} was removed without being marked retired`;
        report({ ...place, family: old.id, message, help: `keep its row: - \`${id}\`: retired; why` });
      }
    }
  },
});
