import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { answers, config, EXAMPLE_SERVER, family, isRunning, project, TINY_SERVER } from './support.js';

const appears = (root: string, file: string) =>
  vi.waitUntil(() => existsSync(join(root, file)), { timeout: 60_000, interval: 20 });

test('Ctrl-C in a recipe leaves no process, port or state, and keeps the results so far', async () => {
  const busy = [
    'echo "$FEATUREMAP_URL" > url',
    "featuremap helper start idle -- bash -c 'echo $$ >> pids; exec sleep 600'",
    'sleep 600 & echo $! $$ >> pids',
    'until test $(wc -l < pids) = 3; do sleep 0.05; done',
    'touch waiting',
    'sleep 600',
  ].join('\n');
  const repo = project({
    'featuremap.yaml': config(`echo $$ >> pids; exec node ${EXAMPLE_SERVER}`),
    ...family('F01', [
      { id: 'first', code: 'true' },
      { id: 'busy', code: busy },
    ]),
    ...family('F02', [{ id: 'later', code: 'true' }]),
  });
  const { child, ended } = repo.start(['run']);
  await Promise.race([appears(repo.root, 'waiting'), ended]);
  child.kill('SIGINT');
  const { status, stdout } = await ended;

  expect(stdout).toMatch(/^1 pass, 2 skipped in 2 families/);
  expect(status).toBe(130);
  expect(repo.read('pids').trim().split(/\s+/).map(isRunning)).toEqual([false, false, false, false]);
  expect([await answers(repo.read('url')), repo.leftovers()]).toEqual([false, []]);
  expect(JSON.parse(repo.read('.featuremap/latest.json')).ok).toBe(false);
});

test('a signal while the server starts ends the server', async () => {
  const repo = project({
    'featuremap.yaml': config('echo $$ > pid; touch waiting; exec sleep 600'),
    ...family('F01', [{ id: 'one', code: 'true' }]),
  });
  const { child, ended } = repo.start(['run']);
  await appears(repo.root, 'waiting');
  child.kill('SIGHUP');
  expect([(await ended).status, isRunning(repo.read('pid')), repo.leftovers()]).toEqual([129, false, []]);
});

test('a signal during --against removes the temporary checkout', async () => {
  const repo = project({
    'featuremap.yaml': config(TINY_SERVER),
    ...family('F01', [
      { id: 'one', code: 'test "$PWD" != "$HERE"\necho $$ > "$HERE/pid"\ntouch "$HERE/waiting"\nsleep 600' },
    ]),
  });
  const { child, ended } = repo.start(['run', '--against', 'HEAD'], { HERE: repo.root });
  await appears(repo.root, 'waiting');
  child.kill('SIGTERM');
  expect([(await ended).status, isRunning(repo.read('pid')), repo.leftovers()]).toEqual([143, false, []]);
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
});
