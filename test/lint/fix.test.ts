import { expect, test } from 'vitest';
import { family, INDEX, index, notMapped, PETS, project, recipe, server, SHOP } from '../../rules/sample.js';
import { fix } from '../../src/check/fix.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { folder, memoryWorkspace } from '../support/repository.js';

const [PETS_ROW, SHOP_ROW] = ['| F01 | [Pets](F01-pets.md) | 1 |', '| F02 | [Pets](F02-shop.md) | 1 |'];
const shop = (routes = 'none') => ({ [SHOP]: family({ id: 'F02', routes }) });
const serving = (...paths: string[]) => server(...paths.map((path) => `app.get('${path}', () => []);`));

async function mended(files) {
  const result = await fix(await memoryWorkspace(project(files)), { dryRun: true });
  return Object.fromEntries(result.files.map(({ file, after }) => [file, after]));
}

test.each([
  [
    'counts',
    { [INDEX]: index(PETS_ROW.replace(/1 \|$/, '12 |'), '**9 sub-features**') },
    index(PETS_ROW, '**1 sub-features**'),
  ],
  ['a missing last row', shop(), index(`${PETS_ROW}\n${SHOP_ROW}`)],
  ['a missing first row', { ...shop(), [INDEX]: index(SHOP_ROW) }, index(`${PETS_ROW}\n${SHOP_ROW}`)],
  ['an empty table', { ...shop(), [INDEX]: index('').replace(/\|\n\n+/, '|\n') }, index(`${PETS_ROW}\n${SHOP_ROW}`)],
  ['the row of a deleted family', { [INDEX]: index(`${SHOP_ROW}\n${PETS_ROW}`) }, index()],
  ['a link', { [INDEX]: index(PETS_ROW.replace('-pets', '-old')) }, index()],
  [
    'one family for another',
    { ...shop(), [INDEX]: index(`${PETS_ROW}\n| F00 | [Old](F00-old.md) | 1 |`) },
    index(`${PETS_ROW}\n${SHOP_ROW}`),
  ],
])('the index: %s', async (_, files, expected) => {
  expect(await mended(files)).toEqual({ [INDEX]: expected });
});

test("new routes go to their router's one owner, and then their handler to its sources", async () => {
  const files = {
    ...server(
      "import { h } from './toys.js';",
      "app.get('/pets', () => []);",
      "app.get('/toys/:id', h);",
      "app.post('/toys', h);",
    ),
    'src/toys.js': 'export const h = () => [];\n',
    [PETS]: family({ source: '`src/pets.js` (the `app`)', routes: '`GET /pets`.' }),
  };
  expect(await mended(files)).toEqual({
    [PETS]: family({
      source: '`src/pets.js` (the `app`), `src/toys.js`',
      routes: '`GET /pets`, `GET /toys/{id}`, `POST /toys`.',
      subFeatures: [
        '- `F01.list`: pets are listed.',
        '- `F01.get-toys-by-id`: `GET /toys/{id}` answers.',
        '- `F01.post-toys`: `POST /toys` answers.',
      ].join('\n'),
      driving: [
        recipe('List (`F01.list`).', 'featuremap api GET /pets'),
        recipe('Call `GET /toys/{id}` (`F01.get-toys-by-id`), blocked: draft.', 'featuremap api GET /toys/ID'),
        recipe('Call `POST /toys` (`F01.post-toys`), blocked: draft.', 'featuremap api POST /toys'),
      ].join('\n\n'),
    }),
    [INDEX]: index(PETS_ROW.replace(/1 \|$/, '3 |')),
  });
});

test("in a shared router a route goes to its resource's owner, and one that a recipe calls gets no draft", async () => {
  const driving = recipe('List (`F01.list`).', 'featuremap api GET /pets', 'featuremap api GET /pets/1');
  const files = {
    ...serving('/pets', '/shop', '/pets/:id'),
    ...shop('`GET /shop`'),
    [INDEX]: index(`${PETS_ROW}\n${SHOP_ROW}`),
    [PETS]: family({ driving }),
  };
  expect(await mended(files)).toEqual({ [PETS]: family({ driving, routes: '`GET /pets`, `GET /pets/{id}`' }) });
});

test.each([
  ['two owners', { ...shop('`GET /shop`'), [INDEX]: index(`${PETS_ROW}\n${SHOP_ROW}`) }],
  ['an exclusion', { [INDEX]: notMapped('- `GET /shop`: later.') }],
])('a router with %s leaves the choice open', async (_, files) => {
  expect(await mended({ ...serving('/pets', '/shop', '/toys'), ...files })).toEqual({});
});

test('the row of a family whose file has a wrong name stays', async () => {
  const { [PETS]: text, ...others } = project({});
  const workspace = await memoryWorkspace({ ...others, 'feature-map/F1-pets.md': text });
  expect((await fix(workspace, { dryRun: true })).files).toEqual([]);
});

test('a file keeps its byte-order mark and line ends, and a second run changes nothing', async () => {
  const saved = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const disk = folder(project({ ...shop(), [INDEX]: saved(index()), 'snapshots/routes.json': '{' }));
  const run = async () => (await fix(await openWorkspace({ cwd: disk.root }))).files.map(({ file }) => file);
  expect([await run(), await run()]).toEqual([[INDEX, 'snapshots/routes.json'], []]);
  expect(disk.read(INDEX)).toBe(saved(index(`${PETS_ROW}\n${SHOP_ROW}`)));
  expect(JSON.parse(disk.read('snapshots/routes.json'))).toEqual({ version: 1, routes: [{ route: 'GET /pets' }] });
});
