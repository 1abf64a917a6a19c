import { expect, test, vi } from 'vitest';
import { builtinRules } from '../../rules/index.js';
import { declared, family, INDEX, PETS, project, prose, recipe, server } from '../../rules/sample.js';
import { check } from '../../src/check/check.js';
import { defineRule } from '../../src/lint/rule.js';
import { brief, checkFiles, checkRepository } from '../support/lint.js';
import { memoryWorkspace, repository } from '../support/repository.js';

const withRules = (rules: string) => ({ 'featuremap.yaml': `routes: [GET /pets, GET /toys]\nrules: {${rules}}` });
const NO_BASE = 'skipped map/removed-id: there is no base to compare with; pass --base REV';

test('a sound project has no finding, and says what was skipped', async () => {
  expect(await checkFiles(project())).toEqual({
    ok: true,
    findings: [],
    preexisting: { errors: 0, warnings: 0 },
    accepted: 0,
    suppressed: 0,
    totals: { families: 1, recipes: 1, routes: 1 },
    notes: [NO_BASE],
  });
});

test.each([
  ['', false, ['error']],
  ['route/unowned: warn', true, ['warn']],
  ['route/unowned: off', true, []],
])('severities: {%s}', async (rules, ok, severities) => {
  const result = await checkFiles(project(withRules(rules)));
  expect([result.ok, result.findings.map(({ severity }) => severity)]).toEqual([ok, severities]);
});

test.each(['route/unwoned', 'routes/unowned', 'unowned'])('the rule name %s is refused', async (name) => {
  await expect(checkFiles(project(withRules(`${name}: off`)))).rejects.toMatchObject({
    exitCode: 2,
    message: `featuremap.yaml: unknown rule ${name}`,
    help: expect.stringContaining('did you mean route/unowned?'),
  });
});

test('a custom rule that is configured but not loaded is noted', async () => {
  const { notes } = await checkFiles(project(withRules('team/tickets: warn')));
  expect(notes).toEqual([NO_BASE, 'skipped team/tickets: not built in; pass --rules FILE']);
});

test('a map with routes is never green without its server', async () => {
  const quiet = { 'featuremap.yaml': `rules: {${builtinRules.map(({ name }) => `${name}: off`)}}` };
  await expect(checkFiles(project(quiet))).rejects.toMatchObject({ exitCode: 2 });
  await expect(checkFiles(project(server('app.get("/pets", (')))).rejects.toMatchObject({ exitCode: 2 });
});

test('a prose map needs no server', async () => {
  const result = await checkFiles(prose('`GET /pets/:id`'));
  expect(brief(result)).toEqual([]);
  expect(result.notes[0]).toMatch(/^route rules were skipped: /);
});

test('a prose map owns nothing, but what it mentions must be served', async () => {
  const mentions = '`GET /api/pets/7`, `GET /pets/:id`, `GET /api/pet/:id` and `POST /v1/charges`';
  const result = await checkFiles({ ...prose(mentions), ...declared('GET /api/pets/{id}', 'GET /api/toys') });
  expect(brief(result)).toEqual([
    'error route/stale feature-map/pets.md:11 pets mentions GET /api/pet/{…}, which the server does not serve',
    'warn route/stale feature-map/pets.md:11 pets mentions POST /v1/charges, which the server does not serve',
  ]);
});

test('an executable map with no Routes: lines is not checked for ownership', async () => {
  const files = project({ ...declared('GET /pets', 'GET /toys'), [PETS]: family().replace(/^Routes:.*\n/m, '') });
  const result = await checkFiles(files);
  expect(brief(result)).toEqual([]);
  expect(result.notes).toEqual(['no family has a `Routes:` line, so route ownership was not checked', NO_BASE]);
});

test('a warm check runs no rule, and an edit is seen', async () => {
  const repo = repository(project(declared('GET /pets', 'GET /toys')));
  const cold = await checkRepository(repo, { staged: true, onlyNew: true });
  const spies = builtinRules.map((rule) => vi.spyOn(rule, 'check'));
  expect(await checkRepository(repo, { staged: true, onlyNew: true })).toEqual(cold);
  expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([]);
  vi.restoreAllMocks();

  repo.write({ 'src/pets.js': null });
  expect(await checkRepository(repo)).toEqual(await checkRepository(repo, { cache: false }));
  expect((await checkRepository(repo)).findings.map(({ rule }) => rule)).toContain('map/source-missing');
});

test('a custom rule reads the project from its context; its findings are sorted and reported once', async () => {
  const rule = {
    name: 'team/audit',
    async check({ loadMap, loadRoutes, loadOwnership, loadCalls, readText, report }) {
      const [{ families }, { routes }, ownership] = [await loadMap(), await loadRoutes(), await loadOwnership()];
      for (const { call } of [...(await loadCalls()), ...(await loadCalls())]) {
        report({ file: families[0].file, ...call.span, message: `calls ${call.path}` });
      }
      report({ file: INDEX, message: `${readText(INDEX).split('\n')[0]} ${ownership.of(routes[0]).owners[0].id}` });
    },
  };
  const files = project({ 'featuremap.yaml': 'routes: [GET /pets]\nrules: {team/audit: warn}' });
  expect(brief(await checkFiles(files, { rules: [rule] }))).toEqual([
    'warn team/audit feature-map/F01-pets.md:19 calls /pets',
    'warn team/audit feature-map/README.md:1 # Feature map F01',
  ]);
});

test.each([
  [{ name: 'team/x', check: () => JSON.parse('') }, 'rule team/x failed: Unexpected end of JSON input'],
  [{ name: 'team/x', check: ({ report }) => report({ message: 'm' }) }, 'rule team/x failed: report() takes a `file`'],
  [{ name: 'route/stale', check() {} }, 'two rules are named route/stale'],
  [{ name: 'mine', check() {} }, 'a rule is named mine'],
  [{ name: 'team/x', defaultSeverity: 'warning', check() {} }, 'rule team/x has the severity warning'],
])('a faulty custom rule is named: %#', async (rule, message) => {
  await expect(check(await memoryWorkspace(project()), { rules: [defineRule(rule)] })).rejects.toThrow(message);
});

test('a comment suppresses one rule at one place', async () => {
  const wrong = 'featuremap api GET /toys';
  const ignore = 'featuremap-ignore recipe/unknown-route: served by the proxy';
  const driving = [
    `<!-- ${ignore} -->`,
    recipe('Whole (`F01.list`, `F01.other`).', 'featuremap api GET /pets', wrong),
    recipe('Lines (`F01.list`).', `# ${ignore}`, 'featuremap api \\', '  GET /toys', `${wrong}  # ${ignore}`, wrong),
  ].join('\n');
  const result = await checkFiles(project({ [PETS]: family({ driving }) }));
  expect(result.findings.map(({ rule, line }) => `${rule} ${line}`)).toEqual([
    'map/unknown-id 18',
    'recipe/unknown-route 29',
  ]);
  expect(result.suppressed).toBe(3);
});

test.each([
  ['', 'true', 'error'],
  [', blocked: no data', 'featuremap api GET /pets', 'warn'],
  ['', 'node client.js', 'warn'],
])('an undriven route: %s %s is of severity %s', async (marker, command, severity) => {
  const driving = recipe(`List (\`F01.list\`)${marker}.`, command);
  const { findings } = await checkFiles(project({ [PETS]: family({ driving }), 'client.js': '' }));
  expect(findings.map((finding) => `${finding.severity} ${finding.rule}`)).toEqual([`${severity} route/undriven`]);
});

test('a stale claim is a warning while a registration is unresolved', async () => {
  const files = server(
    "import { pick } from 'some-database';",
    "app.get('/pets', () => []);",
    'app.get(pick(), () => []);',
  );
  const { findings } = await checkFiles(project({ ...files, [PETS]: family({ routes: '`GET /pets`, `GET /toys`' }) }));
  expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual([
    'warn route/stale',
    'warn route/unresolved',
  ]);
});

test.each([
  ['renamed', "app.get('/animals', f);", 'did you mean GET /animals (src/pets.js:3)?'],
  ['removed', '', 'correct the entry, or delete it and mark its sub-features retired'],
])('the help for a %s route does not point at its owned neighbour', async (_, registration, help) => {
  const { findings } = await checkFiles(
    project({
      'featuremap.yaml': 'entry: src/pets.js',
      'src/pets.js': `const app = require('express')();\napp.post('/pets', f);\n${registration}`,
      [PETS]: family({ routes: '`GET /pets`, `POST /pets`' }),
    }),
  );
  expect(findings.filter(({ rule }) => rule === 'route/stale').map((finding) => finding.help)).toEqual([help]);
});
