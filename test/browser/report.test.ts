import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { ReportData } from '../../src/report/html/model.js';
import { renderReport } from '../../src/report/html/page.js';
import { sampleReport } from '../report/sample.js';
import { folder } from '../support/repository.js';
import { launchChromium, leastContrast, textsOn } from './support.js';

let browser: Browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

/** Opens the report offline. The test fails if the page asks for anything, or the console complains. */
async function open(data: ReportData, options: BrowserContextOptions = {}, loads = 1) {
  const url = pathToFileURL(join(folder({ 'report.html': renderReport(data) }).root, 'report.html')).href;
  const page = await browser.newPage({ offline: true, ...options });
  const seen: string[] = [];
  page.on('request', (request) => seen.push(request.url()));
  page.on('console', (message) => seen.push(message.text()));
  page.on('pageerror', (error) => seen.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(seen).toEqual(Array(loads).fill(url));
  });
  await page.goto(url);
  return { page, texts: textsOn(page) };
}

test('the page shows totals, families, bugs, failures and history, also without scripts', async () => {
  const { texts } = await open(sampleReport(), { javaScriptEnabled: false });
  expect(await texts('.verdict')).toEqual(['2 recipes need attention: F2.case-3 F3.case-1']);
  expect(await texts('.figure')).toEqual(['15 of 20', '4 of 5', '3 of 5', '2 of 5']);
  expect(await texts('.family')).toEqual([
    'F1 Pets 5 pass',
    'F2 Pets 3 pass 1 known bug 1 fail',
    'F3 Pets 2 pass 1 blocked 1 not run 1 unexpected pass',
    'F4 Pets 5 pass',
  ]);
  expect(await texts('#bugs tbody tr')).toEqual([
    'F2.case-4 Pets #12 known bug expected Pets, got Pets',
    'F3.case-1 Pets #12 unexpected pass',
  ]);
  expect(await texts('.recipe[open] .name')).toEqual(['F2.case-3 Pets', 'F3.case-1 Pets']);
  expect(await texts('#history td p')).toEqual(['Newly failing F2.case-3', 'Newly passing F9 Pets']);
  expect(await texts('.filters')).toEqual([]);
});

test('routes and recipes can be searched and filtered, in a map of 930 recipes', async () => {
  const { page, texts } = await open(sampleReport({ families: 34, recipes: 930, routes: 200 }));
  await page.getByLabel('Search routes').fill('delete /PETS/20');
  expect(await texts('#routes tbody tr')).toEqual([
    'DELETE /Pets/20/{id} F1 yes yes src/Pets.ts:20',
    'DELETE /Pets/200/{id} F1 yes yes src/Pets.ts:200',
  ]);
  await page.getByLabel('Search routes').fill('');
  await page.getByLabel('Filter routes').selectOption('Not driven');
  expect(await texts('#routes .route')).toEqual(['DELETE /Pets/2/{id}', 'GET /Pets/3/{id}']);

  await page.getByLabel('Search recipes').fill('f30.case-27');
  expect([await texts('.name'), await texts('#recipes output')]).toEqual([['F30.case-27 Pets'], ['1 of 930']]);
  // A link leads to a recipe that the search hides.
  await page.locator('#bugs a').first().click();
  await page.locator('#family-F2-4 pre').waitFor();
  expect(await page.getByLabel('Search recipes').inputValue()).toBe('');
});

test('the keyboard reaches a family, a recipe and its evidence', async () => {
  const { page, texts } = await open(sampleReport());
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Tab', 'Enter', 'Tab');
  expect(await texts(':focus')).toEqual(['F1 Pets 5 pass']);
  await press('Enter');
  await page.locator('#family-F1 > summary:focus').waitFor();
  await press('Tab', 'Enter', 'Tab', 'Tab');
  expect(await texts(':focus')).toEqual([expect.stringContaining('$ featuremap api GET /Pets')]);
  expect(await page.locator(':focus').evaluate((element) => getComputedStyle(element).outlineStyle)).toBe('solid');
});

test.for(['light', 'dark'] as const)('all text has a contrast of 4.5 in %s', async (colorScheme) => {
  const { page } = await open(sampleReport(), { colorScheme });
  const { ratio, pageIsDark } = await page.evaluate(leastContrast);
  expect(pageIsDark).toBe(colorScheme === 'dark');
  expect(ratio).toBeGreaterThanOrEqual(4.5);
});

test.for([320, 720, 940])('long words do not widen a screen of %i pixels', async (width) => {
  const { page } = await open(sampleReport({ text: 'unbroken'.repeat(20) }), { viewport: { width, height: 700 } });
  await page.getByLabel('Search recipes').fill('case');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});

test('text from the map or the server stays text', async () => {
  const text = `"'></title></pre></script><u>é &amp; <!--`;
  const data = { ...sampleReport({ text }), errors: [{ family: text, message: text }] };
  const { page, texts } = await open(data);
  expect([await page.title(), await texts('h1'), await texts('.verdict pre')]).toEqual([
    `${text}: feature map`,
    [text],
    [text],
  ]);
  expect([await page.locator('u').count(), await page.locator('.recipe').count()]).toEqual([0, 20]);
});

test('filters hold after Back, from a link in the page and from another page', async () => {
  const { page, texts } = await open(sampleReport(), {}, 2);
  const filtered = async () => [await page.getByLabel('Search recipes').inputValue(), await texts('.name')];
  await page.getByLabel('Search recipes').fill('f4.case-2');
  await page.locator('#bugs a').first().click();
  await page.locator('#family-F2-4 pre').waitFor();
  await page.goBack();
  await expect.poll(filtered).toEqual(['f4.case-2', ['F4.case-2 Pets']]);
  await page.goto('about:blank');
  await page.goBack();
  await expect.poll(filtered).toEqual(['f4.case-2', ['F4.case-2 Pets']]);
});

test('clearing a search leaves open what was open, and closed what was closed', async () => {
  const { page, texts } = await open(sampleReport());
  await page.locator('#family-F1 > summary').click();
  await page.locator('#family-F2 > summary').click();
  await page.getByLabel('Search recipes').fill('case');
  expect(await texts('.group[open] .id')).toEqual(['F1', 'F2', 'F3', 'F4']);
  await page.getByLabel('Search recipes').fill('');
  expect(await texts('.group[open] .id')).toEqual(['F1', 'F3']);
});

test('the navigation fits 320 pixels on one line, and is one key away; long times read as minutes', async () => {
  const { page, texts } = await open(sampleReport(), { viewport: { width: 320, height: 600 } });
  const boxes = await Promise.all((await page.locator('nav a').all()).map((link) => link.boundingBox()));
  expect(boxes.map((box) => [box!.y, box!.x >= 0 && box!.x + box!.width <= 320])).toEqual(
    boxes.map(() => [boxes[0]!.y, true]),
  );
  await page.locator('#family-F4 > summary').focus();
  await page.keyboard.press('Escape');
  expect(await texts('nav :focus')).toEqual(['Families']);
  await page.locator('#family-F4 > summary').focus();
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  expect([await texts('nav :focus'), await texts('[data-column="Time"]')]).toEqual([['Families'], ['1 min 1 s']]);
});
