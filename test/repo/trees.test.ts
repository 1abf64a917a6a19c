import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { changedFiles } from '../../src/repo/changes.js';
import { memoryTree } from '../../src/repo/memory-tree.js';
import { MAX_FILE_BYTES, readText } from '../../src/repo/tree.js';
import { folder, repository } from '../support/repository.js';

const treeOf = async (cwd: string, options = {}) => (await openWorkspace({ cwd, cache: false, ...options })).tree;
const contents = (tree) => Object.fromEntries(tree.list().map((path) => [path, readText(tree, path)]));

test('the work tree, the index and a commit each hold their own version', async () => {
  const repo = repository({ '.gitignore': 'ignored\n', 'a b/ü.md': 'committed', gone: 'x' });
  repo.write({ 'a b/ü.md': 'staged' });
  repo.git('add', '--all');
  repo.write({ 'a b/ü.md': 'on disk', gone: null, untracked: 'new', ignored: 'no', intended: 'later' });
  repo.git('add', '--intent-to-add', 'intended');
  const [commit, index, disk] = await Promise.all(
    [{ rev: 'HEAD' }, { staged: true }, {}].map((options) => treeOf(join(repo.root, 'a b'), options)),
  );

  const common = { '.gitignore': 'ignored\n' };
  expect(contents(commit)).toEqual({ ...common, 'a b/ü.md': 'committed', gone: 'x' });
  expect(contents(index)).toEqual({ ...common, 'a b/ü.md': 'staged', gone: 'x' });
  expect(contents(disk)).toEqual({ ...common, 'a b/ü.md': 'on disk', untracked: 'new', intended: 'later' });
  expect(changedFiles(index, disk)).toEqual([
    { path: 'a b/ü.md', status: 'modified' },
    { path: 'gone', status: 'deleted' },
    { path: 'intended', status: 'added' },
    { path: 'untracked', status: 'added' },
  ]);
});

test('equal content has the same hash in every kind of tree', async () => {
  const files = { 'a.ts': 'export {};\n' };
  const repo = repository(files);
  const trees = [
    memoryTree(files),
    await treeOf(folder(files).root),
    await treeOf(repo.root),
    await treeOf(repo.root, { rev: 'HEAD' }),
  ];
  expect(trees.map((tree) => tree.hash('a.ts'))).toEqual(trees.map(() => repo.git('rev-parse', 'HEAD:a.ts')));
});

test.each([{}, { staged: true }, { rev: 'HEAD' }])(
  'links are followed inside the repository only: %o',
  async (options) => {
    const outside = folder({ secret: 'outside' });
    const repo = repository({ 'real/a': 'inside' });
    const links = {
      folder: 'real',
      absolute: join(outside.root, 'secret'),
      up: `../${outside.root.split('/').at(-1)}`,
      loop: 'loop',
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(repo.root, name));
    repo.commit();
    const tree = await treeOf(repo.root, options);
    expect(['folder/a', 'absolute', 'up/secret', 'loop'].map((path) => readText(tree, path))).toEqual([
      'inside',
      undefined,
      undefined,
      undefined,
    ]);
  },
);

test.each([{}, { rev: 'HEAD' }])('a file past the limit is refused: %o', async (options) => {
  const tree = await treeOf(repository({ 'big.md': new Uint8Array(MAX_FILE_BYTES + 1) }).root, options);
  expect(() => readText(tree, 'big.md')).toThrow('big.md is larger than the limit of 16 MB a file');
});

test('a revision is never taken for an option', async () => {
  const repo = repository({ a: '' });
  await expect(treeOf(repo.root, { rev: '--output=written' })).rejects.toThrow('unknown revision --output=written');
  expect(repo.git('status', '--porcelain')).toBe('');
});
