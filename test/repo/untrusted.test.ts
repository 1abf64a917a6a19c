import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../rules/sample.js';
import { folder, repository, scratchFolder } from '../support/repository.js';

// What a pull request can commit must not lead a static command out of the repository.

const OPENAPI = JSON.stringify({
  openapi: '3.1.0',
  info: { title: 'Pets', version: '1' },
  paths: { '/pets': { get: { responses: { 200: { description: 'Fine' } } } } },
});

test('a committed folder that looks like a git directory is refused, and its config runs nothing', () => {
  const outside = scratchFolder();
  const repo = repository({
    'api/HEAD': 'ref: refs/heads/main\n',
    'api/objects/keep': '',
    'api/refs/keep': '',
    'api/inner/keep': '',
    'api/.gitattributes': '* filter=x\n',
    'api/config': `[core]\nrepositoryformatversion=0\nbare=false\nworktree=.\n[filter "x"]\nclean=touch ${outside}/ran\n`,
  });
  for (const place of ['api', 'api/inner']) {
    expect(repo.featuremap('routes', '-C', place)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`${repo.root}/api is committed to ${repo.root} and looks like a git directory`),
    });
  }
  expect(readdirSync(outside)).toEqual([]);
});

test('a bare clone that merely lies in a checkout is read', () => {
  const repo = repository(project());
  repo.git('clone', '--quiet', '--bare', '.', 'mirror.git');
  expect(repo.featuremap('check', '-C', 'mirror.git', '--rev', 'HEAD').status).toBe(0);
});

test.each([
  ['link.json', 'contract diff link.json api.json'],
  ['link.json', 'contract parity api.json --policy link.json'],
  ['link.json', 'results merge link.json'],
  ['link.json', 'comment --base HEAD --results link.json'],
  ['link.json', 'comment --from link.json'],
  ['link.json', 'check --config link.json'],
  ['git.json', 'comment --from git.json'],
  ['site/new', 'comment --base HEAD --save site/new'],
  ['site/new', 'contract parity api.json --draft site/new'],
  ['site/new', 'report --output site/new'],
])('%s is not followed by `%s`', (path, command) => {
  const outside = folder({ secret: 'secret: 1' });
  const repo = repository(project({ 'api.json': OPENAPI }));
  const links = { 'link.json': join(outside.root, 'secret'), 'git.json': '.git/config', site: outside.root };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(repo.root, name));
  expect(repo.featuremap(...command.split(' '))).toMatchObject({
    status: 2,
    stdout: '',
    stderr: `error ${path} leads out of the repository's files\n  help: use a path inside it that is not a link\n`,
  });
  expect(readdirSync(outside.root)).toEqual(['secret']);
});

test.each([[[]], [['--staged']]])('a config that leads out is named, and not passed over: %j', (flags) => {
  const repo = repository({ a: '' });
  symlinkSync(join(folder({ config: 'map: a' }).root, 'config'), join(repo.root, 'featuremap.yaml'));
  repo.commit();
  expect(repo.featuremap('check', ...flags).stderr).toMatch(/^error featuremap\.yaml leads out of the repository/);
});
