import { expect, test } from 'vitest';
import { declared, family, INDEX, notMapped, PETS, recipe, SHOP } from '../../rules/sample.js';
import { loadCoverage } from '../../src/project/coverage.js';
import { loadOwnership } from '../../src/project/ownership.js';
import { coverageMarkdown } from '../../src/report/coverage-markdown.js';
import { summariseCoverage } from '../../src/report/coverage-summary.js';
import { formatRoute } from '../../src/routes/route.js';
import { folder, memoryWorkspace } from '../support/repository.js';
import { PETS as SAMPLE, PETS_FILE, PROSE } from './sample.js';

const OWNED = ['GET /ok/{id}', 'GET /refused', 'GET /bug', 'GET /borrowed', 'GET /blocked', 'GET /idle'];
const quoted = (routes: string[]) => routes.map((route) => `\`${route}\``).join(', ');
const FILES = {
  ...declared(...OWNED, 'GET /stray', 'GET /metrics', 'HEAD /stray'),
  [INDEX]: notMapped('- `GET /metrics`: for operators.'),
  [PETS]: family({
    routes: quoted(OWNED),
    driving: [
      recipe('A (`F01.list`).', 'ctl api GET /ok/1', 'ctl api GET /refused --expect 401,403', '# ctl api GET /idle'),
      recipe('B (`F01.list`), known bug.', 'ctl api GET /bug  # bug').replace('\n', ' See `GET /idle`.\n'),
      recipe('C (`F01.list`), blocked.', 'ctl api GET /blocked'),
    ].join('\n'),
  }).replace('with featuremap', 'with ctl'),
  [SHOP]: family({
    id: 'F02',
    routes: 'none',
    driving: recipe('D (`F02.list`).', 'featuremap api GET /borrowed', 'featuremap api GET /stray'),
  }).replace('# Pets', '# Shop'),
};
const summaryOf = async (files, proven?: string[]) =>
  summariseCoverage(await loadCoverage(await memoryWorkspace(files)), proven);

test('says how well each route is driven', async () => {
  const { details, families, ...totals } = await summaryOf(FILES, ['GET /ok/{other}', 'GET /gone']);
  expect(Object.fromEntries(details.map(({ route, drive }) => [route, drive]))).toEqual({
    'GET /ok/{id}': 'success',
    'GET /refused': 'refusals',
    'GET /bug': 'known-bug',
    'GET /borrowed': 'other-family',
    'GET /blocked': 'blocked',
    'GET /idle': 'none',
    'GET /stray': 'other-family',
    'GET /metrics': 'none',
  });
  const undriven = ['GET /blocked', 'GET /idle'];
  expect(totals).toEqual({
    basis: 'recipes',
    ...{ routes: 8, owned: 6, driven: 4, excluded: 1, proven: 1, percent: 57.1 },
    ...{ unowned: ['GET /stray'], undriven, multipleOwners: [] },
  });
  expect(families).toEqual([
    { id: 'F01', title: 'Pets', file: PETS, subFeatures: 1, recipes: 3, routes: 6, driven: 4, proven: 1, undriven },
    { id: 'F02', title: 'Shop', file: SHOP, subFeatures: 1, recipes: 1, routes: 0, driven: 0, proven: 0, undriven: [] },
  ]);
});

test('counts mentions in a prose map, and says so', async () => {
  const summary = await summaryOf({
    ...declared('POST /pets', 'GET /pets/{id}', 'GET /toys'),
    'feature-map/pets.md': PROSE,
  });
  expect(summary).toMatchObject({ basis: 'mentions', routes: 3, owned: 2, driven: 2, unowned: ['GET /toys'] });
  expect(coverageMarkdown(summary)).toContain('coverage counts mentions');
});

test('a title stays text in markdown', async () => {
  const files = { ...FILES, [SHOP]: FILES[SHOP].replace('# Shop', '# <img> | @all') };
  expect(coverageMarkdown(await summaryOf(files))).toContain('| F02 | `<img>` `\\|` `@all` | 0 | 0 | 0 | |');
});

test.each([
  { served: ['GET /a/{id}'], first: ['GET /a/:key'], second: [], owners: ['F01'], conflicts: 0, stale: [] },
  { served: ['GET /a'], first: ['GET /a'], second: ['GET /a'], owners: ['F01,F02'], conflicts: 1, stale: [] },
  {
    served: ['GET /a'],
    first: ['GET /a', 'GET /a', 'HEAD /a'],
    second: ['WS /a'],
    owners: ['F01'],
    conflicts: 0,
    stale: ['WS /a'],
  },
  { served: ['ALL /a'], first: ['GET /a'], second: ['POST /a'], owners: ['F01,F02'], conflicts: 0, stale: [] },
  { served: ['GET /a', 'ALL /a'], first: ['GET /a'], second: [], owners: ['F01', ''], conflicts: 0, stale: [] },
  { served: ['GET /a', 'POST /a'], first: ['ALL /a'], second: [], owners: ['F01', 'F01'], conflicts: 0, stale: [] },
])('$served claimed as $first and $second', async ({ served, first, second, ...expected }) => {
  const files = {
    ...declared(...served),
    [PETS]: family({ routes: quoted(first) }),
    [SHOP]: family({ id: 'F02', routes: quoted(second) || 'none' }),
  };
  const { routes, stale } = await loadOwnership(await memoryWorkspace(files));
  expect({
    owners: routes.map(({ owners }) => owners.map(({ id }) => id).join()),
    conflicts: routes.flatMap(({ conflicts }) => conflicts).length,
    stale: stale.map(({ route }) => formatRoute(route)),
  }).toEqual(expected);
});

test('the command prints a table, and holds to --min', () => {
  const { featuremap } = folder(FILES);
  expect(featuremap('coverage', '--min', '57')).toMatchObject({
    status: 0,
    stdout: `Family        Routes  Driven  Success
F01     Pets       6       4        1  ██▒▒▒▒▒▒····
F02     Shop       0       0        0

█ success expected  ▒ driven less well  · not driven

Not owned (1)
  GET /stray

Not driven (1)
  GET /idle  F01

Only in a blocked recipe (1)
  GET /blocked  F01

Only by another family (1)
  GET /borrowed  F01

Only in a known-bug recipe (1)
  GET /bug  F01

Only refusals (1)
  GET /refused  F01

8 routes, 1 excluded: 6 owned (85.7%), 4 driven (57.1%)
`,
  });
  const short = featuremap('coverage', '--min', '58%', '--format', 'json');
  expect([short.status, short.json().ok, short.stderr]).toEqual([
    1,
    false,
    'coverage is 57.1%, below the minimum of 58%\n',
  ]);
  expect(featuremap('coverage', '--min', 'most').status).toBe(2);
});

test('`ids` lists the sub-features with their state', () => {
  const { featuremap } = folder({ [PETS_FILE]: SAMPLE });
  const { ids } = featuremap('ids', 'F07', '--format', 'json').json();
  expect(ids.map(({ id, family: owner, file, line, status }) => [id, owner, file, line, status])).toEqual([
    ['F07.add', 'F07', PETS_FILE, 16, 'runnable'],
    ['F07.blank-name', 'F07', PETS_FILE, 17, 'known-bug'],
    ['F07.adopt', 'F07', PETS_FILE, 18, 'retired'],
  ]);
  expect(featuremap('ids', 'F7')).toMatchObject({ status: 2, stderr: expect.stringContaining('did you mean F07?') });
});
