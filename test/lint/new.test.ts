import { expect, test } from 'vitest';
import { declared, family, INDEX, index, PETS, project, recipe, SHOP } from '../../rules/sample.js';
import { acceptFindings } from '../../src/check/accept.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { brief, checkRepository } from '../support/lint.js';
import { repository } from '../support/repository.js';

const LIST = '- `F01.list`: pets are listed.';
const unproven = (...names: string[]) =>
  family({ subFeatures: [LIST, ...names.map((name) => `- \`F01.${name}\`: it works.`)].join('\n') });

function checkStaged(repo, files = {}) {
  repo.write(files);
  repo.git('add', '--all');
  return checkRepository(repo, { staged: true, onlyNew: true });
}

test('an old error stays old when its lines move and its file is renamed', async () => {
  const repo = repository(project({ [PETS]: unproven('sort') }));
  const result = await checkStaged(repo, {
    [PETS]: null,
    'feature-map/F01-animals.md': unproven('page', 'sort'),
    [INDEX]: index('| F01 | [Pets](F01-animals.md) | 3 |'),
  });
  expect(brief(result)).toEqual(['error map/unproven-id feature-map/F01-animals.md:10 no recipe proves F01.page']);
  expect(result.preexisting).toEqual({ errors: 1, warnings: 0, base: 'HEAD' });
});

test('of two findings with one message, the added line is the new one', async () => {
  const labels = (...titles: string[]) =>
    family({
      driving: titles.map((t) => recipe(`${t} (\`F01.list\`, \`F01.x\`).`, 'featuremap api GET /pets')).join('\n'),
    });
  const repo = repository(project({ [PETS]: labels('Old') }));
  expect((await checkStaged(repo, { [PETS]: labels('New', 'Old') })).findings.map(({ line }) => line)).toEqual([17]);
});

test('a fault that is mended in one file does not excuse the same in another', async () => {
  const shop = (source) => family({ id: 'F02', routes: 'none', source });
  const rows = index('| F01 | [Pets](F01-pets.md) | 1 |\n| F02 | [Shop](F02-shop.md) | 1 |');
  const broken = (text) => text.replace('## Gotchas\n', '');
  const repo = repository(project({ [INDEX]: rows, [PETS]: broken(family()), [SHOP]: shop(undefined) }));
  const result = await checkStaged(repo, { [PETS]: family(), [SHOP]: broken(shop(undefined)) });
  expect(result.findings.map(({ rule, file }) => `${rule} ${file}`)).toEqual([`map/structure ${SHOP}`]);
});

test('renaming a parameter, or turning a rule on, makes nothing new', async () => {
  const config = (name, rules) => ({
    'featuremap.yaml': `routes: [GET /pets, "GET /toys/{${name}}"]\nrules: {${rules}}`,
  });
  const repo = repository(project(config('id', 'route/unowned: off')));
  expect(await checkStaged(repo, config('toy', ''))).toMatchObject({ ok: true, preexisting: { errors: 1 } });
});

test('a warning of the base does not excuse an error', async () => {
  const driving = (text) => family({ routes: '`GET /pets`', driving: text });
  const repo = repository(
    project({ [PETS]: driving(recipe('List (`F01.list`), blocked: x.', 'featuremap api GET /pets')) }),
  );
  const result = await checkStaged(repo, { [PETS]: driving(recipe('List (`F01.list`).', 'true')) });
  expect(result.findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(['error route/undriven']);
});

test.each([
  ['no commit', undefined, 2],
  ['no map', declared('GET /pets'), 2],
  ['a broken config and no map', { 'featuremap.yaml': 'routes: [' }, 2],
  ['no server', project({ 'featuremap.yaml': '', [PETS]: unproven('sort') }), 0],
])('a base with %s', async (_, before, errors) => {
  const result = await checkStaged(repository(before), project({ [PETS]: unproven('sort') }));
  expect([result.findings.length, result.preexisting.errors]).toEqual([errors, 2 - errors]);
});

test('in a merge, the errors of either parent are old', async () => {
  const repo = repository(project());
  repo.git('switch', '--quiet', '--create', 'side');
  repo.commit(declared('GET /pets', 'GET /toys'));
  repo.git('switch', '--quiet', 'main');
  repo.commit({ [PETS]: unproven('sort') });
  repo.git('merge', '--quiet', '--no-commit', 'side');
  expect(await checkStaged(repo)).toMatchObject({ ok: true, preexisting: { errors: 3 } });
  const result = await checkStaged(repo, declared('GET /pets', 'GET /toys', 'GET /food'));
  expect(result.findings.map(({ message }) => message)).toEqual(['no family owns GET /food']);
});

test('--base measures from the merge base, and without a base everything is new', async () => {
  const repo = repository(project(declared('GET /pets', 'GET /toys')));
  repo.git('switch', '--quiet', '--create', 'side');
  repo.commit(declared('GET /pets', 'GET /toys', 'GET /food'));
  const result = await checkRepository(repo, { base: 'main', onlyNew: true });
  expect(result.findings.map(({ message }) => message)).toEqual(['no family owns GET /food']);
  const alone = await checkRepository(repo, { onlyNew: true });
  expect([alone.findings.length, alone.notes.at(-1)]).toEqual([
    2,
    expect.stringContaining('every finding counts as new'),
  ]);
});

test('accepted findings stay accepted as lines move; new ones fail; mended ones are reported', async () => {
  const rows = (count) => ({ [INDEX]: index(`| F01 | [Pets](F01-pets.md) | ${count} |`) });
  const repo = repository(project({ [PETS]: unproven('sort'), ...rows(2) }));
  const accept = async () => acceptFindings(await openWorkspace({ cwd: repo.root }));
  await accept();
  const file = repo.read('snapshots/accepted.json');
  expect(JSON.parse(file)).toEqual({
    version: 1,
    findings: [{ rule: 'map/unproven-id', file: PETS, message: 'no recipe proves F01.sort', code: expect.any(String) }],
  });

  repo.write({ [PETS]: unproven('sort').replace('# Pets\n', '# Pets\n\nAbout pets.\n') });
  expect(await checkRepository(repo)).toMatchObject({ ok: true, findings: [], accepted: 1 });
  await accept();
  expect(repo.read('snapshots/accepted.json')).toBe(file);

  repo.write({ [PETS]: unproven('page') });
  expect(brief(await checkRepository(repo))).toEqual([
    'error map/unproven-id feature-map/F01-pets.md:10 no recipe proves F01.page',
    'warn map/accepted snapshots/accepted.json:4 an accepted map/unproven-id finding is gone: no recipe proves F01.sort',
  ]);
});

test.each([
  ['{"version": 2}', 'snapshots/accepted.json has version 2, and this release reads version 1'],
  ['<<<<<<< HEAD', 'snapshots/accepted.json is not a list of accepted findings'],
  ['{"version": 1, "findings": [\n {"rule": 1}]}', 'snapshots/accepted.json:2 is not a list of accepted findings'],
])('an accepted file of %s is refused and kept', async (text, message) => {
  const repo = repository(project({ 'snapshots/accepted.json': text }));
  await expect(acceptFindings(await openWorkspace({ cwd: repo.root }))).rejects.toThrow(message);
  expect(repo.read('snapshots/accepted.json')).toBe(text);
});
