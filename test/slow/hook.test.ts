import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { family, PETS, project, recipe, server } from '../../rules/sample.js';
import { Git } from '../../src/repo/git.js';
import { checkCommit } from '../../src/review/hook/commit.js';
import { installHook, uninstallHook } from '../../src/review/hook/install.js';
import { CLEAN_ENV, CLI, folder, repository, scratchFolder } from '../support/repository.js';

const HOOK = '.git/hooks/pre-commit';
const STALE = family({ routes: '`GET /pets`, `GET /gone`' });
const REWORDED = family().replace('- None.', '- Few.');
const OK = { status: 0, output: 'featuremap: ok, touches F01\n' };
const refusedFor = (rule: string) => ({ status: 1, output: expect.stringContaining(`error ${rule} `) });

function git(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync('git', args, { cwd, env: CLEAN_ENV, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

const commit = ({ root }, ...args: string[]) =>
  git(root, 'commit', '--quiet', '--allow-empty', '--message=Change', ...args);

/** For tests of the script around the check: it prints the arguments that featuremap would get. */
const ECHO = ['/bin/echo', CLI] as const;
const ECHOED = `${CLI} check --staged --new --hook\n`;

function install({ root }, program: readonly [string, string] = [process.execPath, CLI]) {
  return installHook(Git.find(root, CLEAN_ENV), 'pre-commit', { program, selection: {} });
}

function hooked(files) {
  const repo = repository(files);
  install(repo);
  const stage = (changes) => {
    repo.write(changes);
    repo.git('add', '--all');
  };
  return { ...repo, stage };
}

function executable(repo, file: string, text: string | Buffer) {
  repo.write({ [file]: text });
  chmodSync(join(repo.root, file), 0o755);
}

test('a commit does not wait until a large server is read, and later ones get their families', () => {
  const names = ['a', 'b', 'c', 'd'];
  const filler = `// ${'word '.repeat(15)}\n`.repeat(4000);
  const modules = Object.fromEntries(names.map((name) => [`src/${name}.js`, `${filler}export const ${name} = 1;\n`]));
  const imports = names.map((name) => `import { ${name} } from './${name}.js';`);
  const repo = hooked(project({ ...modules, ...server(...imports, "app.get('/pets', () => a + b + c + d);") }));
  const hook = (): string => repo.featuremap('check', '--staged', '--new', '--hook').stdout;
  const forget = () => rmSync(join(repo.root, '.git/featuremap/cache'), { recursive: true });
  repo.stage({ 'src/d.js': 'export const d = 2;\n' });
  const command = `featuremap affected --base ${repo.git('rev-parse', 'HEAD').slice(0, 12)}`;
  const notYet = `featuremap: ok; cannot tell yet which families it touches, with much of the server unread: run \`${command}\`\n`;

  expect([hook(), hook()]).toEqual([notYet, OK.output]);
  forget();
  expect(repo.featuremap('check', '--staged', '--new', '--hook', '--no-cache').stdout).toBe(OK.output);
  repo.featuremap('hook', 'install');
  expect(hook()).toBe(OK.output);
});

describe('a commit', () => {
  test('is judged as it is staged, and no file is touched', () => {
    const repo = hooked(project());
    const state = () => [repo.read(PETS), repo.git('status', '--porcelain'), repo.git('write-tree')];
    repo.stage({ [PETS]: STALE });
    repo.write({ [PETS]: REWORDED });
    const before = state();
    expect(commit(repo)).toEqual(refusedFor('route/stale'));
    expect(state()).toEqual(before);

    repo.stage({});
    repo.write({ [PETS]: STALE });
    expect(commit(repo)).toEqual(OK);
    expect([repo.read(PETS), `${repo.git('show', `HEAD:${PETS}`)}\n`]).toEqual([STALE, REWORDED]);
    expect(commit(repo, PETS)).toEqual(refusedFor('route/stale'));
  });

  test('that only deletes a router is refused; an untracked file that adds a route does not count', () => {
    const router = (path: string) => `export default async (app) => {\n  app.get('${path}', () => []);\n};\n`;
    const autoload = [
      "import autoload from '@fastify/autoload';",
      "app.register(autoload, { dir: import.meta.dirname + '/routes' });",
    ];
    const repo = hooked(
      project({
        ...server(...autoload, "app.head('/', () => {});"),
        'src/routes/pets.js': router('/pets'),
        [PETS]: family({ source: '`src/`' }),
      }),
    );
    repo.git('rm', '--quiet', 'src/routes/pets.js');
    expect(commit(repo)).toEqual(refusedFor('route/stale'));

    repo.git('reset', '--quiet', '--hard');
    repo.write({ 'src/routes/scratch.js': router('/scratch') });
    expect(repo.featuremap('check').status).toBe(1);
    expect(commit(repo)).toEqual({ status: 0, output: 'featuremap: ok, touches no family\n' });
  });

  test('with -a in a linked worktree is read from the index that git names', () => {
    const [repo, root] = [hooked(project()), join(scratchFolder(), 'linked')];
    repo.git('worktree', 'add', '--quiet', root);
    const linked = folder({ [PETS]: STALE }, root);
    expect(commit(linked, '-a')).toEqual(refusedFor('route/stale'));
    linked.write({ [PETS]: REWORDED });
    expect(commit(linked, '-a')).toEqual(OK);
  });

  test('that is the first has only new errors', () => {
    const repo = hooked(undefined);
    repo.stage(project({ [PETS]: STALE }));
    expect(commit(repo)).toEqual(refusedFor('route/stale'));
    repo.stage({ [PETS]: family() });
    expect(commit(repo)).toEqual(OK);
  });

  test("that merges is not blocked by either parent's errors, which are counted in one line", () => {
    const repo = repository(project());
    repo.git('switch', '--quiet', '--create', 'side');
    repo.commit({ [PETS]: STALE });
    repo.git('switch', '--quiet', 'main');
    repo.commit({ 'notes.txt': '' });
    install(repo);
    repo.git('merge', '--quiet', '--no-commit', 'side');
    const old = 'featuremap: 1 error from before this commit; `featuremap check` lists all\n';
    expect(commit(repo)).toEqual({ status: 0, output: old + OK.output });
  });

  test('that leaves no map is refused, and later ones are not', () => {
    const repo = hooked(project());
    repo.stage({ 'feature-map': null });
    expect(commit(repo).status).toBe(1);
    commit(repo, '--no-verify');
    expect(commit(repo)).toEqual({
      status: 0,
      output: expect.stringMatching(/^featuremap: not checked, as before this commit: .+\n$/),
    });
  });

  test.each([
    ['a broken config', { 'featuremap.yaml': 'routes: [' }],
    ['a server that does not parse', server('app.get("/pets", (')],
  ])('that leaves %s is refused, and later ones are not', async (_, damage) => {
    const repo = hooked(project());
    repo.stage(damage);
    await expect(checkCommit({ cwd: repo.root }, undefined)).rejects.toMatchObject({ exitCode: 2 });
    commit(repo, '--no-verify');
    expect(await checkCommit({ cwd: repo.root }, undefined)).toEqual({ unreadable: expect.any(Error) });
  });
});

test('a commit that changes a route which no family covers is told so', () => {
  const serving = (answer: number) => server("app.get('/pets', () => []);", `app.get('/toys', () => ${answer});`);
  const repo = hooked(project(serving(1)));
  repo.stage(serving(2));
  expect(commit(repo).output).toMatch(/ok, touches no family; no family covers the changed GET \/toys\n$/);
});

describe('install and uninstall', () => {
  test('can each be run twice, follow core.hooksPath, and keep the chosen config', () => {
    const repo = repository({
      ...project(),
      'featuremap.yaml': 'routes: [GET /other]',
      "it's/map.yaml": 'routes: [GET /pets]',
    });
    repo.git('config', 'core.hooksPath', 'tools/hooks');
    const chosen = () => repo.featuremap('hook', 'install', '-C', "it's", '--config', 'map.yaml').stdout;
    expect([chosen(), chosen()]).toEqual([
      'installed the pre-commit hook in tools/hooks/pre-commit\n',
      'the pre-commit hook in tools/hooks/pre-commit is up to date\n',
    ]);
    repo.write({ [PETS]: REWORDED });
    expect(commit(repo, '-a')).toEqual(OK);
    const uninstall = () => repo.featuremap('hook', 'uninstall').stdout;
    expect([uninstall(), uninstall()]).toEqual([
      'removed tools/hooks/pre-commit\n',
      'no featuremap hook is installed\n',
    ]);
    expect(readdirSync(join(repo.root, 'tools/hooks'))).toEqual([]);
  });

  const SHELL = '#!/usr/bin/env bash\nset -e\ntest ! -e veto\n[[ ${0##*/} == pre-commit* ]]\necho theirs\nexit 0\n';
  const NODE = `#!${process.execPath}\nif (require('fs').existsSync('veto')) process.exit(1);\nconsole.log('theirs');\n`;

  test.each([
    ['a shell script', SHELL, HOOK],
    ['another program', NODE, HOOK],
    ['a link to a tracked file', SHELL, 'hook.sh'],
  ])('%s keeps running first, keeps its veto, and comes back as it was', (_, script, file) => {
    const repo = repository(project());
    executable(repo, file, script);
    if (file !== HOOK) symlinkSync(`../../${file}`, join(repo.root, HOOK));
    const listed = readdirSync(join(repo.root, '.git/hooks'));
    install(repo, ECHO);
    install(repo, ECHO);
    repo.write({ [PETS]: REWORDED, veto: '' });
    expect(commit(repo, '-a')).toEqual({ status: 1, output: '' });
    repo.write({ veto: null });
    expect(commit(repo, '-a')).toEqual({ status: 0, output: `theirs\n${ECHOED}` });

    uninstallHook(Git.find(repo.root, CLEAN_ENV), 'pre-commit');
    const hooks = readdirSync(join(repo.root, '.git/hooks'));
    expect([repo.read(HOOK), lstatSync(join(repo.root, HOOK)).isSymbolicLink(), hooks]).toEqual([
      script,
      file !== HOOK,
      listed,
    ]);
  });

  test('under husky 9, the hook goes into the committed file, with no path of this machine', () => {
    const repo = repository({ ...project(), '.husky/pre-commit': 'echo theirs\n' });
    const installHusky = () => {
      executable(repo, '.husky/_/pre-commit', '#!/usr/bin/env sh\n. "$(dirname "$0")/h"\n');
      repo.write({ '.husky/_/h': 'sh -e "$(dirname "$(dirname "$0")")/$(basename "$0")" "$@"\n' });
      repo.git('config', 'core.hooksPath', '.husky/_');
    };
    installHusky();
    expect(install(repo, ECHO)).toMatchObject({ file: join(repo.root, '.husky/pre-commit'), shared: true });
    installHusky();
    expect([commit(repo), repo.read('.husky/pre-commit').includes(CLI)]).toEqual([
      { status: 0, output: `theirs\n${ECHOED}` },
      false,
    ]);
    uninstallHook(Git.find(repo.root, CLEAN_ENV), 'pre-commit');
    expect(repo.read('.husky/pre-commit')).toBe('echo theirs\n');
  });

  test('are refused under husky 4, which has no file that lasts', () => {
    const repo = repository(project());
    repo.write({ '.git/hooks/husky.sh': '' });
    expect(() => install(repo)).toThrow('husky 4 manages the hooks here');
  });

  test('one hook checks each project that installed it, and a block of the first version stays', () => {
    const repo = repository({ 'a b/featuremap.yaml': '', 'é/featuremap.yaml': '' });
    executable(
      repo,
      HOOK,
      '#!/bin/sh\n# >>> featuremap (version 1)\n  featuremap check --staged --map m\n# <<< featuremap\n',
    );
    const at = (folder: string) => Git.find(repo.root, CLEAN_ENV).at(folder);
    for (const folder of ['a b', 'é', 'gone', 'a b'])
      installHook(at(folder), 'pre-commit', { program: ECHO, selection: { folder } });
    const [top, first, second] = ['--map m', '--new --hook -C a b', '--new --hook -C é'].map(
      (options) => `${CLI} check --staged ${options}\n`,
    );
    expect(commit(repo).output).toBe(top + first + second);
    uninstallHook(at('é'), 'pre-commit');
    expect(commit(repo).output).toBe(top + first);
  });

  test('a hook that was switched off stays off', () => {
    const repo = repository(project());
    repo.write({ [HOOK]: '#!/bin/sh\nexit 1\n', [PETS]: REWORDED });
    install(repo, ECHO);
    expect(commit(repo, '-a')).toEqual({ status: 0, output: ECHOED });
  });

  test('are refused in a bare repository', () => {
    const bare = folder();
    git(bare.root, 'init', '--quiet', '--bare');
    expect(bare.featuremap('hook', 'install')).toMatchObject({
      status: 2,
      stderr: `error ${bare.root} is a bare repository\n  help: install the hook in a checkout\n`,
    });
  });

  test('are refused outside a repository, and where hooks are turned off', () => {
    expect(folder().featuremap('hook', 'install')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('needs a git repository'),
    });
    const repo = repository(project());
    repo.write({ off: '' });
    repo.git('config', 'core.hooksPath', 'off');
    expect(() => install(repo)).toThrow('which is not a folder');
  });
});

test('a push from a linked worktree replays what it affects, and recipes and servers get no GIT_* variable', () => {
  const serve = `const leaked = Object.keys(process.env).some((name) => name.startsWith('GIT_'));
    require('http').createServer((_, answer) => answer.writeHead(leaked ? 500 : 200).end('[]')).listen(process.env.PORT, '127.0.0.1');`;
  const driving = (last: string) =>
    family({
      driving: recipe(
        'List (`F01.list`).',
        'featuremap api GET /pets',
        'test -z "${!GIT_*}"',
        'git init --quiet "$FEATUREMAP_TMP/new"',
        'test -d "$FEATUREMAP_TMP/new/.git"',
        last,
      ),
    });
  const config = 'routes: [GET /pets]\nserver: {start: node src/pets.js, ready: /pets}\n';
  const repo = repository(project({ 'featuremap.yaml': config, 'src/pets.js': serve, [PETS]: driving('true') }));
  const [remote, root] = [scratchFolder(), join(scratchFolder(), 'linked')];
  git(remote, 'init', '--bare');
  repo.git('remote', 'add', 'origin', remote);
  repo.git('push', '--quiet', 'origin', 'main');
  executable(repo, '.git/hooks/pre-push', '#!/bin/sh\nread -r ref rest\necho "theirs: $ref"\n');
  repo.featuremap('hook', 'install', '--pre-push');
  repo.git('worktree', 'add', '--quiet', root);

  const linked = folder({ [PETS]: driving('false') }, root);
  const push = (ref = 'linked') => git(root, 'push', '--quiet', 'origin', ref);
  commit(linked, '-a', '--no-verify');
  expect(push()).toEqual({ status: 1, output: expect.stringContaining('1 fail') });
  linked.write({ [PETS]: driving('test 1') });
  commit(linked, '-a', '--no-verify');
  expect(push()).toEqual({ status: 0, output: expect.stringMatching(/^theirs: refs\/heads\/linked\n[^]*1 pass/) });
  expect(push(':linked')).toEqual({ status: 0, output: 'theirs: (delete)\n' });

  repo.featuremap('hook', 'uninstall');
  expect([existsSync(join(repo.root, HOOK)), repo.read('.git/hooks/pre-push').includes('featuremap')]).toEqual([
    false,
    false,
  ]);
});
