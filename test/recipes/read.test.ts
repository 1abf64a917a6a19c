import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { parsePredicate } from '../../src/grammar/predicate.js';
import { UNKNOWN_PART } from '../../src/routes/match.js';
import { alarmsOf, callsOf, read, readRecipes } from './support.js';

describe('syntax', () => {
  test.each([
    ['echo "a', '1 unterminated double quote'],
    ["echo a\necho 'b\necho c", '2 unterminated single quote'],
    ['if true; then\n  echo a', "2 expected 'fi' to close 'if'"],
    ['for a in 1 2; echo $a; done', "1 expected 'do'"],
    ['echo a\nX=$(if true; then echo)', "2 expected 'fi' to close 'if'"],
    ['print(a', "1 unexpected token '('"],
    ['echo a |', "1 expected command after '|'"],
    ['echo a\nfi', "2 unexpected token 'fi'"],
    ['ctl api GET /pets/<id>', '1 expected redirect target'],
  ])('%j, which bash refuses too', (code, alarm) => {
    expect(read(code).syntaxErrors?.map(({ span, message }) => `${span.line} ${message}`)).toEqual([alarm]);
    expect(spawnSync('bash', ['-n', '-c', code]).status).not.toBe(0);
  });

  test('a trap string has its own place', () => {
    expect(read(`true\ntrap 'echo "a' EXIT`).syntaxErrors).toEqual([
      { message: 'unterminated double quote', span: { line: 2, column: 12, endLine: 2, endColumn: 14 } },
    ]);
  });
});

describe('`# bug` marks the lines of the command that it ends', () => {
  test.each([
    ['a\nb  # bug\nc', [[2, 2]]],
    ['a \\\n  --x \\\n  --y #bug', [[1, 3]]],
    ['a |\n  b # bug', [[1, 2]]],
    [
      'X=$(a \\\n  b) # bug\nc # bug #12',
      [
        [1, 2],
        [3, 3],
      ],
    ],
    ['if a; then b; fi  # bug', [[1, 1]]],
    ['for i in 1; do\n  a # bug\n  b\ndone', [[2, 2]]],
    ['for i in 1; do\n  a\ndone # bug', [[1, 3]]],
    ['cat <<END # bug\n# bug\nEND', [[1, 1]]],
    ['a "x # bug\n" y#bug ${z:- # bug\n}\nb # bugs abound\nc # not a # bug\n# bug: the cache is stale', []],
  ])('%j', (code, lines) => {
    const { bugMarkers, badMarkers } = read(code);
    expect(bugMarkers.map(({ firstLine, lastLine }) => [firstLine, lastLine])).toEqual(lines);
    expect(badMarkers).toBeUndefined();
  });

  test('on a line of its own it marks nothing', () => {
    expect(alarmsOf(read('a\n# bug'))).toEqual(['2 `# bug` ends no command']);
  });
});

describe('predicates', () => {
  test('exit', () => expect(parsePredicate(' exit 3 ')).toEqual({ kind: 'exit', code: 3 }));

  test('clauses', () => {
    const text = `status eq 500&&response.body.detail contains "a && \\"b\\"" && x missing && y eq '' && z eq it's not here`;
    expect(parsePredicate(text)).toEqual({
      kind: 'checks',
      checks: [
        { field: 'status', operator: 'eq', value: '500' },
        { field: 'response.body.detail', operator: 'contains', value: 'a && "b"' },
        { field: 'x', operator: 'missing' },
        { field: 'y', operator: 'eq', value: '' },
        { field: 'z', operator: 'eq', value: "it's not here" },
      ],
    });
  });

  test.each([
    ['', 'it is empty'],
    ['status', '"status" has no operator'],
    ['status == 500', 'there is no operator "=="'],
    ['status eq', 'eq needs a value'],
    ['id exists 1', 'exists takes no value'],
    ['status eq 500 &&', 'a clause is empty'],
    ['detail eq "open', 'a quote is not closed'],
    ['status gt many', 'gt takes a number, not "many"'],
    ['exit 0', 'exit takes a code from 1 to 255, not "0"'],
    [`a eq ${'b'.repeat(2000)}`, 'it is longer than 2000 characters'],
  ])('malformed %#', (text, message) => expect(parsePredicate(text)).toMatchObject({ kind: 'malformed', message }));
});

describe('curl', () => {
  test.each([
    ['curl -fsS "$FEATUREMAP_URL/pets?limit=1"', 'GET /pets'],
    ['curl -s -H "A: b" -d x=1 $FEATUREMAP_URL/pets', 'POST /pets'],
    ['curl -sXPUT --url "${FEATUREMAP_URL}/pets/1" --max-time 5', 'PUT /pets/1'],
    ['curl -fG --data-urlencode q=a "$FEATUREMAP_URL"', 'GET /'],
    ['B=$FEATUREMAP_URL/v1; timeout 5 curl -f -T file "$B/files/a"', 'PUT /v1/files/a'],
    ['featuremap exec -- sh -c \'curl -f "$FEATUREMAP_URL/pets"\'', 'GET /pets'],
    ['curl -sI "$FEATUREMAP_URL/pets"', 'HEAD /pets, may miss'],
    [`curl -s "$FEATUREMAP_URL/none" | jq -e '.status == 404'`, 'GET /none, may miss'],
    ['curl -f "$CTL_URL/pets"', 'GET /pets, may miss'],
    ['curl -f "http://127.0.0.1:$CTL_PORT/pets"', 'GET /pets, may miss'],
    ['curl -f https://example.com/pets', ''],
  ])('%s', (code, expected) => {
    const calls = read(code).calls.map(
      ({ method, path, mayMiss }) => `${method} ${path}${mayMiss ? ', may miss' : ''}`,
    );
    expect(calls.join()).toBe(expected);
  });
});

describe('harnesses', () => {
  test('a call records what it sends and expects', () => {
    const span = (column: number, endColumn: number) => ({ line: 1, column, endLine: 1, endColumn });
    const script = read(
      'ctl api post /p?a=1 -q b=2 --json={} --expect 2XX,422 --check n eq 1 --field id --save F01.a/b',
    );
    expect(script.saves).toEqual([{ text: 'F01.a', span: span(88, 95) }]);
    expect(script.calls).toEqual([
      {
        method: 'POST',
        path: '/p',
        span: span(14, 20),
        expects: ['2xx', '422'],
        query: [
          { name: 'a', span: span(14, 20) },
          { name: 'b', span: span(24, 27) },
        ],
        body: { text: '{}', span: span(28, 37) },
        fields: [
          { path: 'n', operator: 'eq', span: span(63, 64) },
          { path: 'id', span: span(78, 80) },
        ],
      },
    ]);
  });

  test.each(['', 'curl', 'node scripts/ctl.mjs and curl', 'the ctl CLI'])('under the heading "with %s"', (harness) => {
    const code =
      'node scripts/ctl.mjs api GET /a\nctl api GET /b\n"$CTL" ws listen /c\ncurl -f "$FEATUREMAP_URL/d"\necho ctl api GET /e';
    expect(callsOf(read(code, { harness }))).toEqual(['GET /a', 'GET /b', 'WS /c', 'GET /d']);
  });

  test.each([
    ['ctl conversation start --anything', []],
    ['ctl api GET /pets --auth cookie --retry 3', []],
    ['ctl api --retry 3 GET /pets', []],
    ['ctl api GET /pets --check name matches "(?P<a>x)"', []],
    ['featuremap check --staged; node client.mjs --name featuremap; command -v featuremap', []],
    ['ID=$(ctl x); ctl api PUT /pets --json "{\\"id\\": $ID, \\"a\\": \\"$ID\\"}"', []],
    ['ctl api GET /pets --check name equals rex', ['1 there is no operator "equals"']],
    ['ctl api GET /pets --chek name eq rex', ['1 api has no flag --chek']],
    ['ctl api GET /pets --check name matches "("', [expect.stringContaining('1 matches: Invalid regular expression')]],
    [
      'ID=$(ctl x); ctl api PUT /pets --json "{\\"id\\": \\"$ID\\",}"',
      [expect.stringContaining('1 --json is not valid JSON')],
    ],
    ['npx featuremap conversation start', ['1 there is no verb "conversation"']],
    ['featuremap api GET /pets --retry', ['1 api has no flag --retry']],
  ])('%s', (code, alarms) => expect(alarmsOf(read(code))).toEqual(alarms));

  test.each(['ctl api GET "/a?$1$PWD"', 'ctl api GET /a -q "$PWD"', 'curl -G -d a=b "$FEATUREMAP_URL/a"'])(
    '%s may send any query parameter',
    (code) => {
      expect(read(code).calls.map(({ query }) => query.map(({ name }) => name))).toEqual([[UNKNOWN_PART]]);
    },
  );

  test('what may call routes unseen is listed', () => {
    const code = `ctl restart; ctl seed; ctl exec -- python a.py; ./b.sh; python3 -c 'print(1)'; ctl api GET "$(cat p)"; jq .`;
    expect(read(code).opaqueCalls.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
      'verb seed',
      'program a.py',
      'program b.sh',
      'verb api',
    ]);
  });

  describe('described in the config', () => {
    const config = {
      verbs: {
        'pet adopt': { flags: ['--name NAME', '--wait'], drives: ['POST /pets', 'GET /pets/:id'] },
        api: { flags: ['--retry N'] },
      },
      clients: { 'sync.py push': ['PUT /pets/{id}'], petcli: ['GET /pets'] },
      variables: ['REGION'],
      urlVariables: ['SHOP'],
    };

    test.each([
      ['ctl --run x pet adopt --name --odd --wait', ['POST /pets', 'GET /pets/{id}'], []],
      ['ctl pet adopt --nme rex', ['POST /pets', 'GET /pets/{id}'], ['1 pet adopt has no flag --nme']],
      ['ctl pet adopt --name', ['POST /pets', 'GET /pets/{id}'], ['1 --name needs a value: NAME']],
      ['ctl api --retry 3 GET /a --check x eq --y', ['GET /a'], []],
      ['ctl api GET /a --other', ['GET /a'], ['1 api has no flag --other']],
      ['ctl exec -- python tools/sync.py push; timeout 5 petcli', ['PUT /pets/{id}', 'GET /pets'], []],
      ['python tools/sync.py pull; cat sync.py push petcli', [], []],
      ['curl -f "$SHOP/$REGION"', ['GET /…'], []],
    ])('%s', (code, calls, alarms) => {
      const script = read(code, { config });
      expect([callsOf(script), alarmsOf(script)]).toEqual([calls, alarms]);
    });
  });
});

test('values carry over, but not from a recipe that does not finish', () => {
  const scripts = readRecipes([
    'P=/pets; A=(x y)',
    { code: 'P=/toys; B=1', knownBug: {} },
    { code: 'C=1', blocked: {} },
    '(D=1); echo | E=1; f() { local F=1; }; f; G=1 true',
    'ctl api GET "$P/${A[1]}"; echo $B $C $D $E $F $G $H',
    'H=1; . ./settings.sh; echo $ANY',
  ]);
  expect(callsOf(scripts[4]!)).toEqual(['GET /pets/y']);
  expect(scripts.map(({ readsFrom }) => readsFrom)).toEqual([[], [], [], [], [0], []]);
  expect(
    scripts.flatMap(({ unsetReads = [] }) => unsetReads.map(({ name, setBy }) => `${name}${setBy ?? ''}`)),
  ).toEqual(['B1', 'C2', 'D', 'E', 'F', 'G', 'H5']);
});

test.each([
  ['curl -s http://localhost:8080/a; python3 -m http.server 8081', ['8080', '8081']],
  ['D=/tmp/qa; mkdir -p "$D"; cp /tmp/in "$D/b"; ctl api GET /a --raw-out=/tmp/c', ['/tmp/qa', '/tmp/qa/b', '/tmp/c']],
  [
    'nc -l 9000; node server.js --port=9001; PORT=9002 node server.js; ctl launch --env PORT=9003',
    ['9000', '9001', '9002', '9003'],
  ],
  [
    'echo > "/tmp/qa-$$"; mktemp -d /tmp/qa.XXXX; node s.js --port 0; curl http://127.0.0.1:9/; ctl api GET /f -q path=/tmp/x',
    [],
  ],
])('shared resources of %s', (code, names) => {
  expect(read(code).sharedResources?.map(({ name }) => name) ?? []).toEqual(names);
});
