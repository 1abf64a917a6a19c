import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { generateServer } from '../../bench/speed/servers.mjs';
import { check, findAffected, loadRoutes, memoryTree, openWorkspace } from '../../src/index.js';
import { derive } from '../../src/workspace/derive.js';
import { Cache } from '../../src/repo/cache.js';
import {
  CLEAN_ENV,
  CLI,
  featuremap,
  folder,
  memoryWorkspace,
  PROJECT_ROOT,
  scratchFolder,
} from '../support/repository.js';

const under = (name: string) =>
  readdirSync(join(PROJECT_ROOT, name), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(PROJECT_ROOT.length));
const EXAMPLE = Object.fromEntries(
  ['featuremap.yaml', ...['example/src', 'feature-map', 'snapshots'].flatMap(under)].map((path) => [
    path,
    readFileSync(join(PROJECT_ROOT, path), 'utf8'),
  ]),
);

const withLines = (change) => (text: string, position: number) => {
  const lines = text.split('\n');
  change(lines, position % lines.length);
  return lines.join('\n');
};
const nthMatch = (pattern: RegExp, replacement: string) => (text: string, position: number) => {
  let remaining = position % (text.match(pattern)?.length ?? 1);
  return text.replace(pattern, (found) => (remaining-- === 0 ? replacement : found));
};
const EDITS = [
  withLines((lines, index) => lines.splice(index, 1)),
  withLines((lines, index) => lines.splice(index, 0, '')),
  withLines((lines, index) => lines.splice(index, 0, lines[index])),
  withLines((lines, index) => lines.splice(index, 0, `${/^ */.exec(lines[index])[0]}note(1);`)),
  withLines((lines, index) => lines.splice(index, 2, lines.slice(index, index + 2).join(' '))),
  nthMatch(/(?<=['"` ])\/\w+/g, '/moved'),
  nthMatch(/\.(get|post)\b/g, '.put'),
  () => undefined,
];

test('the cache never changes a result, whatever was edited before', async () => {
  const edit = fc.tuple(fc.constantFrom(...Object.keys(EXAMPLE)), fc.constantFrom(...EDITS), fc.nat(), fc.boolean());
  const shared = scratchFolder();
  const answers = async (files, cache: Cache) => {
    const open = async (version) => ({ ...(await openWorkspace({ tree: memoryTree(version), cache: false })), cache });
    const questions = [loadRoutes, check, async (head) => findAffected(head, { workspace: await open(EXAMPLE) })];
    const results = [];
    for (const ask of questions) results.push(await open(files).then(ask).catch(String));
    return JSON.parse(JSON.stringify(results));
  };
  const property = fc.asyncProperty(fc.array(edit, { minLength: 2, maxLength: 4 }), async (edits) => {
    const files = { ...EXAMPLE };
    for (const [path, change, position, fromStart] of edits) {
      const text = change((fromStart ? EXAMPLE : files)[path] ?? '', position);
      if (text === undefined) delete files[path];
      else files[path] = text;
      expect(await answers(files, new Cache(shared))).toEqual(await answers(files, new Cache()));
    }
  });
  await fc.assert(property, { seed: 9, numRuns: 4, endOnFailure: true });
});

test.each(['typescript', 'python'])(
  'nor does it change a %s route table, over a long series of edits',
  async (language) => {
    const { entry, files: start } = generateServer(language, { routes: 6, families: 2 });
    const edit = fc.tuple(fc.constantFrom(...Object.keys(start)), fc.constantFrom(...EDITS), fc.nat(), fc.nat(3));
    const shared = new Cache();
    const table = async (files, cache: Cache) =>
      JSON.stringify(await loadRoutes({ ...(await memoryWorkspace(files, { entry })), cache }).catch(String));
    let files = start;
    for (const [path, change, position, keeps] of fc.sample(edit, { seed: 9, numRuns: 150 })) {
      const { [path]: earlier, ...others } = keeps ? files : start;
      const text = change(earlier ?? '', position);
      files = text === undefined ? others : { ...others, [path]: text };
      expect(await table(files, shared)).toBe(await table(files, new Cache()));
    }
  },
);

test('a result that is still asked for outlasts any number of edits', async () => {
  const cache = new Cache();
  const computed = [];
  const ask = async (text: string) =>
    derive(
      { ...(await memoryWorkspace({ a: text })), cache },
      ['a'],
      ({ tree }) => computed.push(text) && tree.hash('a'),
    );
  const edits = Array.from({ length: 20 }, (_, index) => `edit ${index}`);
  for (const edit of edits) for (const text of ['base', edit]) await ask(text);
  expect(computed).toEqual(['base', ...edits]);
});

test('runs agree when they are concurrent, and when the cache is damaged or cannot be written', async () => {
  const { root } = folder(EXAMPLE);
  const cache = scratchFolder();
  const args = ['check', '--format', 'json'];
  const using = (FEATUREMAP_CACHE_DIR: string) => featuremap(args, { cwd: root, env: { FEATUREMAP_CACHE_DIR } });
  const { stdout } = featuremap([...args, '--no-cache'], { cwd: root });

  const options = { cwd: root, env: { ...CLEAN_ENV, FEATUREMAP_CACHE_DIR: cache } };
  const together = await Promise.all(
    [1, 2, 3].map(() => promisify(execFile)(process.execPath, [CLI, ...args], options)),
  );
  expect(together).toEqual(together.map(() => ({ stdout, stderr: '' })));

  for (const [index, name] of readdirSync(cache).entries()) {
    const bytes = readFileSync(join(cache, name));
    writeFileSync(
      join(cache, name),
      index % 2 ? bytes.subarray(0, bytes.length >> 1) : bytes.fill(49, bytes.length >> 1, (bytes.length >> 1) + 9),
    );
  }
  expect(using(cache)).toMatchObject({ status: 0, stdout, stderr: '' });
  expect(using(join(root, 'featuremap.yaml', 'not-a-folder'))).toMatchObject({ status: 0, stdout, stderr: '' });
});

test("another build's entries are not used", async () => {
  const { root } = folder({ 'app.py': 'from flask import Flask\napp = Flask("a")\napp.get("/a")(print)\n' });
  const cache = scratchFolder();
  featuremap(['routes'], { cwd: root, env: { FEATUREMAP_CACHE_DIR: cache } });
  const byTheBinary = readdirSync(cache).length;
  // The tests' own import of the source is another build than the binary.
  await loadRoutes({ ...(await openWorkspace({ cwd: root })), cache: new Cache(cache) });
  expect(byTheBinary).toBeGreaterThan(0);
  expect(readdirSync(cache)).toHaveLength(byTheBinary * 2);
});

test('its size is bounded, and it removes only its own files', () => {
  const { root } = folder({ 'notes.txt': 'mine' });
  const cache = new Cache(root, 100_000);
  for (let index = 0; index < 200; index++) cache.set([index], 'x'.repeat(10_000));
  expect(readdirSync(root).reduce((sum, name) => sum + statSync(join(root, name)).size, 0)).toBeLessThan(100_000);
  expect(readdirSync(root)).toContain('notes.txt');
});
