import { expect, test } from 'vitest';
import { byId, config, family, isRunning, project } from '../replay/support.js';

/** Known-bug recipes, and how each must end. */
const MARKERS: Record<string, [status: string, code: string]> = {
  bare: ['xfail', 'true\nfalse  # bug'],
  'fails-earlier': ['fail', 'false\nfalse  # bug'],
  'fails-later': ['fail', 'true  # bug\nfalse'],
  'second-of-two': ['xfail', 'true  # bug\nfalse  # bug'],
  fixed: ['xpass', 'true  # bug'],
  continued: ['xfail', 'test 1 \\\n  = \\\n  2  # bug'],
  pipeline: ['xfail', 'echo a |\n  grep b |\n  cat  # bug'],
  substitution: ['xfail', 'X=$(echo a \\\n  | grep b)  # bug'],
  'quoted-lines': ['xfail', "test 'a\nb' = c  # bug"],
  heredoc: ['xfail', "grep -q z <<'END'  # bug\na\nEND"],
  'in-heredoc': ['fail', "grep -q z <<'END'\na # bug\nEND\ntrue  # bug"],
  'in-function': ['xfail', 'check() {\n  true\n  false  # bug\n  true\n}\ncheck'],
  'last-in-function': ['xfail', 'check() {\n  true\n  false  # bug\n}\ncheck'],
  'beside-in-function': ['fail', 'check() {\n  false\n  true  # bug\n}\ncheck'],
  'on-call': ['xfail', 'check() {\n  test "$1" = 1\n}\ncheck 1\ncheck 2  # bug'],
  'on-other-call': ['fail', 'check() {\n  test "$1" = 1\n}\ncheck 2\ncheck 1  # bug'],
  'nested-functions': ['xfail', 'inner() {\n  false  # bug\n}\nouter() {\n  inner\n}\nouter'],
  returned: ['xfail', 'check() {\n  false || return 4  # bug\n  true\n}\ncheck'],
  'captured-function': ['xfail', 'get() {\n  false  # bug\n}\nX=$(get)'],
  'in-loop': ['xfail', 'for N in 1 2; do\n  true\n  test $N = 1  # bug\ndone'],
  'beside-in-loop': ['fail', 'for N in 1 2; do\n  test $N = 1\n  true  # bug\ndone'],
  'in-piped-loop': ['xfail', 'echo 2 | while read -r N; do\n  test $N = 1  # bug\ndone'],
  'one-line-loop': ['xfail', 'for N in 1 2; do test $N = 1; done  # bug'],
  'one-line-if': ['xfail', 'if true; then false; fi  # bug'],
  subshell: ['xfail', '(\n  false  # bug\n  true\n)'],
  exit: ['xfail', 'false || exit 5  # bug: exit 5'],
  'other-exit': ['fail', 'false || exit 6  # bug: exit 5'],
  'last-list': ['xfail', 'true\nfalse && true  # bug'],
  tolerated: ['fail', 'set +e\nfalse  # bug\nset -e\nfalse'],
  'own-trap': ['xfail', "trap 'true' EXIT\nfalse  # bug"],
  'failing-trap': ['fail', "trap 'false' EXIT\ntrue  # bug"],
  'syntax-error': ['fail', 'true  # bug\nif then'],
  'unset-variable': ['xfail', 'true\n: "${NO_SUCH_VARIABLE:?}"  # bug\ntrue'],
  'unset-later': ['fail', 'true  # bug\nset -u; echo "$NO_SUCH_VARIABLE"'],
  'after-done': ['xfail', 'for N in 1 2; do\n  test $N = 1\ndone  # bug'],
  'double-brackets': ['xfail', 'true\n[[ a = b ]]  # bug'],
  arithmetic: ['xfail', 'true\n(( 1 == 2 ))  # bug'],
  'own-options': ['xfail', 'set -uxC; IFS=:\nfalse  # bug'],
  'in-case': ['xfail', 'case a in\n  a) false ;;  # bug\nesac'],
  'after-condition': ['fail', 'check() {\n  false  # bug\n}\nif check; then true; fi\nfalse'],
  'after-tolerated-capture': ['fail', 'get() {\n  false  # bug\n}\nX=$(get) || true\nfalse'],
  'no-call': ['fail', 'false  # bug: status ne 200'],
  'wrong-arguments': ['fail', 'featuremap api GET /health --no-such-flag  # bug'],
  'no-program': ['fail', 'no-such-program-here  # bug'],
};

test('a known bug is an expected failure only where it fails at its marker', async () => {
  const recipes = Object.entries(MARKERS).map(([id, [, code]]) => ({ id, code, marker: 'known bug' }));
  const { statuses } = await project(family('F01', recipes)).replay({ keepGoing: true });
  expect(statuses).toEqual(Object.fromEntries(Object.entries(MARKERS).map(([id, [status]]) => [`F01.${id}`, status])));
});

test('each recipe is a bash of its own, with no input, -e and pipefail', async () => {
  const repo = project(
    family('F01', [
      { id: 'stdin', code: 'cat >/dev/null\nexit 7' },
      { id: 'background', code: 'sleep 600 &\necho $! > sleeper\necho ok' },
      { id: 'last-line', code: 'true\nfalse' },
      { id: 'pipefail', code: 'test -e nothing | cat\ntrue' },
      { id: 'early-exit', code: 'exit 0\nfalse' },
      { id: 'killed', code: 'kill -KILL $$' },
      {
        id: 'specials',
        code: 'echo a b; test "$_" = b\ntrue | true; test ${#PIPESTATUS[@]} = 2\nset -u\n[[ ab =~ (b) ]]\ntest ${BASH_REMATCH[1]} = b',
      },
      { id: 'syntax', code: 'true\nif then' },
    ]),
  );
  const run = await repo.replay({ keepGoing: true });
  expect(byId(run, ({ status, failure }) => (failure ? [failure.exitCode, failure.command] : status))).toEqual({
    'F01.stdin': [7, 'exit 7'],
    'F01.background': 'pass',
    'F01.last-line': [1, 'false'],
    'F01.pipefail': [1, 'test -e nothing | cat'],
    'F01.early-exit': 'pass',
    'F01.killed': [137, ''],
    'F01.specials': 'pass',
    'F01.syntax': [2, 'if then'],
  });
  expect(run.results.at(-1)?.failure?.output).toContain(
    `F01-family.md: line ${repo.lineOf('F01', 'if then')}: syntax error`,
  );
  expect(isRunning(repo.read('sleeper'))).toBe(false);
});

test('variables carry over, with arrays and the export flag; functions, traps and cd do not', async () => {
  const repo = project(
    family(
      'F01',
      [
        {
          id: 'set',
          code: [
            'PLAIN=$\'two\\nlines "é"\'; export SHARED=1; LIST=(a "b c"); readonly FIXED=1; unset GIVEN; EMPTY=',
            'helper() { true; }',
            'trap \'echo once >> "$ROOT/trapped"\' EXIT',
            'cd feature-map',
          ].join('\n'),
        },
        { id: 'bug', marker: 'known bug', code: 'BEFORE_BUG=1\ncheck() { local SHARED=2; false; }\ncheck  # bug' },
        {
          id: 'read',
          code: [
            'test "$PLAIN" = $\'two\\nlines "é"\'',
            'test "${LIST[1]} $FIXED $BEFORE_BUG ${GIVEN-unset} ${EMPTY-unset}" = "b c 1 1 unset "',
            'test "$(bash -c \'echo "$SHARED-$PLAIN"\')" = 1-',
            'test "$PWD" = "$ROOT"',
            'test -z "$(type -t helper)"',
          ].join('\n'),
        },
      ],
      { preconditions: 'ROOT=$PWD' },
    ),
  );
  const run = await repo.replay({}, { GIVEN: 'yes' });
  expect(byId(run, ({ status, failure }) => (status === 'fail' ? failure?.command : status))).toEqual({
    'F01.set': 'pass',
    'F01.bug': 'xfail',
    'F01.read': 'pass',
  });
  expect(repo.read('trapped')).toBe('once\n');
});

test('a map with a BOM and CRLF, in a folder with spaces, replays like a clean one', async () => {
  const [text = ''] = Object.values(
    family('F01', [{ id: 'bug', marker: 'known bug', code: 'test a = \\\n  a\nfalse  # bug: exit 1' }]),
  );
  const run = await project({ 'la carte/F01-é.md': `\ufeff${text.replaceAll('\n', '\r\n')}` }).replay({
    map: 'la carte',
  });
  expect(run.results).toMatchObject([
    {
      status: 'xfail',
      failure: { command: 'false  # bug: exit 1', replay: "featuremap run F01.bug --map 'la carte'" },
    },
  ]);
});

test('a timeout fails even a known bug, and ends what the recipe started', async () => {
  const repo = project(
    family('F01', [
      { id: 'slow', marker: 'known bug', code: 'sleep 600 & echo $! > sleeper\nsleep 600  # bug' },
      { id: 'patient', prose: 'Timeout: 60', code: 'sleep 2.1' },
    ]),
  );
  const run = await repo.replay({ timeout: 2, keepGoing: true });
  expect(run.statuses).toEqual({ 'F01.slow': 'fail', 'F01.patient': 'pass' });
  expect(run.results[0]?.failure).toMatchObject({
    message: 'timed out after 2 s',
    line: repo.lineOf('F01', '# bug'),
    exitCode: null,
    replay: 'featuremap run F01.slow --timeout 2',
  });
  expect([isRunning(repo.read('sleeper')), repo.leftovers()]).toEqual([false, []]);
});

test('a failure is put down to the command that caused it, with its values and what the server said', async () => {
  const server = `require('http').createServer(({ url }, response) => {
    if (url === '/die') process.exit(1);
    if (url === '/boom') console.error('no such table');
    response.writeHead(url === '/boom' ? 500 : 200).end();
  }).listen(process.env.PORT, '127.0.0.1');`;
  const repo = project({
    'featuremap.yaml': config('exec node server.cjs', { secrets: ['TOKEN'] }),
    'server.cjs': server,
    ...family('F01', [
      { id: 'tolerated', code: 'featuremap api GET / --expect 404 || true\necho a | grep -q b' },
      { id: 'piped', code: 'featuremap api GET / --expect 404 |\n  cat |\n  cat' },
      { id: 'test', code: 'N=3 COPY=$TOKEN\ncheck() { local N=4; [[ $N$COPY = "${N}$UNNAMED" ]]; }\ncheck' },
      { id: 'coloured', code: 'printf "\\033[31mred\\033[0m"; false' },
      { id: 'boom', code: 'ID=$(featuremap api GET /boom --field id)' },
      { id: 'crash', marker: 'known bug', code: 'featuremap api GET /die  # bug' },
      { id: 'gone', marker: 'known bug', code: 'featuremap api GET / --expect 201  # bug' },
    ]),
  });
  const run = await repo.replay({ keepGoing: true }, { TOKEN: 'hunter2', UNNAMED: 'private' });
  expect(byId(run, ({ status, failure }) => [status, failure?.expected, failure?.actual, failure?.serverLog])).toEqual({
    'F01.tolerated': ['fail', 'exit 0', 'exit 1', undefined],
    'F01.piped': ['fail', 'status 404', 'status 200', undefined],
    'F01.test': ['fail', '[[ $N$COPY = "${N}$UNNAMED" ]]', 'N=4; COPY=[redacted]', undefined],
    'F01.coloured': ['fail', 'exit 0', 'exit 1', undefined],
    'F01.boom': ['fail', 'status below 400', 'status 500', 'no such table'],
    'F01.crash': ['xfail', 'exit 0', 'exit 3', undefined],
    'F01.gone': ['fail', 'exit 0', 'exit 3', undefined],
  });
  const [coloured, boom, , gone] = run.results.slice(3);
  expect(coloured?.failure?.output).toBe('red');
  expect(repo.read(boom?.evidence[0] ?? '')).toMatch(/--- server log ---\nno such table\n$/);
  expect(gone?.failure?.message).toBe('the command exited with 3, and the server had ended before this recipe');
});
