import { expect, test } from 'vitest';
import { family } from '../replay/support.js';
import { owning, recordable, starting } from '../footprints/support.js';

const FILE = '.featuremap/footprints.json';
const SHOP = {
  ...starting('node app.js'),
  'package.json': '{"dependencies": {"express": "5"}}',
  'app.js': `const express = require('express');
const { readFileSync } = require('node:fs');
const { price, Till } = require('./prices');
const app = express();
const till = new Till();
function routes() {
  app.get('/health', (req, res) => res.json({}));
  app.get('/cats', (req, res) => res.json(price('cat', till)));
  app.get('/dogs', (req, res) => {
    res.json(price('dog', till) + page(req.query.page ?? 'dog'));
  });
  app.get('/hidden', (req, res) => res.json(globalThis[String.fromCharCode(115)]()));
}
const page = (name) => readFileSync(\`\${__dirname}/pages/\${name}.txt\`, 'utf8');
routes();
eval("require('./secret')");
app.listen(process.env.PORT, '127.0.0.1');
`,
  'prices.js': `const RATE = 2;
function catPrice() {
  return 10 * RATE;
}
function dogPrice() {
  return 20;
}
function fishPrice() {
  return 30;
}
function price(kind, till) {
  if (kind === 'fish') return fishPrice();
  return kind === 'cat' ? catPrice() : till.add(dogPrice());
}
class Till {
  add(amount) {
    return amount + 1;
  }
}
module.exports = { price, Till };
`,
  'secret.js': "globalThis.s = function secret() {\n  return 'one';\n};\n",
  'pages/dog.txt': 'woof',
  'pages/unread.txt': 'nothing',
  ...owning('F01', '/cats'),
  ...owning('F02', '/dogs'),
  ...owning('F03', '/hidden'),
};

test('footprints narrow what references select, for as long as they are true', async () => {
  const shop = recordable(SHOP);
  const { after, edit } = shop;
  const dog = ['prices.js', 'return 20', 'return 21'] as [string, string, string];
  const references = async (...edits: (typeof dog)[]) => {
    for (const one of edits) edit(...one);
    const { families } = await shop.affected({ footprints: false });
    shop.git('checkout', '--', '.');
    return [...families.map(({ id }) => id).sort(), '|'].join(' ');
  };
  await shop.record();
  expect(await shop.ran('prices.js')).toEqual({
    F01: ['catPrice', 'price'],
    F02: ['Till.add', 'dogPrice', 'price'],
    F03: [],
  });

  // Functions and files.
  expect(await references(dog)).toBe('F01 F02 |');
  expect(await after(dog)).toBe('F02 | F01');
  expect(await after(['prices.js', 'return 30', 'return 31'])).toBe('| F01 F02');
  expect(await after(['prices.js', 'amount + 1', 'amount + 2'])).toMatch(/^F02 \| F01/);
  expect(await after(['prices.js', 'return 20;', 'return   20; // twenty'])).toBe('|');
  expect(await after(['pages/dog.txt', 'woof', 'bark'])).toMatch(/^F02 \|/);
  expect(await after(['prices.js', 'return 20;\n}', 'return half();\n}\nfunction half() {\n  return 10;\n}'])).toBe(
    'F02 | F01',
  );

  // What stays with references.
  for (const one of [
    ['prices.js', 'RATE = 2', 'RATE = 3'],
    ['prices.js', 'fishPrice() {', 'fishPrice(size) {'],
    ['pages/unread.txt', 'nothing', 'something'],
    ['app.js', "  app.get('/cats'", "  app.get('/new', (req, res) => res.json(1));\n  app.get('/cats'"],
    ['app.js', "app.get('/cats', ", "app.get('/cats', express.json(), "],
  ] as (typeof dog)[])
    expect(await after(one), one[2]).toBe(await references(one));
  expect(await after(['prices.js', 'return 30', 'return 31'], ['prices.js', 'RATE = 2', 'RATE = 3'])).toBe('F01 F02 |');

  // What references miss.
  expect(await references(['secret.js', 'one', 'two'])).toBe('|');
  edit('secret.js', 'one', 'two');
  expect((await shop.affected()).families).toEqual([
    {
      ...{ id: 'F03', title: 'Family F03', kind: 'indirect' },
      reasons: [
        {
          ...{ kind: 'indirect', chain: ['secret.js s'], file: 'secret.js', line: 1 },
          note: 'its footprint has this, and references missed it: a fault in the analysis, worth reporting',
        },
      ],
    },
  ]);
  await shop.record({ selectors: ['F03'] });
  expect(await after()).toBe('F03 |');
  await shop.record({ selectors: ['F03'] });

  // The base moves on.
  const outdatedAfter = async (change: () => void) => {
    change();
    shop.commit();
    edit(...dog);
    const { footprints, cleared } = await shop.affected();
    shop.git('reset', '--hard', 'HEAD^');
    return [
      footprints?.outdated.map(({ id, reason }) => `${id} ${reason.replace(/ changed$/, '')}`),
      cleared.map(({ id }) => id),
    ];
  };
  expect(await outdatedAfter(() => edit('prices.js', 'return 30', 'return 31'))).toEqual([[], ['F01']]);
  expect(await outdatedAfter(() => edit('prices.js', '10 * RATE', 'dogPrice()'))).toEqual([
    ['F01 prices.js catPrice'],
    [],
  ]);
  expect(await outdatedAfter(() => edit('pages/dog.txt', 'woof', 'bark'))).toEqual([['F02 pages/dog.txt'], ['F01']]);
  expect(await outdatedAfter(() => shop.write(owning('F01', '/cats', 'featuremap api GET /dogs')))).toEqual([
    ['F01 the recipes or the launch'],
    [],
  ]);
  for (const [change, cause] of [
    [() => edit('prices.js', 'RATE = 2', 'RATE = 3'), 'prices.js'],
    [() => edit('package.json', '"5"', '"4"'), 'package.json'],
    [() => shop.write(starting('node ./app.js')), 'the recipes or the launch'],
  ] as const)
    expect(await outdatedAfter(change)).toEqual([['F01', 'F02', 'F03'].map((id) => `${id} ${cause}`), []]);

  // A change has no say in its own footprints.
  const honest = shop.read(FILE);
  const forged = JSON.parse(honest);
  forged.families.F02.ran = forged.families.F01.ran;
  shop.write({ [FILE]: JSON.stringify(forged) });
  shop.git('add', '--force', FILE);
  edit(...dog);
  expect(await shop.affected()).toMatchObject({
    cleared: [],
    footprints: { used: [], note: `${FILE} comes with the change, so its footprints are not used` },
  });
  shop.git('checkout', '--', 'prices.js');
  shop.commit({ [FILE]: honest });
  shop.write({ [FILE]: JSON.stringify(forged) });
  expect(await after(dog)).toBe('F02 | F01');

  shop.commit({ [FILE]: honest.slice(0, 200) });
  edit(...dog);
  expect(await shop.affected()).toMatchObject({
    cleared: [],
    footprints: { note: expect.stringContaining('is damaged') },
  });
  shop.commit({ [FILE]: '{"version": 2}' });
  edit('prices.js', 'return 21', 'return 22');
  await expect(shop.affected()).rejects.toThrow(`${FILE} has version 2, and this release reads version 1`);
});

test('only a replay that goes to its end leaves a footprint', async () => {
  const call = 'featuremap api GET /cats';
  const shop = recordable({
    ...SHOP,
    ...family('F01', [
      { id: 'first', code: call },
      { id: 'second', code: 'test -z "${BREAK:-}"' },
    ]),
    ...family('F02', [
      { id: 'runs', code: call },
      { id: 'needs', prose: 'Needs: no-such-program', code: call },
    ]),
    ...family('F03', [{ id: 'draft', marker: 'blocked: draft', code: call }]),
  });
  expect((await shop.replay({ record: true })).recording).toEqual({
    recorded: ['F01'],
    missing: [{ family: 'F02', reason: expect.stringContaining('a recipe was blocked'), help: expect.any(String) }],
  });
  const stored = shop.read(FILE);
  expect((await shop.replay({ record: true, selectors: ['F01.second'] })).recording).toEqual({
    recorded: [],
    missing: [],
  });
  expect(shop.read(FILE)).toBe(stored);

  const broken = await shop.replay({ record: true, selectors: ['F01'], variables: { BREAK: '1' } });
  expect(broken.recording?.missing.map(({ reason }) => reason)).toEqual(['the replay did not go to its end']);
  shop.edit('prices.js', 'return 30', 'return 31');
  expect(await shop.affected()).toMatchObject({
    cleared: [],
    footprints: { used: [], outdated: [{ id: 'F01', reason: 'the last replay left none' }] },
  });
});
