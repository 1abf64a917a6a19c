// What a FIELD picks out, and how numbers compare.
import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { alarmsOf, read } from '../recipes/support.js';
import { verbsIn } from './support.js';

const DOCUMENT = `{
  "data": [{"id": 1, "role": "admin", "password": "x"}, {"id": 2, "role": "admin"}],
  "big": [{"id": 9007199254740993}, {"id": 9007199254740992}],
  "id": 9007199254740993, "tenth": 0.10000000000000000001, "huge": 1e400, "one": 1.0,
  "none": [], "tags": ["a", "b"], "$ref": "#/a", "errors": {"items[0]": "bad"}, "text": "it's $(a) \\n b"
}`;
const assert = (...words: string[]) => verbsIn(tmpdir()).withInput(DOCUMENT)('assert --stdin', ...words);

test.each([
  ['--check $.data[0].id eq 1', 0],
  ['--check $.data[?@.id==2].role eq admin', 0],
  ['--check $.data[*].id eq [1,2]', 0],
  ['--check $.data[*].password missing', 1],
  ['--check $..secret missing', 0],
  ['--check $.data[*].role ne admin', 1],
  ['--check $ref eq #/a', 0],
  ['--check errors.items[0] eq bad', 0],
  ['--check-some $.data[*].id eq 2', 0],
  ['--check-some $.data[*].id eq 3', 1],
  ['--check-some tags eq b', 0],
  ['--check-every $.data[*].role eq admin', 0],
  ['--check-every $.data[*].password exists', 1],
  ['--check-every $.data[?@.id==2].password missing', 0],
  ['--check-every $.none[*].id exists', 1],
  ['--check-every one eq 1', 1],
  // What we cannot read is never missing.
  ['--check data[0].password missing', 2],
  ['--check data.*.password missing', 2],
  ['--check data..password ne x', 2],
  ['--check /data/0/password not-contains x', 2],
  ['--check $.data[ missing', 2],
  ['--check data.password missing', 1],
  ['--check data.length ne 2', 1],
  ['--check $data missing', 1],
  ['--check data.secret missing', 0],
  ['--check id le 9007199254740992', 1],
  ['--check id gt 9007199254740992', 0],
  ['--check id eq 9007199254740993.0', 0],
  ['--check id ne 9007199254740992', 0],
  ['--check id len-eq 16', 1],
  ['--check tenth gt .1', 0],
  ['--check huge lt 2e400', 0],
  ['--check one eq 1.00000000000000000001', 1],
  ['--check one eq +1.0', 0],
  ['--check big.0 eq {"id":"9007199254740993"}', 1],
  ['--check big.0 eq {"id":9007199254740993}', 0],
  ['--check $.big[?@.id==9007199254740992].id eq 9007199254740992', 0],
  ['--check $.big[?@.id>9007199254740992].id eq 9007199254740993', 0],
  ['--check $.big[?@.id>1] len-eq 2', 0],
])('%s exits with %i', async (line, exitCode) => {
  expect((await assert(...line.split(' '))).exitCode).toBe(exitCode);
});

test('a failure names the item, and a long number in full', async () => {
  const { stderr } = await assert(...'--check id lt 5 --check-every $.data[*].id eq 1'.split(' '));
  expect(stderr).toBe(
    'failed id: expected lt 5, got 9007199254740993\n' +
      'failed $.data[*].id: expected every item eq 1, got 2 as item 2 of 2\n',
  );
});

test('--capture prints assignments that bash reads back exactly, or a failing command', async () => {
  const { stdout } = await assert(...'--capture ID=id --capture T=text --capture R=$.data[?@.id==2].role'.split(' '));
  const script = 'eval "$1"; printf "%s|" "$ID" "$T" "$R"';
  expect(execFileSync('bash', ['-c', script, '-', stdout]).toString()).toBe("9007199254740993|it's $(a) \n b|admin|");
  expect((await assert('--capture', 'ID=id', '--capture', 'X=absent')).stdout).toBe('(exit 1)\n');
});

test.each([
  [`api GET / --check 'data[0].password' missing`, '--check: cannot read the field "data[0].password"'],
  [`api GET / --check-every 'data.*.id' exists`, '--check-every: cannot read the field "data.*.id"'],
  [`api GET / --field '$.['`, expect.stringContaining('--field: cannot read the JSONPath "$.["')],
  [`api GET / --check-header Set-Cookie: missing`, `--check-header takes a header's name, not "Set-Cookie:"`],
  [`ws read a --expect-no-kind 'a[0] eq 1'`, '--expect-no-kind: cannot read the field "a[0]"'],
  [`ws read a --expect-no-kind 'n gt many'`, '--expect-no-kind: gt takes a number, not "many"'],
  [`api GET / # bug: response.body[0] missing`, expect.stringContaining('cannot read the field "response.body[0]"')],
])('the linter refuses %s', (line, message) => {
  expect(alarmsOf(read(`featuremap ${line}`, { harness: '' })).map((alarm) => alarm.slice(2))).toEqual([message]);
});
