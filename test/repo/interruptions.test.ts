import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { INDEX, index, project } from '../../rules/sample.js';
import { ENGINE } from '../../src/support/compiled-script.js';
import { CLEAN_ENV, CLI, folder, PROJECT_ROOT } from '../support/repository.js';

/** A copy of the built package. */
function installed() {
  const { root } = folder({ 'package.json': '{"type": "module"}' });
  const [script, cache] = [join(root, 'dist/chunks/commands.cjs'), join(root, 'cache')];
  cpSync(join(PROJECT_ROOT, 'dist'), join(root, 'dist'), { recursive: true });
  const help = () =>
    spawnSync(process.execPath, [join(root, 'dist/cli.js'), '--help'], {
      env: { ...CLEAN_ENV, FEATUREMAP_CACHE_DIR: cache },
      encoding: 'utf8',
    }).stdout;
  return { script, compiled: `${script}.${ENGINE}`, cache, help };
}

test('a shipped code cache that is damaged is not used', () => {
  const { compiled, help } = installed();
  writeFileSync(compiled, readFileSync(compiled).fill(0xff, 1000, 200_000));
  expect(help()).toContain('Usage: featuremap');
});

test('nor is one that is older than its script', () => {
  const { script, help } = installed();
  writeFileSync(script, readFileSync(script, 'utf8').replace('list the families that', 'LIST THE FAMILIES THAT'));
  expect(help()).toContain('LIST THE FAMILIES THAT');
});

test('under another Node, the first run keeps a code cache that the second one takes', () => {
  const { compiled, cache, help } = installed();
  rmSync(compiled);
  const afterRun = () => help() && readdirSync(cache).map((name) => statSync(join(cache, name)).ino);
  const first = afterRun();
  expect([first.length, afterRun()]).toEqual([1, first]);
});

test('SIGINT in the middle of --fix leaves no temporary file, and still ends the process', () => {
  const { root, read } = folder({
    ...project({ [INDEX]: index('| F01 | [Pets](F01-pets.md) | 9 |') }),
    'interrupt.cjs': `const fs = require('node:fs');
const { renameSync } = fs;
fs.renameSync = (from, to) => {
  if (to.endsWith('.md')) process.kill(process.pid, 'SIGINT');
  renameSync(from, to);
};`,
  });
  const files = readdirSync(join(root, 'feature-map'));
  const args = ['--require', './interrupt.cjs', CLI, 'check', '--fix'];
  const { signal } = spawnSync(process.execPath, args, { cwd: root, env: CLEAN_ENV });
  expect([signal, readdirSync(join(root, 'feature-map')), read(INDEX)]).toEqual(['SIGINT', files, index()]);
});
