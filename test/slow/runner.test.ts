import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { processTableId } from '../../src/runtime/groups.js';
import { disagreementOn, sampleScripts } from '../replay/scripts.js';
import { config, family, isRunning, project, TINY_SERVER } from '../replay/support.js';
import { scratchFolder } from '../support/repository.js';

const appears = (root: string, file: string) =>
  vi.waitUntil(() => existsSync(join(root, file)), { timeout: 100_000, interval: 50 });

test('200 seeded scripts end as they do in plain bash', { timeout: 300_000 }, async () => {
  const folder = scratchFolder();
  const disagreements = [];
  for (const code of sampleScripts(2, 200)) disagreements.push([code, await disagreementOn(code, folder)]);
  expect(disagreements.filter(([, how]) => how)).toEqual([]);
});

/** Each process notes its id. The recipe fails in the repository, and waits in the checkout of `--against`. */
function busyProject() {
  const noted = `echo $$ >> "$HERE/pids"; exec ${TINY_SERVER}`;
  const server = {
    start: noted,
    before: 'touch "$HERE/$FEATUREMAP_NAME"',
    after: 'rm "$HERE/$FEATUREMAP_NAME"',
    env: { HERE: '${HERE}' },
  };
  const code =
    'test "$PWD" != "$HERE"\nsleep 600 & echo $! $$ >> "$HERE/pids"\necho $FEATUREMAP_NAME > "$HERE/name"\nwait';
  const repo = project({
    'featuremap.yaml': JSON.stringify({ services: { db: { start: noted } }, server }),
    ...family('F01', [{ id: 'busy', code }]),
    ...family('F02', [{ id: 'cloud', marker: 'blocked' }]),
  });
  const left = () => ({
    running: repo.read('pids').trim().split(/\s+/).filter(isRunning).length,
    database: existsSync(join(repo.root, repo.read('name').trim())),
    folders: repo.leftovers().length,
    checkouts: repo.git('worktree', 'list').split('\n').length - 1,
  });
  const interrupt = async (signal: NodeJS.Signals) => {
    const { child, ended } = repo.start(['run', '--against', 'HEAD'], { HERE: repo.root });
    await Promise.race([appears(repo.root, 'name'), ended]);
    const whileAlive = signal === 'SIGKILL' && (await repo.cli(['run', 'F02'])).stderr;
    child.kill(signal);
    return { ...(await ended), whileAlive };
  };
  return { ...repo, left, interrupt };
}
const NOTHING = { running: 0, database: false, folders: 0, checkouts: 0 };

test('SIGQUIT ends servers and services, and runs `server.after`', async () => {
  const repo = busyProject();
  expect([(await repo.interrupt('SIGQUIT')).status, repo.left()]).toEqual([131, NOTHING]);
});

test("the next run reclaims what a killed one left, and nothing of a live one's", async () => {
  const repo = busyProject();
  expect((await repo.interrupt('SIGKILL')).whileAlive).not.toContain('Cleared');
  expect(repo.left()).toEqual({ running: 4, database: true, folders: 4, checkouts: 1 });
  expect((await repo.cli(['run', 'F02'])).stderr).toContain('Cleared up after a run that was killed\n');
  expect(repo.left()).toEqual(NOTHING);
});

test("what is not provably the killed run's is left alone", async () => {
  const bystander = spawn('sleep', ['600'], { detached: true });
  onTestFinished(() => void bystander.kill());
  const repo = project(family('F01', [{ id: 'cloud', marker: 'blocked' }]));
  const temporary = scratchFolder();
  const leave = (name: string, claim: object, mode = 0o700) => {
    const folder = join(temporary, `featuremap-replay-${name}`);
    mkdirSync(folder, { mode });
    const dead = { version: 1, owner: { pid: process.pid, started: 'earlier' }, table: processTableId(), turn: 0 };
    writeFileSync(join(folder, 'claim.json'), JSON.stringify({ ...dead, ...claim }));
    writeFileSync(
      join(folder, 'owed.jsonl'),
      `${JSON.stringify({ group: { pid: bystander.pid, started: 'earlier' } })}\n`,
    );
    return folder;
  };
  const folders = [
    leave('ours', {}),
    leave('container', { table: 'other' }),
    leave('project', { project: '/other' }),
    leave('open', {}, 0o755),
  ];
  await repo.replay({}, { TMPDIR: temporary });
  expect([folders.map((folder) => existsSync(folder)), isRunning(bystander.pid ?? 0)]).toEqual([
    [false, true, true, true],
    true,
  ]);
});

test('a server that logs 600 MB is replayed, searched whole, and kept in part', async () => {
  const noise = `yes ${'x'.repeat(999)} | head -c 600000000`;
  const repo = project({
    'featuremap.yaml': config(`echo first words; ${noise}; echo last words; exec ${TINY_SERVER}`),
    ...family('F01', [{ id: 'logs', code: 'featuremap logs --grep words --expect-min 2 --check count eq 2' }]),
  });
  const { id, statuses } = await repo.run();
  const log = `.featuremap/runs/${id}/F01/server.log`;
  expect([statuses, statSync(join(repo.root, log)).size <= 8 << 20]).toEqual([{ 'F01.logs': 'pass' }, true]);
  expect(repo.read(log)).toMatch(/^\[earlier output left out\]\n[x\n]+last words\n$/);
});

test('Ctrl-C waits for the files that are being written', () => {
  const program = `import { uninterrupted } from './src/support/signals.ts';
    await uninterrupted(() => { process.kill(process.pid, 'SIGINT'); console.log('written'); });
    console.log('went on');`;
  const { stdout, signal } = spawnSync(process.execPath, ['--import=tsx', '--input-type=module', '-e', program], {
    encoding: 'utf8',
  });
  expect([stdout, signal]).toEqual(['written\n', 'SIGINT']);
});
