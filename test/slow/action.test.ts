import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { project, server } from '../../rules/sample.js';
import { shareCache } from '../support/cache.js';
import { github, HEAD, TOKEN } from '../support/github.js';
import { folder, PROJECT_ROOT, repository, scratchFolder } from '../support/repository.js';

shareCache();

const LIST = "app.get('/pets', () => []);";
const TOYS = server('', LIST, "app.get('/toys', () => []);");

function changed() {
  const repo = repository(project(server(LIST)));
  return { ...repo, head: repo.commit(TOYS) };
}

/** A pull request whose first commit adds an unowned route, and whose second is harmless. */
function pullRequest() {
  const repo = repository(project(server(LIST)));
  repo.git('checkout', '--quiet', '-b', 'work');
  repo.commit(TOYS);
  const head = repo.commit({ 'README.md': 'Work' });
  repo.git('checkout', '--quiet', 'main');
  const base = repo.commit({ 'NOTES.md': 'Main' });
  repo.git('checkout', '--quiet', '-b', 'merge');
  repo.git('merge', '--quiet', '--no-ff', '--message', `Merge ${head} into ${base}`, 'work');
  const checkOut = (branch: string, ...depth: string[]) => {
    const clone = scratchFolder();
    repo.git('clone', '--quiet', '--branch', branch, ...depth, `file://${repo.root}`, clone);
    return clone;
  };
  return { ...repo, base, checkOut, event: { pull_request: { number: 7, head: { sha: head }, base: { sha: base } } } };
}

/** Runs the last step of action.yml as a runner would. */
function action(api, cwd: string, job, event: object, given: Record<string, string>, actionPath = PROJECT_ROOT) {
  const { inputs, runs } = parse(readFileSync(join(PROJECT_ROOT, 'action.yml'), 'utf8'));
  const step = runs.steps.at(-1);
  const variables = Object.entries<string>(step.env).map(([name, value]) => {
    const [, input] = /inputs\.([\w-]+)/.exec(value);
    return [name, { token: TOKEN, ...given }[input] ?? inputs[input].default ?? ''];
  });
  job.write({ 'event.json': JSON.stringify(event) });
  return api.run(cwd, ['bash', '-c', step.run], {
    ...Object.fromEntries(variables),
    GITHUB_ACTION_PATH: actionPath,
    GITHUB_EVENT_PATH: join(job.root, 'event.json'),
    GITHUB_STEP_SUMMARY: join(job.root, 'summary.md'),
  });
}

test('the action annotates, posts with links, and fails for new errors', async () => {
  const [api, repo] = [await github(), changed()];
  const { status, stdout } = await action(api, repo.root, folder(), { pull_request: { number: 7 } }, {});
  expect([status, stdout.match(/^::.*?,/gm)]).toEqual([1, ['::error file=src/pets.js,']]);
  expect(api.comments.map(({ body }) => body)).toEqual([
    expect.stringContaining(`(https://github.com/acme/pets/blob/${repo.head}/src/pets.js#L5)`),
  ]);
});

test("for a fork, one job saves the report, and another posts it if it is about the run's commit", async () => {
  const [api, repo, job] = [await github(), changed(), folder()];
  const file = join(job.root, 'a report.json');
  const first = await action(api, repo.root, job, { pull_request: { number: 7 } }, { post: 'false', save: file });
  expect([first.status, api.requests, job.read('summary.md')]).toEqual([1, [], expect.stringContaining('1 new error')]);

  const second = (head_sha: string) => action(api, job.root, job, { workflow_run: { head_sha } }, { from: file });
  expect([(await second('c'.repeat(40))).status, api.comments]).toEqual([0, []]);
  expect(await second(HEAD)).toMatchObject({ status: 0, stderr: 'acme/pets#7: posted the comment\n' });
  expect(api.comments.map(({ body }) => body)).toEqual([expect.stringContaining(`/blob/${repo.head}/src/pets.js#L5`)]);
});

const QUIET = { annotate: 'false' };

test.each([
  ['the test merge', 'merge', ['--depth=2'], 1],
  ['the head', 'work', [], 1],
  ['the base branch', 'main', [], 1],
  ['the head without its history', 'work', ['--depth=2'], 3],
  ['the base branch without the head', 'main', ['--depth=2'], 3],
])('with %s checked out, it judges the pull request or refuses', async (_, branch, depth, status) => {
  const [api, { checkOut, event }] = [await github(), pullRequest()];
  const result = await action(api, checkOut(branch, ...depth), folder(), event, QUIET);
  expect([result.status, api.comments.map(({ body }) => body)]).toEqual([
    status,
    status === 1 ? [expect.stringContaining('1 new error')] : [],
  ]);
  if (status === 3)
    expect(result.stdout).toMatch(/^::error title=featuremap::The checkout lacks .*fetch-depth: 0\.\n$/);
});

test('after a comment on a pull request, it refuses any checkout but the test merge', async () => {
  const [api, { checkOut }] = [await github(), pullRequest()];
  const on = async (branch: string) =>
    (await action(api, checkOut(branch), folder(), { issue: { number: 7, pull_request: {} } }, QUIET)).status;
  expect([await on('main'), await on('merge')]).toEqual([3, 1]);
});

test('in a merge queue, the report goes to the summary', async () => {
  const [api, repo, job] = [await github(), pullRequest(), folder()];
  const event = { merge_group: { base_sha: repo.base, head_sha: repo.commit({ 'README.md': 'Queued' }) } };
  expect([(await action(api, repo.root, job, event, QUIET)).status, api.requests]).toEqual([1, []]);
  expect(job.read('summary.md')).toContain('1 new error');
});

test('a crash fails the job that posts a saved report', async () => {
  const script = readFileSync(join(PROJECT_ROOT, 'scripts/action.sh'));
  const broken = folder({ 'scripts/action.sh': script, 'dist/cli.js': 'throw new Error("crash");' });
  expect((await action(await github(), broken.root, folder(), {}, { from: 'report.json' }, broken.root)).status).toBe(
    1,
  );
});

test('a shard that left no result is named in the comment, and fails the job', async () => {
  const [api, repo, job] = [await github(), repository(project(server(LIST))), folder()];
  repo.commit({ 'README.md': 'Pets' });
  const shard = repo.featuremap('run', '--affected', '--base', 'HEAD^', '--shard', '1/3', '--format', 'json').stdout;
  job.write({ 'shard-1.json': shard, 'shard-2.json': '' });
  const posted = async (results: string) => {
    const given = { ...QUIET, results: join(job.root, results) };
    return [(await action(api, repo.root, job, { pull_request: { number: 7 } }, given)).status, api.comments[0].body];
  };
  expect(await posted('shard-*.json')).toEqual([
    2,
    expect.stringMatching(/❌ .*replay incomplete.*shard-2\.json.*expected each of 3 shards once, and got `1\/3`/s),
  ]);
  expect(await posted('none-*.json')).toEqual([2, expect.stringMatching(/❌ .*there is no file/s)]);
});

test('for a project in a subfolder, annotations and links start at the top of the repository', async () => {
  const below = (files) =>
    Object.fromEntries(Object.entries<string>(files).map(([path, text]) => [`shop/${path}`, text]));
  const [api, repo] = [await github(), repository(below(project(server(LIST))))];
  const head = repo.commit(below(TOYS));
  const { stdout } = await action(
    api,
    repo.root,
    folder(),
    { pull_request: { number: 7 } },
    { 'working-directory': 'shop' },
  );
  expect(stdout.match(/^::.*?,/gm)).toEqual(['::error file=shop/src/pets.js,']);
  expect(api.comments[0].body).toContain(`/blob/${head}/shop/src/pets.js#L5`);
});
