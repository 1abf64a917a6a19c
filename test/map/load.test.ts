import { describe, expect, test } from 'vitest';
import { findMap, loadMap } from '../../src/map/load.js';
import { filesOfSource } from '../../src/map/sources.js';
import { findMapBase } from '../../src/map/base.js';
import { openWorkspace, workspaceAtRevision } from '../../src/workspace/workspace.js';
import { changedFiles } from '../../src/repo/changes.js';
import { memoryTree } from '../../src/repo/memory-tree.js';
import { brief, checkFiles } from '../support/lint.js';
import { memoryWorkspace, repository } from '../support/repository.js';
import { at, INDEX, PETS, PETS_FILE, PROSE } from './sample.js';

const load = async (files, options = {}) => loadMap(await memoryWorkspace(files, options));

describe('finding the map', () => {
  test.each([
    'feature-map',
    'docs/feature-map',
    '.claude/skills/verify/features',
    '.cursor/skills/verify-shop/features',
    '.agents/skills/verify-shop/references/feature-map',
  ])('in %s', async (folder) => {
    const files = { [`${folder}/pets.md`]: PROSE, '.claude/skills/design/features/pets.md': `${PROSE}\n` };
    expect((await load(files)).folder).toBe(folder);
  });

  test('several are listed, and --map chooses', async () => {
    const files = { [PETS_FILE]: PETS, '.claude/skills/verify/features/pets.md': PROSE };
    await expect(load(files)).rejects.toMatchObject({
      message: 'found 2 feature maps:\n  feature-map\n  .claude/skills/verify/features',
      exitCode: 2,
    });
    expect((await load(files, { map: 'feature-map' })).style).toBe('executable');
  });

  test('a skill copied for two agents is one map', async () => {
    const files = { '.agents/skills/verify/features/pets.md': PROSE, '.claude/skills/verify/features/pets.md': PROSE };
    expect((await load(files)).folder).toBe('.agents/skills/verify/features');
  });

  test.each([
    'skills/control-x/references/features',
    '.pi/skills/verify/features',
    'apps/web/.cursor/skills/verify-x/features',
    'apps/api/feature-map',
    'qa/journeys',
  ])('with none in the usual places, in %s', async (folder) => {
    const others = {
      '.claude/skills/create-verification-skill/references/feature-map-example/pets.md': `${PROSE}\n`,
      'docs/features/F01-plan.md': '# Plan\n\n## Sub-features\n\n- Later.\n',
      'docs/format.md': `# Format\n\n~~~~md\n${PROSE}\n~~~~\n`,
    };
    expect((await load({ [`${folder}/pets.md`]: PROSE, ...others })).folder).toBe(folder);
  });

  test("an example's is only suggested", async () => {
    const files = { 'examples/api/feature-map/F07-pets.md': PETS };
    expect(await findMap(await memoryWorkspace(files))).toBeUndefined();
    await expect(load(files)).rejects.toMatchObject({
      help: expect.stringMatching(/may be examples\/api\/feature-map$/),
    });
  });

  test.each([
    ['.claude/', '.claude/skills/verify/features', {}],
    ['.cursor', 'apps/web/.cursor/skills/verify/features', { staged: true }],
    ['private/', 'private/map', { map: 'private/map' }],
  ])('where git ignores %s, in every version', async (pattern, folder, options) => {
    const repo = repository({ '.gitignore': `${pattern}\n`, [`${folder}/pets.md`]: PROSE });
    const workspace = await openWorkspace({ cwd: repo.root, ...options });
    expect((await loadMap(workspace)).folder).toBe(folder);
    expect(changedFiles((await workspaceAtRevision(workspace, 'HEAD')).tree, workspace.tree)).toEqual([]);
  });

  test.each([
    ['nowhere', 'the map folder nowhere does not exist'],
    ['notes', 'the map folder notes holds no family file, such as F01-pets.md'],
    ['notes/a.md', 'the map notes/a.md is a file, and a map is a folder'],
  ])('--map %s', async (map, message) => {
    await expect(load({ 'notes/a.md': '# A\n' }, { map })).rejects.toMatchObject({ message, exitCode: 2 });
  });

  test('a subfolder counts as far as the index links into it', async () => {
    const files = {
      'feature-map/README.md': '- [Pets](shop/pets.md)\n',
      'feature-map/shop/pets.md': PROSE,
      'feature-map/old/pets.md': PROSE,
    };
    expect((await load(files)).families.map(({ file }) => file)).toEqual(['feature-map/shop/pets.md']);
  });
});

describe('maps that claim no routes', () => {
  const config = { 'featuremap.yaml': 'routes: [POST /pets, GET /pets/:id, PATCH /pets/:id, GET /toys]\n' };

  test('a prose map gets no finding', async () => {
    const map = {
      '.claude/skills/verify/features/pets.md': PROSE,
      '.claude/skills/verify/features/README.md': '## Features\n\n- [Pets](./pets.md)\n',
    };
    expect(brief(await checkFiles({ ...config, ...map }))).toEqual([]);
  });

  test('nor does one with IDs, inline commands and no `Routes:` line', async () => {
    const family = PROSE.replace('# Pets\n', '$&\nSource: `featuremap.yaml`.\n')
      .replace(/- `pet-add`[^#]*/, '- `F07.add`: adds one.\n\n')
      .replace('**Add.**', '**Add (`F07.add`).**');
    const map = { [PETS_FILE]: family, 'feature-map/README.md': '- [Pets](F07-pets.md)\n' };
    expect(brief(await checkFiles({ ...config, ...map }))).toEqual([]);
  });

  test('`Routes:` is missed only where another family has it', async () => {
    const without = { 'feature-map/F08-toys.md': PETS.replaceAll('F07', 'F08').replace(/Routes:.*\n.*/, '') };
    const faults = async (files) =>
      (await load(files)).families.flatMap((one) => one.faults.map(({ message }) => message));
    expect(await faults(without)).toEqual([]);
    expect(await faults({ ...without, [PETS_FILE]: PETS })).toEqual(['the family has no `Routes:` line']);
  });
});

test.each(
  [
    ['x'.repeat(2 ** 21 + 1), ' is larger than the limit of 2 MB for a map file'],
    [`# A\n\n${'some words\n'.repeat(7000)}`, ':3 has a paragraph longer than the limit of 65536 characters'],
    ['- a\n'.repeat(10_001), ' has more than the limit of 10000 lines outside code fences'],
    ['- - - a\n'.repeat(4000), ' has more than the limit of 10000 bullets and quote marks'],
    [`# A\n${'> - '.repeat(5000)}a`, ':2 nests lists or quotes deeper than the limit of 32'],
    [
      Array.from({ length: 200 }, (_, depth) => `${'  '.repeat(depth)}- a`).join('\n'),
      ':65 nests lists or quotes deeper than the limit of 32',
    ],
  ].map(([text, message]) => ({ text, message })),
)('refuses a file that$message', async ({ text, message }) => {
  await expect(load({ [PETS_FILE]: text })).rejects.toMatchObject({ message: PETS_FILE + message, exitCode: 2 });
});

test.each([
  ['is larger than the limit of 256 KB for an index', 'words\n\n'.repeat(40_000)],
  ['has more than the limit of 10000 brackets, backticks, pipes and escapes', '[a]('.repeat(10_000)],
])('refuses an index that %s', async (message, text) => {
  const loading = load({ [PETS_FILE]: PETS, 'feature-map/README.md': text });
  await expect(loading).rejects.toMatchObject({ message: `feature-map/README.md ${message}`, exitCode: 2 });
});

test.each([
  ['src/pets.ts', ['src/pets.ts']],
  ['./src/pets.ts:12', ['src/pets.ts']],
  ['src\\pets\\', ['src/pets/add.ts']],
  ['src/pets', ['src/pets/add.ts']],
  ['src/pets*', ['src/pets.ts', 'src/pets/add.ts', 'src/petshop.py']],
  ['src/pets/*', ['src/pets/add.ts']],
  ['src/**/*.ts', ['src/(shop)/[id]/route.ts', 'src/pets.ts', 'src/pets/add.ts']],
  ['src/(shop)/[id]/*.ts', ['src/(shop)/[id]/route.ts']],
  ['src/{pets.ts,petshop.py}', ['src/pets.ts', 'src/petshop.py']],
  ['../src', []],
])('the source %s', (text, expected) => {
  const tree = memoryTree({
    'src/pets.ts': '',
    'src/pets/add.ts': '',
    'src/petshop.py': '',
    'src/(shop)/[id]/route.ts': '',
  });
  expect(filesOfSource(tree, { text, span: at(1, 1, 1) })).toEqual(expected);
});

test('a source that names no file or folder is a prefix', async () => {
  const text = PETS.replace(/^Source:.*/m, 'Source: `src/pets`, `src/pet_`, `src/store.ts`, `src/gone`');
  const files = { 'src/pets/add.py': '', 'src/pet_router.py': '', 'src/store.tsx': '' };
  const [{ sources }] = (await load({ [PETS_FILE]: text, ...files })).families;
  expect(sources.map((entry) => filesOfSource(memoryTree(files), entry))).toEqual([
    ['src/pets/add.py'],
    ['src/pet_router.py'],
    [],
    [],
  ]);
});

test('the maintenance baseline is the implicit base', async () => {
  const repo = repository({ [PETS_FILE]: PETS });
  const first = repo.git('rev-parse', 'HEAD');
  repo.commit({ 'feature-map/README.md': INDEX.replace('4db1ad742ad1', first) });
  expect(await findMapBase(await openWorkspace({ cwd: repo.root }))).toMatchObject({
    commit: first,
    label: 'the maintenance baseline',
  });
});
