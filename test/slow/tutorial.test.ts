import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { remark } from 'remark';
import { expect, test } from 'vitest';
import { CLEAN_ENV, CLI, folder, PROJECT_ROOT } from '../support/repository.js';

function fencesOf(file: string) {
  const { children } = remark().parse(readFileSync(join(PROJECT_ROOT, file), 'utf8'));
  return children.filter((node) => node.type === 'code');
}

/** A folder in which `featuremap` is this build, and `npm install` links what is installed here. */
function newMachine() {
  const machine = folder({
    'bin/featuremap': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
    'bin/install': `#!/bin/sh\nln -s "${join(PROJECT_ROOT, 'node_modules')}" node_modules\n`,
  });
  for (const name of ['featuremap', 'install']) chmodSync(join(machine.root, 'bin', name), 0o755);
  const env = { ...CLEAN_ENV, PATH: `${join(machine.root, 'bin')}:${process.env.PATH}` };
  const bash = (script: string, cwd: string) => {
    const shell = ['-euo', 'pipefail', '-c', `exec 2>&1\n${script.replace('npm install express', 'install')}`];
    return spawnSync('bash', shell, { cwd: join(machine.root, cwd), env, encoding: 'utf8' });
  };
  return { ...machine, bash };
}

test("the tutorial's commands do what it says", () => {
  const { bash, write } = newMachine();
  let output = '';
  for (const [index, { lang, value }] of fencesOf('docs/tutorial.md').entries()) {
    if (lang === 'js') write({ 'pets/server.js': `${value}\n` });
    else if (lang === 'text') for (const line of value.split('\n')) expect(output).toContain(line);
    else {
      const { status, stdout } = bash(value, index === 0 ? '' : 'pets');
      expect(status, `${value}\n${stdout}`).toBe(value.includes('# fails') ? 1 : 0);
      output = stdout;
    }
  }
}, 600_000);

test("the skill's family file passes `check`, and ends as it says", () => {
  const { bash, write } = newMachine();
  const server = fencesOf('docs/tutorial.md').find(({ lang }) => lang === 'js')?.value;
  const remove = "app.delete('/pets/:id', (req, res) => (pets.delete(req.params.id), res.sendStatus(204)));";
  write({
    'pets/src/pets/server.js': `${server}\n${remove}\n`,
    'pets/featuremap.yaml': 'server:\n  start: node src/pets/server.js\n  ready: /health\n',
    'pets/feature-map/README.md':
      '# Map\n\n- [Pets](F07-pets.md)\n\n## Not mapped\n\n- `GET /health`, `GET /pets`: no part of the example.\n',
    'pets/feature-map/F07-pets.md': `${fencesOf('skills/featuremap/references/family.md')[0]?.value}\n`,
  });
  const checked = bash('install; featuremap check --format json', 'pets');
  expect(JSON.parse(checked.stdout).findings).toEqual([]);
  const { results } = JSON.parse(bash('featuremap run --format json 2>/dev/null', 'pets').stdout);
  expect(results.map(({ status }) => status)).toEqual(['pass', 'pass', 'pass', 'xfail']);
}, 600_000);
