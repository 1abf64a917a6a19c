import { describe, expect, test } from 'vitest';
import { readFamily } from '../../src/map/read/family.js';
import { UNKNOWN_PART } from '../../src/routes/match.js';
import { formatRoute } from '../../src/routes/route.js';
import { at, meaningOf, PETS, PETS_FILE, PROSE } from './sample.js';

const read = (text: string, file = PETS_FILE) => readFamily(file, text)!;
const edited = (before: string | RegExp, after: string) => read(PETS.replace(before, () => after));
const texts = (items: { text: string }[]) => items.map(({ text }) => text);
const faultsOf = ({ faults }) => faults.map(({ kind, span, message }) => `${kind} ${span.line} ${message}`);

test('reads a family with exact positions', () => {
  expect(read(PETS)).toEqual({
    id: 'F07',
    file: PETS_FILE,
    title: 'Pets',
    style: 'executable',
    harness: 'ctl',
    sources: [
      { text: 'src/pets/', span: at(5, 10, 19) },
      { text: 'src/store.ts', span: at(5, 23, 35) },
    ],
    needs: [
      { text: 'git', span: at(7, 8, 11) },
      { text: 'node', span: at(7, 13, 17) },
    ],
    tags: [],
    launch: { text: '--env PET_LIMIT=2', span: at(9, 10, 27) },
    declaresRoutes: true,
    routes: [
      { method: 'POST', path: '/pets', span: at(11, 10, 20) },
      { method: 'GET', path: '/pets/{id}', span: at(11, 24, 38) },
      { method: 'WS', path: '/pets/feed', span: at(12, 2, 15) },
    ],
    headers: { source: at(5, 1, 36), routes: at(11, 1, 16, 12) },
    mentions: [],
    subFeatures: [
      { id: 'F07.add', span: at(16, 4, 11), description: 'a new pet can be read back.', retired: false },
      { id: 'F07.blank-name', span: at(17, 4, 18), description: 'a blank name is refused.', retired: false },
      { id: 'F07.adopt', span: at(18, 4, 13), description: 'retired; see `F08.adopt`.', retired: true },
    ],
    idsInProse: ['F07.blank-name', 'F07.add'],
    preconditions: [{ code: 'NAME=qa-rex', line: 30, indent: 2 }],
    recipes: [
      {
        title: 'Add',
        ids: [{ text: 'F07.add', span: at(33, 11, 18) }],
        span: at(33, 3, 23),
        endLine: 41,
        intro: { endLine: 33, endColumn: 78, indent: 2 },
        requires: [],
        needs: [],
        tags: [],
        blocks: [
          {
            code: "ID=$(ctl api POST /pets --expect 201 --field id)\ncat <<'TEXT'\n## note\n\n  - **Not a recipe.**\nTEXT",
            line: 35,
            indent: 2,
          },
        ],
      },
      {
        title: 'Blank name',
        ids: [{ text: 'F07.blank-name', span: at(42, 18, 32) }],
        span: at(42, 3, 52),
        endLine: 47,
        intro: { endLine: 44, endColumn: 17, indent: 2 },
        knownBug: { issue: '12' },
        requires: [{ text: 'F07.add', span: at(43, 14, 21) }],
        needs: [{ text: 'network', span: at(44, 10, 17) }],
        tags: [],
        blocks: [
          { code: `ctl api POST /pets --json '{"name": ""}' --expect 422  # bug: status eq 201`, line: 46, indent: 2 },
        ],
      },
    ],
    comments: [],
    faults: [],
  });
});

test.each([
  ['Add (`F07.a`, `F07.b`).', { title: 'Add', ids: ['F07.a', 'F07.b'] }],
  ['Add (F07.a and F07.b)', { title: 'Add', ids: ['F07.a', 'F07.b'] }],
  ['Add (`F07.a`), known bug.', { title: 'Add', ids: ['F07.a'], knownBug: {} }],
  ['Add (`F07.a`), Known\n  Bug #7.', { title: 'Add', ids: ['F07.a'], knownBug: { issue: '7' } }],
  ['Add (`F07.a`), blocked.', { title: 'Add', ids: ['F07.a'], blocked: {} }],
  [
    'Add (`F07.a`), blocked: as `F07.b`, no GPU.',
    { title: 'Add', ids: ['F07.a'], blocked: { reason: 'as `F07.b`, no GPU' } },
  ],
  ['Add (`F07.a`), known bug #7, blocked: no GPU.', { title: 'Add', ids: ['F07.a'], blocked: { reason: 'no GPU' } }],
  ['Blocked by a hook (`F07.a`).', { title: 'Blocked by a hook', ids: ['F07.a'] }],
  ['Open, blocked: closed (`F07.a`).', { title: 'Open, blocked: closed', ids: ['F07.a'] }],
  ['The `**` glob in `v1.2` (`F07.a`).', { title: 'The `**` glob in `v1.2`', ids: ['F07.a'] }],
  ['Clean up.', { title: 'Clean up', ids: [] }],
])('the label %j', (label, expected) => {
  const { title, ids, knownBug, blocked } = edited('Add (`F07.add`).', label).recipes[0];
  expect({ title, ids: texts(ids), knownBug, blocked }).toEqual(expected);
});

test.each([
  ['Requires: `F07.a`, `F07.b`. Unlike `F07.c`, it waits.', { requires: ['F07.a', 'F07.b'] }],
  ['Requires: `F07.a` (not `F07.c`) and\n  `F07.b`\n  Unlike `F07.c`, it waits.', { requires: ['F07.a', 'F07.b'] }],
  ['Needs: llm, tmux. It takes long.', { needs: ['llm', 'tmux'] }],
  ['Needs: llm tmux\n  It takes long.', { needs: ['llm', 'tmux'] }],
  ['Needs: `llm` and `git` for the clone', { needs: ['llm', 'git'] }],
  ['It waits.\n  requires: `F07.a` needs: git', { requires: ['F07.a'], needs: ['git'] }],
  ['It\n  needs: patience.', {}],
  ['Requires: `F07.a`. Its `client` needs: time, e.g. tags: many.', { requires: ['F07.a'] }],
  ['It needs: patience. It requires: `F07.a`.', {}],
  ['Tags: slow, smoke Timeout: 2 min', { tags: ['slow', 'smoke'], timeoutSeconds: 120 }],
  ['Timeout: 30s', { timeoutSeconds: 30 }],
  ['Timeout: 500 ms is the default.', {}],
])('the recipe lines %j', (lines, expected) => {
  const { requires, needs, tags, timeoutSeconds } = edited(/Add one and.*/, lines).recipes[0];
  const actual = { requires: texts(requires), needs: texts(needs), tags, timeoutSeconds };
  expect(actual).toEqual({ requires: [], needs: [], tags: [], ...expected });
});

test.each([
  ['retired', true],
  ['(retired) pets were sorted.', true],
  ['pets are sorted. Retired in 2.0.', true],
  ['**retired**: see above.', true],
  ['retired keys are refused.', false],
  ['its status is `retired`.', false],
])('a row that says %j', (description, retired) => {
  expect(edited('a new pet can be read back.', description).subFeatures[0].retired).toBe(retired);
});

test('`Routes: none` owns nothing, whatever it goes on to name', () => {
  const { declaresRoutes, routes, faults } = edited(/Routes:.*\n.*/, 'Routes: none (F01 has `GET /pets`)');
  expect({ declaresRoutes, routes, faults }).toEqual({ declaresRoutes: true, routes: [], faults: [] });
});

describe('fences', () => {
  const scripts = (text: string) =>
    edited('## Gotchas', `${text}\n\n## Gotchas`)
      .recipes[1].blocks.slice(1)
      .map(({ code }) => code);

  test('only shell runs', () => expect(scripts('  ```json\n  {}\n  ```\n  ```Shell\n  true\n  ```')).toEqual(['true']));
  test('a longer fence holds a shorter', () => expect(scripts('  ````sh\n  ```\n  a\n  ````')).toEqual(['```\na']));
  test('one without indent joins the recipe above', () => expect(scripts('```sh\ntrue\n```')).toEqual(['true']));
  test('one in a comment does not run, nor hide the end of the comment', () => {
    expect(scripts('<!--\n```sh\nfalse -->\n\n  ~~~sh\n  true\n  ~~~\n\n```\n```')).toEqual(['true']);
  });
});

test.each([
  ['# Pets\n', '\n', ['structure 1 the family has no title']],
  [/Source:.*/, '', ['structure 1 the family has no `Source:` line']],
  ['## Gotchas', '## Notes', ['structure 1 the family has no "Gotchas" section']],
  ['`F07.add`).**', '`F07.add`).', ['structure 33 this label is not closed']],
  ['  TEXT\n', 'TEXT\n', ['structure 34 this code fence is not closed']],
  ['`POST /pets`,', '`PSOT /pets`,', ['structure 11 `PSOT /pets` is not a route']],
  ['`POST /pets`,', '`/pets`,', ['structure 11 `/pets` is not a route']],
  ['`WS /pets/feed`', '`WS /pets/feed', ['structure 12 the backticks of the `Routes:` line do not pair up']],
  [/Routes:.*\n.*/, 'Routes: soon\n', ['structure 11 the `Routes:` line names no route']],
  ['`F07.adopt`:', '`F08.adopt`:', ["id 18 F08.adopt does not have its file's prefix, F07"]],
  ['`F07.adopt`:', '`F07.Adopt_It`:', ['id 18 F07.Adopt_It is not a well-formed ID']],
  ['`F07.adopt`:', 'It is', ['id 18 this sub-feature has no ID']],
  ['## Gotchas', '##\u00a0Gotchas', ['structure 49 this is no heading: a no-break space follows `##`']],
  ['(`F07.add`).**', '(`F07.add`)**, blocked.', ['structure 33 the marker after this label has no effect']],
  ['(`F07.add`).**', '(`F07.add`)**, blocked by a hook.', []],
])('the fault of replacing %s with %j', (before, after, expected) => {
  expect(faultsOf(edited(before, after))).toEqual(expected);
});

test('a wrong file name is a fault, and the stem is the id', () => {
  const family = read(PETS, 'feature-map/F7_pets.md');
  expect([family.id, faultsOf(family)]).toEqual([
    'F7_pets',
    ['structure 1 F7_pets.md is not named like a family file'],
  ]);
});

test('a file name in lower case keeps the prefix of its IDs', () => {
  expect(read(PETS, 'feature-map/f07-pets.md')).toMatchObject({ id: 'F07', faults: [] });
});

test('notes beside the families are no family', () => {
  expect(readFamily('feature-map/notes.md', '# Notes\n\n## Gotchas\n\n- None.\n')).toBeUndefined();
});

test('a comment is about its bullet or the next block', () => {
  const { comments, subFeatures } = read(
    PETS.replace('- `F07.blank-name`:', '<!-- next -->\n$&').replace(
      'as `F07.blank-name` expects.',
      '<!-- own --> `<!-- code -->`',
    ),
  );
  expect(subFeatures).toHaveLength(3);
  expect(comments.map(({ text, target }) => [text, target])).toEqual([
    ['next', { line: 18, endLine: 18 }],
    ['own', { line: 34, endLine: 42 }],
  ]);
});

describe('prose', () => {
  const mentions = (text: string) =>
    read(`# Pets\n\n## Sub-features\n\n${text}\n`, 'features/pets.md').mentions.map((route) =>
      formatRoute(route).replaceAll(UNKNOWN_PART, '?'),
    );

  test('has IDs of any form, no recipes and no faults', () => {
    const { id, style, subFeatures, recipes, faults } = meaningOf(read(PROSE, 'features/pets.md'));
    expect({ id, style, ids: subFeatures.map((row) => row.id), recipes, faults }).toEqual({
      id: 'pets',
      style: 'prose',
      ids: ['pet-add', 'pet.read', 'pet-rename', 'pet-remove'],
      recipes: [],
      faults: [],
    });
  });

  test.each([
    [
      '`GET|PATCH /pets/:id`, `GET/PUT /pets/{id}/tag`',
      ['GET /pets/?', 'PATCH /pets/?', 'GET /pets/?/tag', 'PUT /pets/?/tag'],
    ],
    ['Ask GET /pets?limit=2, then (POST /pets).', ['GET /pets', 'POST /pets']],
    ['`$S api GET "/pets/$ID/files/a.txt"` and `GET /cases/[id]`', ['GET /pets/?/files/a.txt', 'GET /cases/?']],
    ['`curl -s http://127.0.0.1:$PORT/pets/<id> | jq .`', ['GET /pets/?']],
    ['`curl -X DELETE "$BASE/pets/1"`', ['DELETE /pets/1']],
    [`\`curl -o $OUT/pets.json -d '{"a": "b; c"}' $BASE/pets\``, ['POST /pets']],
    ['```sh\ncurl -sS \\\n  -F a=b ${BASE}/pets\n```', ['POST /pets']],
    ['`curl https://example.com/pets` and `GET https://example.com/pets`', []],
    ['`GET /pets/*`, `GET /pets/...`, `GET /pets[/:id]`, `GET /pets/{a,b}`', []],
    ['`GET /cats` was removed. `GET /pets` is left.', ['GET /pets']],
    ['Run `curl $BASE/nothing`. Status `404`.', []],
    ['Nothing. <!-- GET /draft -->', []],
  ])('mentions in %j', (text, expected) => expect(mentions(text)).toEqual(expected));
});
