import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { byId, config, EXAMPLE_SERVER, family, project, TINY_SERVER } from './support.js';

const DELETE_BUSY_QUEUE = (name: string, predicate: string) =>
  [
    `featuremap api POST /queues --json '{"name": "${name}", "paused": true}' --expect 201`,
    `featuremap api POST /jobs --json '{"queue": "${name}", "task": {"type": "echo", "text": "a"}}'`,
    `featuremap api DELETE /queues/${name} --expect 409  # bug: ${predicate}`,
  ].join('\n');

test('the example server gives each of the six statuses', async () => {
  const repo = project({
    'featuremap.yaml': config(),
    ...family('F01', [
      {
        id: 'health',
        code: 'featuremap api GET /health --check status eq ok --save F01.health/read\necho ${!FEATUREMAP_*} > .git/names',
      },
      {
        id: 'busy',
        marker: 'known bug #12',
        code: `trap 'featuremap api GET /health' EXIT\n${DELETE_BUSY_QUEUE('busy', 'status eq 204')}`,
      },
      { id: 'mended', marker: 'known bug', code: 'featuremap api GET /info --expect 200  # bug' },
      { id: 'cloud', marker: 'blocked: no cloud account', code: 'false' },
      { id: 'wrong', code: 'true\nfeaturemap api GET /info --check maxQueues eq 11 --quiet' },
      { id: 'after', code: 'true' },
    ]),
  });
  const { status, stdout, stderr } = await repo.cli(['run', '--junit', 'out/junit.xml']);
  const steady = (text: string) =>
    text
      .replace(/[\d.]+ m?s\)/g, 'TIME)')
      .replace(/runs\/[^/]+/g, 'runs/RUN')
      .replace(/^ {2}output: .*\n( {4}.*\n)*/gm, '');
  const [mended, wrong] = [repo.lineOf('F01', '**Try (`F01.mended'), repo.lineOf('F01', 'eq 11')];
  expect(status).toBe(1);
  expect(steady(stderr)).toBe(`pass    F01.health Try (TIME)
xfail   F01.busy Try (known bug #12, TIME)
xpass   F01.mended Try (TIME)
blocked F01.cloud Try (no cloud account)
fail    F01.wrong Try (TIME)
skipped F01.after Try (F01.wrong failed)

`);
  expect(steady(stdout)).toBe(`xpass F01.mended Try
   --> feature-map/F01-family.md:${mended}
  note: the bug seems fixed: drop "known bug" from the label, and \`# bug\` from line ${mended + 2}
  replay: featuremap run F01.mended
  evidence: .featuremap/runs/RUN/F01/03-F01.mended.log

fail F01.wrong Try
   --> feature-map/F01-family.md:${wrong}
${wrong} | featuremap api GET /info --check maxQueues eq 11 --quiet
  problem: a check failed: maxQueues
  expected: maxQueues eq 11
  actual: maxQueues 10
  replay: featuremap run F01.wrong
  evidence: .featuremap/runs/RUN/F01/05-F01.wrong.log

1 pass, 1 fail, 1 xfail, 1 xpass, 1 blocked, 1 skipped in 1 family (TIME)
`);
  expect(repo.read('out/junit.xml')).toContain(
    '<testsuites name="featuremap" tests="6" failures="2" errors="0" skipped="3"',
  );

  const latest = JSON.parse(repo.read('.featuremap/latest.json'));
  const commit = repo.git('rev-parse', 'HEAD');
  expect(latest).toMatchObject({ version: 1, ok: false, commit, dirty: false });
  expect(latest.results[0].evidence).toEqual(
    ['01-F01.health.log', 'F01.health/read.json', '01-F01.health.jsonl'].map(
      (name) => `.featuremap/runs/${latest.id}/F01/${name}`,
    ),
  );
  const ledger = repo
    .read('.featuremap/ledger.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(ledger.map((entry) => [entry.version, entry.commit, entry.status])).toEqual(
    ['pass', 'xfail', 'xpass', 'blocked', 'fail', 'skipped'].map((name) => [1, commit, name]),
  );
  expect([repo.git('status', '--porcelain'), repo.leftovers()]).toEqual(['?? out/', []]);
  expect(repo.read('.git/names')).toBe(
    'FEATUREMAP_KEY FEATUREMAP_NAME FEATUREMAP_RUN FEATUREMAP_STATE FEATUREMAP_TMP FEATUREMAP_URL\n',
  );
  expect((await repo.cli(['results', 'show'])).stdout).toBe(stdout);
});

test('a predicate tells the known bug from another failure, and each family has its own server and flags', async () => {
  const repo = project({
    'featuremap.yaml': config(),
    ...family('F01', [
      { id: 'other', marker: 'known bug', code: DELETE_BUSY_QUEUE('other', 'status eq 500') },
      {
        id: 'captured',
        marker: 'known bug',
        code: 'N=$(featuremap api GET /info --field maxQueues)\ntest $N = 3  # bug: status eq 200 && response.body.maxQueues eq 10',
      },
      {
        id: 'keep',
        code: 'featuremap api POST /queues --json \'{"name": "kept"}\'\nfeaturemap api GET /info --auth none --expect 401',
      },
    ]),
    ...family(
      'F02',
      [
        {
          id: 'fresh',
          code: 'featuremap api GET /queues --check items len-eq 1\nfeaturemap api GET /info --auth none --check maxQueues eq 2',
        },
      ],
      { header: 'Launch: `--no-auth --env "MAX_QUEUES=$LIMIT"`\n\nRoutes: none' },
    ),
  });
  const run = await repo.replay({ keepGoing: true, jobs: 2, variables: { LIMIT: '2' } });
  expect(run.statuses).toEqual({
    'F01.other': 'fail',
    'F01.captured': 'xfail',
    'F01.keep': 'pass',
    'F02.fresh': 'pass',
  });
  expect(run.results[0]).toMatchObject({
    reason: 'this is not the known bug (status: expected eq 500, got 204)',
    failure: {
      output: expect.stringMatching(/^\{ "status": 204, "request": .*"DELETE".* \}$/),
      expected: 'status 409',
      actual: 'status 204',
      replay: 'featuremap run F01.other --var LIMIT=2',
    },
  });
});

test('a server that will not start is exit 3 with its log, and never an expected failure', async () => {
  const repo = project({
    'featuremap.yaml': config('echo "no database for $API_KEY" >&2; exit 9'),
    ...family('F01', [{ id: 'bug', marker: 'known bug', code: 'false  # bug' }]),
    ...family('F02', [{ id: 'next', code: 'true' }]),
  });
  const run = await repo.run();
  expect([run.status, run.ok, repo.leftovers()]).toEqual([3, false, []]);
  expect(byId(run, ({ status, reason }) => `${status}: ${reason}`)).toEqual({
    'F01.bug': 'skipped: the server would not start',
    'F02.next': 'skipped: the server of F01 would not start',
  });
  expect(run.errors).toEqual([{ family: 'F01', message: expect.stringMatching(/no database for \W+redacted/i) }]);
});

test('failed preconditions fail the run, and stand with their evidence until they pass', async () => {
  const repo = project({
    'featuremap.yaml': config(TINY_SERVER, { run: { keep: 1 } }),
    ...family('F01', [{ id: 'one', code: 'true' }], { preconditions: 'test -n "${READY-}"' }),
    ...family('F02', [{ id: 'one', code: 'true' }]),
  });
  const runs = () => readdirSync(join(repo.root, '.featuremap/runs')).sort();
  const standing = () => byId(JSON.parse(repo.read('.featuremap/standing.json')), ({ status }) => status);
  const run = await repo.replay({ selectors: ['F01'] });
  expect([run.ok, run.statuses]).toEqual([false, { F01: 'fail', 'F01.one': 'skipped' }]);
  const second = await repo.replay({ selectors: ['F02'] });
  expect(standing()).toEqual({ F01: 'fail', 'F02.one': 'pass' });
  expect(runs()).toEqual([run.id, second.id].sort());
  const third = await repo.replay({ selectors: ['F01'], variables: { READY: '1' } });
  expect(runs()).toEqual([second.id, third.id].sort());
  expect(standing()).toEqual({ 'F01.one': 'pass', 'F02.one': 'pass' });
});

test('keys and secrets are redacted from all that is printed or kept, also when escaped', async () => {
  const secret = 'p@ss "w0rd"/&é';
  const leak = [
    'echo "$FEATUREMAP_KEY" >> keys',
    'echo "key $FEATUREMAP_KEY token $TOKEN"',
    'node -p "encodeURIComponent(process.env.TOKEN) + JSON.stringify(process.env.TOKEN)"',
    'featuremap api GET /jobs --query "queue=$TOKEN" --header "X-Token: $FEATUREMAP_KEY" --expect 2xx,4xx --save F01.leak/read',
  ].join('\n');
  const repo = project({
    'featuremap.yaml': config(`node ${EXAMPLE_SERVER}`, { secrets: ['TOKEN'] }),
    ...family('F01', [
      { id: 'leak', code: `${leak}\nfeaturemap restart --rotate-key` },
      {
        id: 'rotated',
        code: 'echo "$FEATUREMAP_KEY" >> keys\ncat keys\nfeaturemap api GET /info --check name eq "$TOKEN"',
      },
    ]),
  });
  const { stdout, stderr } = await repo.cli([
    'run',
    '--var',
    `TOKEN=${secret}`,
    '--debug',
    '--junit',
    '.featuremap/junit.xml',
  ]);
  const kept = readdirSync(join(repo.root, '.featuremap'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  const everything = [stdout, stderr, ...kept].join('\n');
  const keys = repo.read('keys').trim().split('\n');

  expect(new Set(keys).size).toBe(2);
  expect([...keys, 'w0rd'].filter((text) => everything.includes(text))).toEqual([]);
  expect(stderr).toMatch(/key \S*redacted\S* token \S*redacted/i);
  expect(stdout).toContain('1 pass, 1 fail');
  // --debug shows whole exchanges and keeps the state.
  expect(stderr).toContain('"maxQueues":10');
  expect(readdirSync(/the state is kept in (.*)/.exec(stderr)?.[1] ?? '')).not.toEqual([]);
});
