import { faultsOf } from './faults.js';
import { indexProblems } from './index-problems.js';
import { defineRule } from '../../src/lint/rule.js';
import { family, INDEX, index as table, PETS, project, SHOP } from '../sample.js';

const ROW = '| F01 | [Pets](F01-pets.md) | 1 |';
const indexed = (rows: string, rest?: string): Record<string, string> => project({ [INDEX]: table(rows, rest) });

export const index = defineRule({
  name: 'map/index',
  summary: "The index's table, links, counts or baseline line are wrong.",
  description: `The \`README.md\` beside the families is where people and agents start. It lists every family once, with a link that works and, if it counts IDs, the right number. A count may include retired IDs or leave them out. A map with no index gets a warning.

\`featuremap check --fix\` mends the rows, links and counts of a table.`,
  examples: [
    {
      title: 'Counts that were left behind',
      files: indexed('| F01 | [Pets](F01-pets.md) | 3 |', '**3 sub-features**'),
      findings: [
        'feature-map/README.md:5:31 the index counts 3 sub-features for F01, which has 1',
        'feature-map/README.md:7:3 the index counts 3 sub-features in all, and the map has 1',
      ],
    },
    {
      title: 'A new family',
      files: project({ [SHOP]: family({ id: 'F02' }) }),
      findings: ['feature-map/README.md:5:1 the index does not list F02'],
    },
    {
      title: 'A deleted family',
      files: indexed(`${ROW}\n| F02 | [Shop](F02-shop.md) | 1 |`),
      findings: ['feature-map/README.md:6:3 the index lists F02, but there is no such family'],
    },
    {
      title: 'A renamed file',
      files: indexed('| F01 | [Pets](F01-animals.md) | 1 |'),
      findings: ['feature-map/README.md:5:16 the row of F01 links to F01-animals.md, which is not its file'],
    },
    {
      title: 'A row twice',
      files: indexed(`${ROW}\n${ROW}`),
      findings: ['feature-map/README.md:6:3 the index lists F01 twice'],
    },
    {
      title: 'A broken link in prose',
      files: indexed(ROW, 'See [the notes](notes.md).'),
      findings: ['feature-map/README.md:7:17 the index links to notes.md, which does not exist'],
    },
    {
      title: 'A baseline with no commit',
      files: indexed(ROW, 'Maintenance baseline: soon'),
      findings: ['feature-map/README.md:7:1 the maintenance baseline names no commit'],
    },
    { title: 'No index', files: { [PETS]: family() }, findings: ['feature-map/F01-pets.md:1:1 the map has no index'] },
    { title: 'A right index', files: indexed(ROW, '**1 sub-features**'), findings: [] },
  ],
  async check({ workspace, loadMap, report }) {
    const map = await loadMap();
    faultsOf(map, 'index').forEach(report);
    const [first] = map.families;
    if (map.index) indexProblems(map.index, map.families, workspace.tree).forEach(report);
    else if (first) {
      const help = 'add a README.md beside the families that links to each of them';
      report({ file: first.file, line: 1, message: 'the map has no index', help, tentative: true });
    }
  },
});
