import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseArguments } from '../../src/grammar/arguments.js';
import { VERBS } from '../../src/grammar/definitions.js';
import { loadVerb } from '../../src/verbs/commands/index.js';
import { VERB_WORDS } from '../../src/grammar/words.js';
import { everythingIn, verbsIn } from './support.js';
import { featuremap, PROJECT_ROOT, scratchFolder } from '../support/repository.js';

const TURNS = [
  { kind: 'message', text: 'say "hi"' },
  { kind: 'tool', tool: 'read', path: 'STANDARDS.md' },
  { kind: 'tool', tool: 'write', path: 'a.ts' },
  { kind: 'finish' },
];
const SEEN = '4 events (message, tool, tool, finish)';

test.each([
  [['--expect-kind', 'finish', '--expect-no-kind', 'error', '--expect-frames', '4'], ''],
  [['--expect-kind', 'tool && tool eq delete'], `tool && tool eq delete: expected to occur, got not among ${SEEN}`],
  [['--expect-no-kind', 'tool'], 'tool: expected not to occur, got 2 times'],
  [['--expect-any', 'error,finish', '--expect-any', 'tool eq edit || tool eq write'], ''],
  [['--expect-any', 'a,b'], `a,b: expected one to occur, got none among ${SEEN}`],
  [['--expect-at-least', '2', 'tool'], ''],
  [['--expect-at-least', '2', 'finish'], 'finish: expected at least 2 times, got once'],
  [['--expect-before', 'tool eq read && path contains STANDARDS', 'tool eq write'], ''],
  [['--expect-before', 'finish', 'tool'], 'finish: expected before tool, got at places 4 and 2'],
  [['--expect-before', 'tool', 'tool eq read'], 'tool: expected before tool eq read, got at places 2 and 2'],
  [['--expect-before', 'tool', 'error'], `tool: expected before error, got no error among ${SEEN}`],
  [['--kinds', 'tool,finish', '--expect-min', '4'], 'events: expected at least 4, got 3 events (tool, tool, finish)'],
  [['--contains', 'say "hi"', '--expect-none'], 'events: expected none, got 1 event (message)'],
  [['--kind-field', 'tool', '--expect-before', 'read', 'write'], ''],
])('timeline %j, over a list and over lines', async (flags, failure) => {
  const verb = verbsIn(scratchFolder());
  for (const input of [JSON.stringify(TURNS, null, 2), TURNS.map((turn) => `${JSON.stringify(turn)}\r\n`).join('')]) {
    expect(await verb.withInput(input)('assert --stdin', ...flags)).toMatchObject({
      exitCode: failure ? 1 : 0,
      stderr: failure && `failed ${failure}\n`,
    });
  }
});

test.each([
  [['10', 'gt', '9'], 0],
  [['-1', 'eq', '-1'], 0],
  [['1.10', 'eq', '1.1'], 1],
  [['abc', 'lt', '1'], 1],
  [['', 'exists'], 1],
  [['', 'eq', ''], 0],
  [['[1, 2]', 'len-eq', '2'], 0],
  [['Not Found', 'matches', '(?i)^not'], 0],
  [['--json', '{"a": [1, {"b/c": null}]}', '--check', 'a.-1.b/c', 'missing', '--check', 'a.0', 'eq', '1.0'], 0],
  [['--json', '{"id": 9007199254740993}', '--check', 'id', 'eq', '9007199254740992'], 1],
  [[], 2],
  [['--json', '{}'], 2],
  [['--check', 'a', 'missing'], 2],
  [['--stdin', '--check', 'a', 'missing'], 2],
  [['--json', '<html>', '--check', 'a', 'missing'], 2],
  [['--json', '{"items": []}', '--expect-no-kind', 'error'], 2],
])('assert %j exits with %i', async (words, exitCode) => {
  expect((await verbsIn(scratchFolder())('assert', ...words)).exitCode).toBe(exitCode);
});

test.each([
  ['api GET pets', 'api takes a path that starts with /, not "pets"'],
  ['api GET / --expect ok', '--expect takes a status such as 200, 2xx or 200,422, not "ok"'],
  ['api GET / --check a equals 1', 'there is no operator "equals"'],
  ['api GET / --expect-kind a', '--expect-kind needs --sse'],
  ['api GET / --json {} --form a=1', '--form cannot go with --json'],
  ['api GET / --save ../../x', '--save takes ID/name, such as F07.add/read, not "../../x"'],
  ['ws lisen /', 'there is no verb "ws lisen"'],
  ['stub start a --reply {"a":1}', '--reply: a reply has no key "a"'],
  ['exec ls', 'exec does not expect "ls"'],
  ['doctor --run nowhere', expect.stringMatching(/^there is no run in .*nowhere$/)],
  ['doctor --run=', '--run is empty'],
])('%s is refused', async (words, message) => {
  expect(await verbsIn(scratchFolder())(words)).toMatchObject({ exitCode: 2, json: { ok: false, error: { message } } });
});

test.each([
  ['none eq null', ''],
  ['none ne 0', ''],
  ['none ne null', 'failed none: expected ne null, got null\n'],
  ['zero ne null', ''],
  ['zero eq null', 'failed zero: expected eq null, got 0\n'],
  ['absent eq null', 'failed absent: expected eq null, got nothing, which only `missing` matches\n'],
  ['absent ne null', 'failed absent: expected ne null, got nothing\n'],
  ['list not-contains null', 'failed list: expected not-contains null, got [1,null]\n'],
])('null: %s', async (check, failure) => {
  const json = '{"none":null,"zero":0,"list":[1,null]}';
  const { exitCode, stderr } = await verbsIn(PROJECT_ROOT)(`assert --json ${json} --check ${check}`);
  expect({ exitCode, stderr }).toEqual({ exitCode: failure ? 1 : 0, stderr: failure });
});

describe('each verb', () => {
  const manual = readFileSync(join(PROJECT_ROOT, 'docs/verbs.md'), 'utf8');
  const map = everythingIn(join(PROJECT_ROOT, 'feature-map'));

  test.each(VERBS)('$name has code, help, a valid example, a manual and a use in the map', async (definition) => {
    const { name, example, flags } = definition;
    expect(await loadVerb(name)).toBeTypeOf('function');
    expect((await verbsIn(PROJECT_ROOT)(`${name} --help`)).stdout).toContain(example);
    const words = [...example.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);
    expect(parseArguments(words.slice(1)).problems).toEqual([]);
    expect(flags.filter((flag) => !new RegExp(`--${flag.name}(?![\\w-])`).test(manual))).toEqual([]);
    expect(map).toContain(`featuremap ${name} `);
  });

  test('is known to the binary', () => {
    expect(new Set(Object.keys(VERB_WORDS))).toEqual(new Set(VERBS.map(({ name }) => name.split(' ')[0])));
    expect(featuremap(['help', 'ws']).stdout).toContain('ws listen PATH');
  });
});
