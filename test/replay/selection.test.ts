import { describe, expect, test } from 'vitest';
import { mergeRuns } from '../../src/replay/merge.js';
import { parseRunResult } from '../../src/replay/results.js';
import { planReplay, type ReplayOptions } from '../../src/replay/replay.js';
import { memoryWorkspace } from '../support/repository.js';
import { byId, config, family, project, TINY_SERVER } from './support.js';

const MAP = {
  ...family('F01', [
    { id: 'add', code: 'ID=7' },
    { id: 'list', prose: 'Tags: smoke', code: 'true' },
    { id: 'read', code: 'NAME=pet-$ID' },
    { id: 'rename', prose: 'Requires: `F01.list`', code: 'echo "$NAME"' },
  ]),
  ...family('F02', [{ id: 'read', code: 'true' }], { header: 'Tags: smoke, slow\n\nRoutes: none' }),
};

async function planned(workspace: ReturnType<typeof memoryWorkspace>, options: ReplayOptions) {
  const { plans } = await planReplay(await workspace, options);
  return plans.flatMap(({ family: { recipes }, steps }) =>
    steps.map(({ index, dependency }) => `${dependency ? '+' : ''}${recipes[index]?.ids[0]?.text}`),
  );
}

describe('selection', () => {
  const two = memoryWorkspace(MAP);

  test.for<[ReplayOptions, string]>([
    [{}, 'F01.add F01.list F01.read F01.rename F02.read'],
    [{ selectors: ['f02'] }, 'F02.read'],
    [{ selectors: ['feature-map/F02-family.md'] }, 'F02.read'],
    [{ selectors: ['F01.rename'] }, '+F01.add +F01.list +F01.read F01.rename'],
    [{ selectors: ['*.read'] }, '+F01.add F01.read F02.read'],
    [{ tags: ['smoke'] }, 'F01.list F02.read'],
    [{ selectors: ['F01'], tags: ['smoke'] }, 'F01.list'],
    [{ only: { families: ['F02'], uncertain: [] } }, 'F02.read'],
    [{ shard: { index: 3, total: 3 } }, ''],
  ])('%j', async ([options, expected]) => expect((await planned(two, options)).join(' ')).toBe(expected));

  const sixteen = memoryWorkspace(
    Object.assign({}, ...Array.from({ length: 16 }, (_, at) => family(`F${at + 10}`, [{ id: 'one', code: 'true' }]))),
  );

  test('any seven days of rotation replay each family once', async () => {
    const days = await Promise.all(
      [1, 2, 3, 4, 5, 6, 7].map((day) => planned(sixteen, { rotation: new Date(2026, 11, 27 + day) })),
    );
    expect(days.flat().sort()).toEqual(await planned(sixteen, {}));
    expect(days.map((day) => day.length).sort()).toEqual([2, 2, 2, 2, 2, 3, 3]);
  });

  test('shards split the families evenly', async () => {
    const shards = await Promise.all([1, 2, 3].map((index) => planned(sixteen, { shard: { index, total: 3 } })));
    expect(shards.flat().sort()).toEqual(await planned(sixteen, {}));
    expect(shards.map((shard) => shard.length)).toEqual([6, 5, 5]);
  });
});

test('--dry-run lists the recipes and runs nothing', async () => {
  const repo = project({ ...MAP, 'featuremap.yaml': config('touch started') });
  expect(await repo.cli(['run', '-C', 'feature-map', 'F01.read', './F02-family.md', '--dry-run'])).toEqual({
    status: 0,
    stdout:
      'run     F01.add Try (needed by another)\nrun     F01.read Try\nrun     F02.read Try\nWould replay 3 recipes in 2 families.\n',
    stderr: '',
  });
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('');
});

test('wrong use is exit 2 with the cause', async () => {
  const repo = project({ ...MAP, 'featuremap.yaml': '{}' });
  const cases: [ReplayOptions, string, string?][] = [
    [{ selectors: ['F01.reed'] }, 'no recipe has the family or ID F01.reed', 'did you mean F01.read?'],
    [{ selectors: ['F01'], tags: ['slow'] }, 'none of F01 has the tag slow'],
    [{ against: 'nowhere' }, 'nowhere'],
    [{}, 'the config does not say how to start the server'],
  ];
  for (const [options, message, help] of cases) {
    await expect(repo.replay(options)).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringContaining(message),
      ...(help && { help }),
    });
  }
  const refused = (message: string) => ({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(await repo.cli(['run', '--shard', '3/2'])).toEqual(refused('Expected I/N'));
  expect(await repo.cli(['run', '--junit', 'feature-map'])).toEqual(refused('--junit cannot write feature-map'));
  expect(await repo.cli(['run', '--base', 'main'])).toEqual(refused('--base only chooses what --affected replays'));
});

test('an unmet need blocks, with the reason, and so does needing a blocked recipe', async () => {
  const needs = { llm: { env: ['MODEL_KEY'] }, gpu: { check: 'exit 3' } };
  const repo = project({
    'featuremap.yaml': config(TINY_SERVER, { needs }),
    ...family('F01', [
      { id: 'git', prose: 'Needs: git', code: 'true' },
      { id: 'llm', prose: 'Needs: llm', code: 'true' },
      { id: 'after', prose: 'Requires: `F01.llm`', code: 'true' },
      { id: 'odd', prose: 'Needs: teleporter', code: 'true' },
    ]),
    ...family('F02', [{ id: 'train', code: 'true' }], { header: 'Needs: gpu\n\nRoutes: none' }),
  });
  const run = await repo.replay();
  expect(run.ok).toBe(true);
  expect(byId(run, ({ status, reason }) => (status === 'blocked' ? reason : status))).toEqual({
    'F01.git': 'pass',
    'F01.llm': 'needs llm: MODEL_KEY is not set',
    'F01.after': 'needs F01.llm, which is blocked',
    'F01.odd': 'needs teleporter: no program or variable has that name, and `needs` in the config does not describe it',
    'F02.train': 'needs gpu: `exit 3` exited with 3',
  });
  expect((await repo.replay({ selectors: ['F01.after'], variables: { MODEL_KEY: 'k' } })).statuses).toEqual({
    'F01.llm': 'pass',
    'F01.after': 'pass',
  });
});

test('--jobs runs families at the same time, and --delay starts them apart', async () => {
  const meet = (mine: string, other: string) => [
    { id: 'meet', code: `touch ${mine}\nuntil test -e ${other}; do sleep 0.05; done` },
  ];
  const run = await project({ ...family('F01', meet('a', 'b')), ...family('F02', meet('b', 'a')) }).run([
    '--jobs',
    '2',
    '--delay',
    '1',
    '--timeout',
    '60',
  ]);
  expect(run.statuses).toEqual({ 'F01.meet': 'pass', 'F02.meet': 'pass' });
  expect(run.durationMs).toBeGreaterThanOrEqual(1000);
});

test('the results of shards merge into one, and the history says what changed', async () => {
  const repo = project({ ...MAP, ...family('F02', [{ id: 'read', code: 'test -e mended' }]) });
  const first = await repo.replay({ shard: { index: 1, total: 2 } });
  repo.write({ '.git/1.json': JSON.stringify(first), '.git/2.json': (await repo.run(['--shard', '2/2'])).stdout });

  const merged = await repo.cli(['results', 'merge', '.git/2.json', '.git/1.json']);
  expect([merged.status, merged.stdout]).toEqual([1, expect.stringContaining('4 pass, 1 fail in 2 families')]);
  expect(() => mergeRuns([first])).toThrow('expected each of 2 shards once, and got 1/2');
  expect(() => parseRunResult('other.json', '{}')).toThrow('other.json does not hold replay results');

  repo.write({ mended: '' });
  await repo.replay({ selectors: ['F02'] });
  const { runs } = JSON.parse((await repo.cli(['results', 'history', '--format', 'json'])).stdout);
  const read = [{ family: 'F02', ids: ['F02.read'], title: 'Try' }];
  expect(runs).toMatchObject([
    { ok: true, newlyFailing: [], newlyPassing: [] },
    { ok: false, newlyFailing: read, newlyPassing: [] },
    { ok: false, newlyFailing: [], newlyPassing: [] },
    { ok: true, newlyFailing: [], newlyPassing: read },
  ]);
});
