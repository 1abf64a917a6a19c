import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parsePredicate } from '../../src/grammar/predicate.js';
import { MAX_SCRIPT_LENGTH } from '../../src/recipes/read.js';
import { alarmsOf, callsOf, read } from './support.js';

function seeded(seed: number) {
  const below = (limit: number): number =>
    (((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit) | 0;
  return { below, pick: <T>(items: readonly T[]): T => items[below(items.length)]! };
}

const SCRIPTS = readFileSync(new URL('valid.txt', import.meta.url), 'utf8')
  .split(/^(?:===|---).*\n/m)
  .filter(Boolean);
const PIECES = [
  ...'"\'`$(){}[]<>|&;!#\\\n=*?~@%/: \0\u{f8ff}',
  ...['$(', '${', '$((', '<<', '<<<', '[[', ']]', '((', ';;', '&&', '||', ' # bug', ' # bug: a eq', '😀', '__proto__'],
  ...'if then else fi for in do done case esac while function coproc select time trap eval set shift read local declare unset wait curl featuremap xargs bash -c --json --check --run -- -X'
    .split(' ')
    .map((word) => ` ${word} `),
];

test('damaged scripts are read without a crash, and every place lies in the script', () => {
  const { below, pick } = seeded(1);
  for (let round = 0; round < 1000; round++) {
    let code = pick(SCRIPTS);
    for (let edits = 1 + below(6); edits > 0; edits--) {
      const at = below(code.length);
      const inserted = below(4) ? pick(PIECES) : pick(SCRIPTS).slice(below(80), below(160));
      code = code.slice(0, at) + inserted + code.slice(at + below(3) * below(6));
    }
    let json = '';
    expect(() => (json = JSON.stringify(read(code))), code).not.toThrow();
    const lines = [...json.matchAll(/"(?:line|endLine)":([^,}]*)/g)].map(([, line]) => Number(line));
    expect(
      lines.filter((line) => !(line >= 1 && line <= code.split('\n').length)),
      code,
    ).toEqual([]);
    expect(json, code).not.toMatch(/olumn":(?:null|-|0)/);
  }
});

test('any text is a predicate or a malformed one', () => {
  const { below, pick } = seeded(2);
  const words = [
    'exit',
    '1',
    'status',
    'eq',
    'matches',
    'exists',
    'len-eq',
    '&&',
    '"',
    "'",
    '\\',
    '(',
    '[',
    'constructor',
    ' ',
    ' ',
    ' ',
  ];
  const kinds = new Set<string>();
  for (let round = 0; round < 5000; round++) {
    kinds.add(parsePredicate(Array.from({ length: below(8) }, () => pick(words)).join(pick(['', ' ']))).kind);
  }
  expect([...kinds].sort()).toEqual(['checks', 'exit', 'malformed']);
});

const nested = (open: string, inner: string, close: string, depth: number): string =>
  open.repeat(depth) + inner + close.repeat(depth);

test.each([
  ['endless recursion', 'f() { f; f; f; }; f'],
  ['recursion through deep blocks', `f() ${nested('{ ', 'f', '; }', 200)}; f`],
  ['recursion through deep substitutions', `f() { ${nested('echo "$(', 'f', ')"', 120)}; }; f`],
  ['an eval of itself', `X='eval "$X"; eval "$X"'; eval "$X"`],
  ['a trap that sets itself', `T='trap "$T" EXIT; trap "$T" EXIT'; trap "$T" EXIT`],
  ['nested loops', nested('for i in 1 2 3 4 5 6 7 8 9; do ', 'X=$i', '; done', 40)],
  ['a value that doubles', `X=ab\n${'X=$X$X\n'.repeat(200)}`],
  ['an array that doubles', `A=(a)\n${'A=("${A[@]}" "${A[@]}")\n'.repeat(200)}`],
  ['arguments that double', `set -- a\n${'set -- "$@" "$@"\n'.repeat(200)}`],
  ['braces', `echo ${'{a,b,c,d}'.repeat(40)} {1..999999999}`],
  ['a slow pattern', `X=${'a'.repeat(5000)}; echo \${X##${'*a'.repeat(30)}b}`],
  ['many flags', `featuremap api GET /a ${'--quiet -q a=b '.repeat(3000)}`],
  ['many words', `curl ${'-s '.repeat(50_000)}`],
  ['a long list', `${'test a && '.repeat(5000)}true`],
  ['many branches', 'if a; then X=1; else Y=$X; fi\n'.repeat(3000)],
  ['many unset variables', Array.from({ length: 3000 }, (_, n) => `SET_${n}=$UNSET_${n}`).join('\n')],
  ['a body of open quotes', `ctl api PUT /a --json '${'"\\'.repeat(100_000)}'"$X"`],
])('%s: reading ends, and goes on to the next command', (_, code) => {
  expect(callsOf(read(`${code}\nctl api GET /last`))).toContain('GET /last');
});

test('a script that is too long or too deep is refused', () => {
  expect(alarmsOf(read('#'.repeat(MAX_SCRIPT_LENGTH)))).toEqual(['1 the script is longer than 500000 characters']);
  for (const [open, close] of [
    ['( ', ' )'],
    ['echo $(', ')'],
    ['if a; then ', '; fi'],
    ['echo "${a:-', '}"'],
  ] as const) {
    expect(read(nested(open, 'a', close, 5000)).syntaxErrors?.[0]?.message).toMatch(/nesting depth exceeded/);
  }
});
