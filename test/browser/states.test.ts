// The report of real runs, opened from a file.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { gatherReport } from '../../src/report/html/gather.js';
import { renderReport } from '../../src/report/html/page.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { config, family, project, TINY_SERVER } from '../replay/support.js';
import { launchChromium, textsOn } from './support.js';

let browser: Browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

const F01 = 'feature-map/F01-family.md';
const APP = [
  "const app = require('express')();",
  ...['post /queues', 'get /queues', 'get /queues/:name', 'post /queues/:name/pause', 'get /other'].map(
    (route) => `app.${route.replace(/ (.*)/, "('$1', h);")}`,
  ),
  'app.get(unknown(), h);',
  'app.listen(80);',
].join('\n');

function served(files: Record<string, string>) {
  const start = `test ! -e broken || { echo no database; exit 1; }; ${TINY_SERVER}`;
  const repo = project({ 'featuremap.yaml': config(start, { entry: 'app.js' }), 'app.js': APP, ...files });
  const open = async () => {
    const workspace = await openWorkspace({ cwd: repo.root, cache: false });
    repo.write({ 'report.html': renderReport(await gatherReport(workspace)) });
    const page = await browser.newPage({ offline: true });
    const errors: string[] = [];
    page.on('pageerror', ({ message }) => errors.push(message));
    onTestFinished(async () => void (await page.close(), expect(errors).toEqual([])));
    await page.goto(pathToFileURL(join(repo.root, 'report.html')).href);
    const fact = (name: string) => page.locator(`.recipe[open] dt:text-is("${name}") + dd`).allInnerTexts();
    return { page, texts: textsOn(page), fact };
  };
  /** The banner's tone and words, and each family's card. */
  const state = async () => {
    const { page, texts } = await open();
    const tone = await page.locator('.verdict').getAttribute('class');
    return [tone?.split(' ')[1], ...(await texts('.verdict > *')), ...(await texts('.family .badges'))];
  };
  const edit = (from: string, to: string) => repo.write({ [F01]: repo.read(F01).replace(from, to) });
  return { ...repo, open, state, edit };
}

test('only a map whose results all still hold has a green banner', async () => {
  const repo = served({ ...family('F01', [{ id: 'a', code: 'true' }]), ...family('F02', [{ id: 'a', code: 'true' }]) });
  const green = ['pass', 'Every replayed recipe ends as the map says.', '1 pass', '1 pass'];
  expect(await repo.state()).toEqual([
    'unrun',
    'Nothing has been replayed yet. Run featuremap run.',
    '1 not run',
    '1 not run',
  ]);
  await repo.replay();
  expect(await repo.state()).toEqual(green);

  repo.edit('  true', '  true; true');
  expect(await repo.state()).toEqual([
    'doubt',
    '1 recipe was edited since it last ran: F01.a',
    '1 edited since',
    '1 pass',
  ]);

  repo.write({ broken: '' });
  await repo.replay({ selectors: ['F01'] });
  repo.write({ broken: null });
  await repo.replay({ selectors: ['F02'] });
  expect(await repo.state()).toEqual([
    ...['fail', 'The server of F01 would not start.', expect.stringContaining('no database')],
    ...['1 recipe had no server: F01.a', '1 would not start', '1 pass'],
  ]);

  const stop = new AbortController();
  await repo.replay({ signal: stop.signal, onEvent: ({ kind }) => kind === 'ended' && stop.abort() });
  expect(await repo.state()).toEqual([
    ...['doubt', 'The last run was stopped before its end.', '1 recipe was left out by a stopped run: F02.a'],
    ...['1 pass', '1 stopped'],
  ]);
  await repo.replay({ selectors: ['F02'] });
  expect(await repo.state()).toEqual(green);
});

test('a failure keeps its spaces, its whole command and its line through edits, until it recovers', async () => {
  const command = `echo '{"text": "a  b"}' | featuremap assert --stdin \\\n  --check text eq 'a b'`;
  const repo = served(
    family('F01', [
      { id: 'fixed', marker: 'known bug', code: 'true  # bug' },
      { id: 'text', code: command },
      { id: 'later', code: 'true' },
    ]),
  );
  await repo.replay();
  repo.edit('Try (`F01.text`).** Do it.', 'Retitled (`F01.text`).** Do\n  it\n  well.');
  const { fact, texts } = await repo.open();
  expect(await texts('.verdict > *')).toEqual([
    '2 recipes need attention: F01.fixed F01.text',
    '1 recipe was skipped: F01.later',
  ]);
  expect([await fact('Command'), await fact('Expected'), await fact('Actual')]).toEqual([
    [command],
    [expect.stringContaining('a b')],
    [expect.stringContaining('a  b')],
  ]);
  expect((await fact('Map'))[1]).toBeOneOf(
    [0, 1].map((more) => `${F01}:${repo.lineOf('F01', 'featuremap assert') + more}`),
  );
  expect(await fact('Replay')).toEqual(['featuremap run F01.fixed', 'featuremap run F01.text']);

  repo.edit("eq 'a b'", "eq 'a  b'");
  await repo.replay({ selectors: ['F01.text'] });
  expect(await (await repo.open()).texts('#history td p')).toEqual([
    'Newly passing F01.text',
    'Newly failing F01.fixed F01.text',
  ]);
});

test('routes lead to their recipes, are counted as by `coverage`, and are found however they are spelt', async () => {
  const header = 'Routes: `POST /queues`, `GET /queues`, `GET /queues/{name}`, `POST /queues/{name}/pause`';
  const repo = served({
    ...family(
      'F01',
      [
        { id: 'add', code: 'featuremap api POST /queues\nfeaturemap api GET /other' },
        { id: 'read', code: 'featuremap api POST /queues\nfeaturemap api GET /queues/mail' },
        { id: 'pause', marker: 'blocked', code: 'featuremap api POST /queues/mail/pause' },
      ],
      { header },
    ),
    ...family('F02', [{ id: 'idle', code: 'true' }]),
  });
  await repo.replay({ selectors: ['F01'] });
  const { page, texts } = await repo.open();
  const { owned, driven, proven } = repo.featuremap('coverage', '--format', 'json').json();
  expect([owned, driven, proven]).toEqual([4, 2, 2]);
  expect((await texts('.figure')).slice(1)).toEqual(['4 of 5', '2 of 5', '2 of 5']);
  expect(await texts('.note')).toEqual([
    'Routes may be missing: 1 registration unresolved, at app.js:7. featuremap routes says why.',
  ]);

  const search = async (noun: string, query: string) => {
    await page.getByLabel(`Search ${noun}`).fill(query);
    return texts(noun === 'routes' ? '#routes :is(code.route, .empty)' : '#recipes :is(.name code, .empty)');
  };
  expect(await search('recipes', 'POST /queues')).toEqual(['F01.add', 'F01.read']);
  expect(await search('recipes', '/queues/:name')).toEqual(['F01.read', 'F01.pause']);
  expect(await search('recipes', '/queues/mail')).toEqual(['F01.read']);
  expect(await search('recipes', 'family f02')).toEqual(['F02.idle']);
  expect(await search('recipes', 'DELETE /queues')).toEqual(['No recipe matches.']);
  expect(await search('routes', 'get /queues/:id')).toEqual(['GET /queues/{name}']);
  expect(await search('routes', '/queues/mail/pause')).toEqual(['POST /queues/{name}/pause']);
  expect(await search('routes', '/nowhere')).toEqual(['No route matches.']);
  expect(await search('routes', 'POST /queues')).toEqual(['POST /queues']);
  expect(await texts('#routes .caller.pass')).toEqual(['F01.add', 'F01.read']);
  await page.locator('#routes').getByRole('link', { name: 'F01.read' }).click();
  await page.locator('.recipe[open] > summary:focus', { hasText: 'F01.read' }).waitFor();
});
