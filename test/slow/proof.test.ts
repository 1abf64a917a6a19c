import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { checkThatOldBashMisses } from '../../src/recipes/statements.js';
import { planReplay, replay } from '../../src/replay/replay.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { scratchFolder } from '../support/repository.js';
import { withRunner } from '../replay/scripts.js';
import { byId, config, family, project, TINY_SERVER } from '../replay/support.js';

test.each([
  ['trap "rm -f x; exit" EXIT\nfalse', 1, undefined],
  ["trap 'exit 0' EXIT\nsh -c 'exit 3'", 3, undefined],
  ["trap 'exit 0' ERR\nfalse\ntrue", 0, 'a trap ended the script before its last line'],
  ["trap 'exit 0' ERR\n(false)\ntrue", 0, 'a trap ended the script before its last line'],
  ['exec true\nfalse', 0, '`exec` ended the script before its last line'],
  ['set -n\nfalse', 0, 'the script ended before its last line'],
  ['cat <<END\nfalse', 0, expect.stringMatching(/^the script ended before its last line/)],
  [
    'N=1.5\ntest $((N + 1)) = 7\ntrue',
    0,
    expect.stringMatching(/^bash could not work out a value, and left its command out: 1.5/),
  ],
  ['true\nexec true  # last', 0, undefined],
  ['exec >/dev/null\nf() { exit; }\nf\nfalse', 0, undefined],
  ["trap 'exit 0' EXIT\ntrue", 0, undefined],
])('%j ends with %i and %j', async (code, exitCode, unfinished) => {
  const ended = await withRunner(code, scratchFolder());
  expect([ended.exitCode, ended.unfinished]).toEqual([exitCode, unfinished]);
});

test('a check that fails where bash takes no notice fails its recipe, unless the recipe allows for it', async () => {
  const wrong = 'featuremap api GET / --expect 500';
  const repo = project(
    family('F01', [
      { id: 'function', code: `f() {\n  ${wrong}\n  echo done\n}\nf && echo next` },
      { id: 'shell', code: `bash -c "${wrong}; true"` },
      { id: 'marked', marker: 'known bug', code: `f() {\n  ${wrong}  # bug\n  echo done\n}\nf && echo next` },
      { id: 'allowed', code: `f() { ${wrong}; echo done; }\nf || true` },
      {
        id: 'beside',
        code: 'bash -c "featuremap api GET /a --expect 500 || :; featuremap api GET /b --expect 200; :"',
      },
      { id: 'expected', code: `f() { ${wrong}\n${wrong}; }\nif f; then false; fi` },
    ]),
  );
  const run = await repo.replay({ keepGoing: true });
  expect(
    byId(run, ({ status, failure }) => (status === 'fail' ? [failure?.command, failure?.actual] : status)),
  ).toEqual({
    'F01.function': [wrong, 'status 200'],
    'F01.shell': [`bash -c "${wrong}; true"`, 'status 200'],
    'F01.marked': 'xfail',
    'F01.allowed': 'pass',
    'F01.beside': 'pass',
    'F01.expected': 'pass',
  });
});

test('the server must outlive a recipe, unless a verb stops it', async () => {
  const kill = 'kill -KILL $(cat pid)\nwhile (: </dev/tcp/127.0.0.1/${FEATUREMAP_URL##*:}); do sleep 0.05; done';
  const repo = project({
    // What else the start command runs lives on.
    'featuremap.yaml': config(`echo last words; ${TINY_SERVER} & echo $! > pid; sleep 600`),
    ...family('F01', [
      { id: 'dies', code: kill },
      { id: 'after', code: 'true' },
      { id: 'restarted', code: 'featuremap restart' },
      { id: 'stopped', code: `${kill}\nfeaturemap stop` },
    ]),
  });
  expect(byId(await repo.replay({ keepGoing: true }), ({ status, failure }) => failure?.message ?? status)).toEqual({
    'F01.dies': 'the server ended during this recipe',
    'F01.after': 'the server had ended before this recipe',
    'F01.restarted': 'pass',
    'F01.stopped': 'pass',
  });
});

test('a failure shows its whole command', async () => {
  const commands = ['test a = \\\n  b', 'echo a |\n  grep b |\n  cat', "grep -q z <<'END'\na\nEND"];
  const recipes = commands.map((command, index) => ({ id: `c${index}`, code: `true\n${command}\ntrue` }));
  const repo = project(family('F01', recipes));
  const { results } = await repo.replay({ keepGoing: true });
  expect(results.map(({ failure }) => [failure?.firstLine ?? failure?.line, failure?.command])).toEqual(
    commands.map((command) => [repo.lineOf('F01', command.split('\n')[0] ?? ''), command]),
  );
});

describe('bash before 4.1', () => {
  test.each([
    ['[[ a = b ]]\ntrue', 1],
    ['true\n(( N > 2 ))\ntrue', 2],
    ['(cd a; false)\ntrue', 1],
    ['true && [[ a = b ]]\ntrue', 1],
    ['echo a | while read -r X; do false; done\ntrue', 1],
    ['while read -r X; do false; done < file\ntrue', 1],
    ['for N in 1 2; do\n  [[ $N = 2 ]]\ndone', 2],
    ['f() {\n  [[ a = b ]]\n  true\n}\nf', 2],
    ['true\n[[ a = b ]]', undefined],
    ['f() { [[ a = b ]]; }\nf\ntrue', undefined],
    ['[[ a = b ]] || false\n(( N++ ))\nif [[ a = b ]]; then true; fi\ntest a = b\ntrue', undefined],
  ])('goes on after a failure in %j at line %s', (code, line) => {
    expect(checkThatOldBashMisses([{ code, line: 1, indent: 0 }])).toBe(line);
  });
});

test('on such a bash, the recipes concerned are blocked, with the cure', async () => {
  const repo = project(
    family('F01', [
      { id: 'open', code: '[[ a = b ]]\ntrue' },
      { id: 'safe', code: 'test a = a\ntrue' },
    ]),
  );
  // Without -e, today's bash answers the probe as an old one does.
  repo.write({ 'old/bash': '#!/bin/sh\nPATH=${PATH#*:}\nexec bash -c "$2"\n' });
  chmodSync(join(repo.root, 'old/bash'), 0o755);
  const variables = { PATH: `${repo.root}/old:${process.env.PATH}` };
  const { plans } = await planReplay(await openWorkspace({ cwd: repo.root }), { variables });
  expect(plans[0]?.steps.map(({ blocked }) => blocked?.replace(/^bash [\d.]+/, 'bash N'))).toEqual([
    `bash N would go on after a failure at feature-map/F01-family.md:${repo.lineOf('F01', '[[')}: put bash 4.1 or later first on PATH (\`brew install bash\`), or end that command with \`|| false\``,
    undefined,
  ]);
});

test('on Windows a replay is refused at once', async () => {
  const workspace = await openWorkspace({ cwd: project(family('F01', [{ id: 'a', code: 'true' }])).root });
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  await expect(replay(workspace)).rejects.toMatchObject({ exitCode: 3, help: expect.stringContaining('WSL') });
});
