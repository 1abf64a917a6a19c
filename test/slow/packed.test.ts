import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLEAN_ENV, PROJECT_ROOT, repository, scratchFolder } from '../support/repository.js';

const PACKED_FROM = [
  'src',
  'rules',
  'scripts',
  'skills',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'tsconfig.types.json',
  'featuremap.schema.json',
];

/** Installs as npm would, but with the declared dependencies linked in, so that it needs no network. */
function installPacked(root: string) {
  const copy = scratchFolder();
  for (const name of PACKED_FROM) cpSync(join(PROJECT_ROOT, name), join(copy, name), { recursive: true });
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(copy, 'node_modules'));
  const tarball = execFileSync('npm', ['pack', '--silent', '--offline'], {
    cwd: copy,
    env: CLEAN_ENV,
    encoding: 'utf8',
  }).trim();
  const installed = join(root, 'node_modules/featuremap');
  mkdirSync(installed, { recursive: true });
  execFileSync('tar', ['-xzf', join(copy, tarball), '-C', installed, '--strip-components=1']);
  const { dependencies, bin } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  for (const name of [...Object.keys(dependencies), '@types/node']) {
    mkdirSync(dirname(join(root, 'node_modules', name)), { recursive: true });
    symlinkSync(join(PROJECT_ROOT, 'node_modules', name), join(root, 'node_modules', name));
  }
  return join(installed, bin.featuremap);
}

test('the packed binary and library work outside the checkout', { timeout: 300_000 }, () => {
  const project = repository({
    '.gitignore': 'node_modules\n',
    'app.py': 'from fastapi import FastAPI\napp = FastAPI(openapi_url=None)\n@app.get("/pets")\ndef pets(): ...\n',
    'examples/app.ts': "import Fastify from 'fastify';\nFastify().get('/toys', () => {});\n",
    'use.mts': `import { check, loadRoutes, openWorkspace, type Finding } from 'featuremap';
      const workspace = await openWorkspace();
      const findings: readonly Finding[] = (await check(workspace)).findings;
      // @ts-expect-error The types are real ones.
      const wrong: number = workspace.config.entry;
      console.log((await loadRoutes(workspace)).routes[0]?.path, findings.map(({ rule }) => rule).join());`,
  });
  const binary = installPacked(project.root);
  const run = (program: string, ...args: string[]) => {
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: project.root,
      env: CLEAN_ENV,
      encoding: 'utf8',
    });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };
  const json = (...args: string[]) => JSON.parse(run(binary, ...args, '--format', 'json'));

  run(binary, 'init');
  expect(json('coverage')).toMatchObject({ routes: 1, owned: 1, driven: 0 });
  expect(json('routes', '--entry', 'examples/app.ts').routes).toMatchObject([{ method: 'GET', path: '/toys' }]);
  expect(json('owners', 'app.py').files).toMatchObject([{ path: 'app.py', families: ['F01'] }]);
  run(join(PROJECT_ROOT, 'node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', '--types', 'node', 'use.mts');
  expect(run(process.execPath, 'use.mjs')).toBe('/pets route/undriven\n');
});
