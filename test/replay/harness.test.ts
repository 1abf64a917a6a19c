import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answers, family, isRunning, project } from './support.js';

const SERVER = `
const server = require('http').createServer((_, reply) => reply.end(JSON.stringify({ greeting: process.argv[3] })));
server.listen(0, '127.0.0.1', () => require('fs').writeFileSync(process.argv[2], 'http://127.0.0.1:' + server.address().port));
`;

const CTL = `#!/usr/bin/env bash
set -e
case $1 in
  launch)
    test "$3" != broken || { echo 'cannot greet like that' >&2; exit 5; }
    mkdir "runs/$$"
    node server.cjs "runs/$$/url" "\${3:-hello}" >/dev/null 2>&1 &
    echo $! > "runs/$$/pid"
    printf 'starting\\n{\\n  "run": {"dir": "runs/%s"}\\n}\\n' $$ ;;
  health) test -s "$CTL_RUN/url" ;;
  stop) echo "$CTL_RUN" >> stopped; kill "$(cat "$CTL_RUN/pid")" ;;
  greet)
    node -e 'http.get(process.argv[1], { agent: false }, (reply) => reply.pipe(process.stdout))' "$(cat "$CTL_RUN/url")" | tee "$CTL_RUN/last"
    grep -q "$2" "$CTL_RUN/last" ;;
esac
`;

function withHarness(families: Record<string, string>) {
  const harness = {
    launch: 'ctl launch',
    health: 'ctl health',
    stop: 'ctl stop',
    runVariable: 'CTL_RUN',
    runField: 'run.dir',
    path: ['bin'],
  };
  const repo = project({
    'featuremap.yaml': JSON.stringify({ harness }),
    'bin/ctl': CTL,
    'server.cjs': SERVER,
    'runs/.keep': '',
    ...families,
  });
  chmodSync(join(repo.root, 'bin/ctl'), 0o755);
  return repo;
}

test('an outside harness replays a map through config alone', async () => {
  const repo = withHarness({
    ...family(
      'F01',
      [
        { id: 'greet', code: 'ctl greet "good day"' },
        {
          id: 'bug',
          marker: 'known bug',
          code: 'trap "ctl health" EXIT\nOUT=$(ctl greet hola)  # bug: greeting eq "good day"',
        },
        { id: 'other', marker: 'known bug', code: 'ctl greet hola  # bug: greeting eq hello' },
      ],
      { harness: 'ctl', header: "Launch: `--greeting 'good day'`\n\nRoutes: none" },
    ),
    ...family('F02', [{ id: 'plain', code: 'ctl greet hello' }], { harness: 'ctl' }),
  });
  const run = await repo.replay({}, { CTL_RUN: 'runs/not-ours' });
  expect(run.statuses).toEqual({ 'F01.greet': 'pass', 'F01.bug': 'xfail', 'F01.other': 'fail', 'F02.plain': 'pass' });

  const stopped = repo.read('stopped').trim().split('\n');
  expect(new Set(stopped).size).toBe(2);
  for (const name of stopped) {
    expect([isRunning(repo.read(`${name}/pid`)), await answers(repo.read(`${name}/url`))]).toEqual([false, false]);
  }
  expect(repo.leftovers()).toEqual([]);
});

test('a harness that cannot launch is an error with its output', async () => {
  const header = 'Launch: `--greeting broken`\n\nRoutes: none';
  const run = await withHarness(family('F01', [{ id: 'greet', code: 'true' }], { harness: 'ctl', header })).replay();
  expect([run.ok, run.errors]).toEqual([
    false,
    [{ family: 'F01', message: '`harness.launch` exited with 5:\ncannot greet like that' }],
  ]);
});
