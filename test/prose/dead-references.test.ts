import { describe, expect, test } from 'vitest';
import { checkFiles, checkRepository } from '../support/lint.js';
import { repository } from '../support/repository.js';
import { family, MAP, NOTES } from './support.js';

const FILES = {
  '.gitignore': '*.local\n/reports/\n',
  Makefile: 'seed-notes lint:\n\tnode scripts/seed.js\ncheck-%:\n\ttrue\n',
  'package.json': '{ "scripts": { "test:e2e": "playwright test" }, "devDependencies": { "vitest": "4" } }',
  'docs/guide.md': '# Guide\n\n## Adding a `note`\n',
  'scripts/seed.js': 'one;\ntwo;\n',
  'src/app/(shop)/[id]/page.tsx': '',
  'src/NoteList.tsx': '<ul data-testid="note-list"><li data-testid={`row-${id}`} /><Save testId="save" /></ul>;\n',
  'e2e/notes.spec.ts': "page.getByTestId('old-list');\n",
  '.cursor/skills/verify-x/scripts/up.sh': '',
};

const dead = ({ findings }) =>
  findings.filter(({ rule }) => rule === 'map/dead-reference').map(({ message, help }) => `${message}; ${help}`);
const deadIn = async (text: string) => dead(await checkFiles({ ...FILES, [NOTES]: family(text) }));
const CORRECT = 'correct the text, or delete it';

test.each([
  ['See `src/NotesList.tsx`.', 'cites src/NotesList.tsx, which does not exist; did you mean src/NoteList.tsx?'],
  ['See lib/NoteList.tsx, too.', 'cites lib/NoteList.tsx, which does not exist; did you mean src/NoteList.tsx?'],
  ['It adds a note, in `src/add.ts`.', `cites src/add.ts, which does not exist; ${CORRECT}`],
  ['They are in `src/notes/`.', `cites src/notes/, which does not exist; ${CORRECT}`],
  [
    'See `src/app/(shop)/cart/page.tsx`.',
    'cites src/app/(shop)/cart/page.tsx, which does not exist; did you mean src/app/(shop)/[id]/page.tsx?',
  ],
  ['See `seed.js:2-9`.', 'cites line 9 of seed.js, which ends before it; the file has 2 lines'],
  ['To create one, run `./bin/add.sh x`.', `runs ./bin/add.sh, which does not exist; ${CORRECT}`],
  [
    '```sh\nA=1 npx tsx scripts/seed.ts\n```',
    'runs scripts/seed.ts, which does not exist; did you mean scripts/seed.js?',
  ],
  ['Run `pnpm --filter web test:e2`.', 'runs the script test:e2, which no package.json has; did you mean test:e2e?'],
  [
    'Run `make -j 2 seed-note`.',
    'runs the target seed-note, which no Makefile or justfile has; did you mean seed-notes?',
  ],
  ['See [tags](./tags.md).', `links to ./tags.md, which does not exist; ${CORRECT}`],
  [
    'See [it](/docs/guide.md#add-a-note).',
    'links to /docs/guide.md#add-a-note, which is no heading there; did you mean #adding-a-note?',
  ],
  ['See [it](#gotcha).', 'links to #gotcha, which is no heading there; did you mean #gotchas?'],
  [
    'Click `[data-testid="notes-list"]`.',
    'cites the test id notes-list, which the source does not have; did you mean note-list?',
  ],
  ['Find the test id `old-list`.', `cites the test id old-list, which the source does not have; ${CORRECT}`],
])('%j is dead', async (text, finding) => expect(await deadIn(text)).toEqual([`notes ${finding}`]));

test.each([
  'From the skill, `scripts/up.sh`; by its end, `[id]/page.tsx`; as a module, `src/NoteList`; at `seed.js:2`.',
  'Built or ignored: `dist/cli.js`, `src/config.local`, `reports/run.js`.',
  'Placeholders: `src/<name>.tsx`, `src/*.tsx`, `path/to/file.ts`, `src/$NAME.ts`, `docs/[slug].md`.',
  'Run `echo x > src/tmp.ts && mkdir docs/new`, and open `src/tmp.ts` and `docs/new/a.md`.',
  'Save the list as `docs/list.json`. Then read `docs/list.json`.',
  'No paths: `EUR/USD`, `next-auth/jwt`, `text/html`, `page.goto`, `NOTES.md`, `~/.config/x.ts`, `example.com/a.js`.',
  "A user's project has `src/main.rs`.",
  '`src/Old.tsx` was removed.',
  '```sh\ncd "$WORK" && npm run build && node main.js\ncat <<EOF\nnpm run inner\nEOF\n```',
  'Run `npm run test:e2e`, `yarn run vitest`, `pnpm install`, `make lint check-all` and `npm run <name>`.',
  'See [it](../../../../docs/guide.md#adding-a-note), [up](#sub-features) and [out](https://example.com/a.md).',
  "`getByTestId('note-list')`, `getByTestId('row-7')`, `getByTestId('save')` and `[data-testid^=\"row-\"]`.",
])('nothing is dead in %j', async (text) => expect(await deadIn(text)).toEqual([]));

test("beside a script, only what it runs and what lies in the repository's folders is dead", async () => {
  const remarks = 'The agent runs `python hello.py` in `pkg/main.js`, by `src/agent.js` and `src/kept.js`.';
  const recipe = `- **Add (\`F01.add\`).** ${remarks}\n  \`\`\`sh\n  touch "$W"/src/kept.js\n  node tools/add.js src/in.js\n  \`\`\``;
  expect(dead(await checkFiles({ ...FILES, [NOTES]: family(recipe, { ids: '- `F01.add`: adds.' }) }))).toEqual([
    `notes cites src/agent.js, which does not exist; ${CORRECT}`,
    `notes runs tools/add.js, which does not exist; ${CORRECT}`,
  ]);
});

describe('with history', () => {
  const TEXT = 'In `NoteList.tsx`, `note-list` shows. `yarn seed` fills it, and `scripts/seed.js` writes `NOTES.md`.';

  test('a guess that named something when the map was written is followed to its successor', async () => {
    const manifest = (name: string) => JSON.stringify({ scripts: { [name]: 'node seed' } });
    const repo = repository({ ...FILES, 'package.json': manifest('seed'), [NOTES]: family(TEXT) });
    expect(dead(await checkRepository(repo))).toEqual([]);

    repo.commit({
      'package.json': manifest('fill'),
      'scripts/seed.js': null,
      'tools/fill.js': FILES['scripts/seed.js'],
    });
    repo.write({ 'src/NoteList.tsx': FILES['src/NoteList.tsx'].replace('note-list', 'entries') });
    expect(dead(await checkRepository(repo))).toEqual([
      'notes cites the test id note-list, which the source does not have; did you mean entries?',
      'notes runs the script seed, which no package.json has; did you mean fill?',
      'notes cites scripts/seed.js, which does not exist; did you mean tools/fill.js?',
    ]);

    repo.commit({ [`${MAP}/tags.md`]: family('- Look.'), 'src/NoteList.tsx': null });
    expect(dead(await checkRepository(repo))[0]).toBe(`notes cites NoteList.tsx, which does not exist; ${CORRECT}`);
  });
});
