import { describe, expect, test } from 'vitest';
import { runInBash } from './bash.js';
import { alarmsOf, read } from './support.js';

const FAILS = 'ctl api GET /fails --expect 200';

describe('a failed check that bash ignores is reported', () => {
  test.each([
    ['! grep -q ctl recipe.sh\necho on', '1 negation: ! grep'],
    ['! ctl api GET /pets\necho on', '1 negation: ! ctl api'],
    ['! echo a | grep a\necho on', '1 negation: ! grep'],
    ['for f in recipe.sh /dev/null; do\n! grep -q for $f\ndone', '2 negation: ! grep'],
    ['if test -f ctl; then\n! test -f ctl\nfi\necho on', '2 negation: ! test'],
    ['test -f none && test -f ctl\necho on', '1 and-list: test'],
    ['test 1 = 2 && test 1 = 1\necho on', '1 and-list: test'],
    ['[ -f none ] && [[ -f ctl ]]\necho on', '1 and-list: ['],
    ['[[ -f none ]] && grep -q a ctl\necho on', '1 and-list: [['],
    ['test -f none && ctl api GET /pets --check n eq 7\necho on', '1 guard: test'],
    [`${FAILS} && echo fine\necho on`, '1 and-list: ctl api'],
    ['ctl api GET /fails && ctl api GET /pets\necho on', '1 and-list: ctl api'],
    ['f() { test -f none && test -f ctl; echo on; }\nf', '1 and-list: test'],
    ['{ test -f none && test -f ctl; }\necho on', '1 and-list: test'],
    ['export X=$(ctl api GET /fails)', '1 declaration: ctl api'],
    [`f() { local X=$(${FAILS}); }\nf`, '1 declaration: ctl api'],
    [`readonly X="$(${FAILS} --field id)"`, '1 declaration: ctl api'],
    [`echo "$(${FAILS})"`, '1 argument: ctl api'],
    [`ctl api GET "/pets/$(${FAILS} --field id)"`, '1 argument: ctl api'],
    [`for x in $(${FAILS}); do :; done`, '1 argument: ctl api'],
    [`cat <(${FAILS})`, '1 argument: ctl api'],
    ['X=$(false; echo y)', '1 substitution: false'],
    [`f() { ${FAILS}; echo y; }\nX=$(f)`, '1 substitution: ctl api'],
    ['X=$(ctl api GET /fails; echo y)', '1 substitution: ctl api'],
    [`${FAILS} &\nwait`, '1 background: ctl api'],
    ['ctl api GET /fails &\nwait', '1 background: ctl api'],
    [`for i in 1 2; do ${FAILS} & done\nwait`, '1 background: ctl api'],
  ])('%j', (code, alarm) => {
    expect(alarmsOf(read(code))).toEqual([alarm]);
    expect(runInBash(code).status).toBe(0);
  });
});

describe('a failed check that bash notices is not', () => {
  test.each([
    'echo on\n! grep -q ctl recipe.sh',
    'echo on\ntest -f none && test -f ctl',
    'if test -f ctl; then test -f none && test -f ctl; fi',
    'test -f ctl && test -f none || exit 1\necho on',
    'f() { test -f none && test -f ctl; }\nf\necho on',
    'f() { ! test -f ctl; }\nf\necho on',
    '(test -f none && test -f ctl)\necho on',
    '[[ -f none && -f ctl ]]\necho on',
    `X=$(${FAILS})\nexport X`,
    `X=$(${FAILS} | cat)\necho on`,
    `X=$(set -e; ${FAILS}; echo y)`,
    `X=$(${FAILS} && echo y)\necho on`,
    `shopt -s inherit_errexit\nX=$(${FAILS}; echo y)`,
    `${FAILS} &\nwait $!\necho on`,
    `${FAILS} & A=$!\nwait "$A"\nwait`,
    'for f in recipe.sh; do ! grep -q for $f; done',
  ])('%j', (code) => {
    expect(alarmsOf(read(code))).toEqual([]);
    expect(runInBash(code).status).toBe(1);
  });
});
