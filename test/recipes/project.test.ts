import { expect, test } from 'vitest';
import { driving } from '../../rules/recipe-sample.js';
import { family, PETS, project, recipe, server } from '../../rules/sample.js';
import { brief, checkFiles } from '../support/lint.js';
import { featuremap as cli, folder } from '../support/repository.js';

const recipeFindings = async (files: Record<string, string>): Promise<string[]> =>
  brief(await checkFiles(files))
    .filter((finding) => / recipe\/| route\/undriven/.test(finding))
    .map((finding) => finding.replace(`${PETS}:`, '').replace(', which the server does not serve', ''));

const pets = (routes: string, ...commands: string[]): Record<string, string> => ({
  [PETS]: family({ routes, driving: recipe('List (`F01.list`).', ...commands) }),
});

test('a catch-all that exists only under a setting swallows no typo', async () => {
  const app = server("app.get('/pets', async () => []);", "if (process.env.PROXY) app.get('/*', async () => 1);");
  const calls = ['featuremap api GET /pets', 'featuremap api GET /pest', 'featuremap api GET /upstream/file'];
  expect(await recipeFindings(project({ ...app, ...pets('`GET /pets`, `GET /{path:path}`', ...calls) }))).toEqual([
    'error recipe/unknown-route 20 the recipe calls GET /pest',
  ]);
  expect(await recipeFindings(project({ ...app, ...pets('`GET /pets`', ...calls) }))).toEqual([
    'error recipe/unknown-route 20 the recipe calls GET /pest',
    'error recipe/unknown-route 21 the recipe calls GET /upstream/file',
  ]);
});

test('only calls that are meant to be answered must reach a route', async () => {
  const files = pets(
    '`GET /pets`',
    'X=$(featuremap api HEAD /pets --print-header etag)',
    'featuremap api GET /pets/ --expect 3xx; featuremap api OPTIONS /pets; featuremap api GET /no --expect "$X"',
    'if featuremap api GET /gone; then false; fi; featuremap ws listen /no --expect-reject 403',
    'featuremap api GET "$X"; featuremap api GET "$X/pets"; curl -f "$X/elsewhere"',
    'featuremap api GET "/$X"; featuremap api DELETE "/$(echo pets/1)"; featuremap api FETCH /pets',
    'featuremap api GET "/toys/$X" --expect 200,404',
  );
  expect(await recipeFindings(project(files))).toEqual([
    'error recipe/bad-arguments 23 api takes an HTTP method, not "FETCH"',
    'error recipe/unknown-route 24 the recipe calls GET /toys/…',
  ]);
});

test('an escaped letter reaches its route, and an unknown part that must spell a literal is a warning', async () => {
  const calls = ['featuremap api GET /shop/caf%C3%A9%20x', 'featuremap api GET "/shop/$(cat name)"'];
  const files = { ...server("app.get('/shop/café x', async () => []);"), ...pets('none', ...calls) };
  expect(await recipeFindings(project(files))).toEqual([
    'warn recipe/unknown-route 20 the recipe calls GET /shop/…, and no route has a parameter there',
  ]);
});

test('the config says what a verb drives, and what the environment supplies', async () => {
  const config = `routes: [GET /pets]
secrets: [PASSPHRASE]
recipes:
  commands: [ctl]
  verbs:
    pet list: { drives: [GET /pets, GET /toys] }
`;
  const files = { 'featuremap.yaml': config, ...pets('`GET /pets`', 'ctl pet list "$PASSPHRASE" "$REGION" "$region"') };
  expect(await recipeFindings(project(files))).toEqual([
    'error recipe/unknown-route 19 the config says that this calls GET /toys',
    'warn recipe/undefined-variable 19 $REGION is read, but nothing sets it',
    'error recipe/undefined-variable 19 $region is read, but nothing sets it',
  ]);
});

test('a blocked recipe gets warnings at most', async () => {
  const files = driving(
    recipe('List (`F01.list`), blocked: later.', 'featuremap api GET /pets --new "$ANY"', 'featuremap api GET /toys'),
  );
  expect((await recipeFindings(files)).map((finding) => finding.split(' ', 2).join(' '))).toEqual([
    'warn route/undriven',
    'warn recipe/bad-arguments',
    'warn recipe/unknown-route',
  ]);
});

test.each(['\n', '\r\n'])('--fix adds each missing requirement once, with line ends %j', (lineEnd) => {
  const text = (third: string, fourth: string): string =>
    family({
      subFeatures: ['a', 'b', 'c', 'd', 'e'].map((id) => `- \`F01.${id}\`: works.`).join('\n'),
      driving: [
        recipe('A (`F01.a`).', 'A=$(featuremap api GET /pets)'),
        recipe('B (`F01.b`).', 'B=2'),
        recipe('C (`F01.c`).', 'echo "$A $B $A"').replace('\n', ` Two lines\n  of prose.${third}\n`),
        recipe('D (`F01.d`).', 'echo "$A $B"').replace('\n', ` Requires: \`F01.a\`${fourth}. Then more.\n`),
        recipe('E (`F01.e`).', 'echo "$A"').replace('\n', '\n  Requires: `F01.d`\n'),
      ].join('\n'),
    }).replaceAll('\n', lineEnd);
  const { featuremap, read } = folder(project({ [PETS]: text('', '') }));
  featuremap('check', '--fix');
  expect(read(PETS)).toBe(text('\n  Requires: `F01.a`, `F01.b`', ', `F01.b`'));
  expect(featuremap('check', '--format', 'json').json().findings).toEqual([]);
});

test('a cached program follows the file and the config', () => {
  const files = project(pets('`GET /pets`', 'featuremap api GET /pets -q "r=$REGION"'));
  const { root, write } = folder(files);
  const env = { FEATUREMAP_CACHE_DIR: folder().root };
  const rules = (): string[] =>
    cli(['check', '--format', 'json'], { cwd: root, env })
      .json()
      .findings.map(({ rule }) => rule);
  expect(rules()).toEqual(['recipe/undefined-variable']);
  write({ 'featuremap.yaml': `${files['featuremap.yaml']}recipes: { variables: [REGION] }\n` });
  expect(rules()).toEqual([]);
  write({ [PETS]: files[PETS]!.replace(' -q ', ' --qeury ') });
  expect(rules()).toEqual(['recipe/bad-arguments']);
});
