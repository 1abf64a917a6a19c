import { describe, expect, test } from 'vitest';
import { findAffected } from '../../src/impact/affected.js';
import { findOwners } from '../../src/impact/owners.js';
import { formatReason } from '../../src/impact/reasons.js';
import { proposeHeaders } from '../../src/init/propose-headers.js';
import { requireMapBase } from '../../src/map/base.js';
import { addVerdict } from '../../src/replay/outside.js';
import { loadStandings } from '../../src/replay/standing.js';
import { renderComment } from '../../src/review/comment.js';
import { reviewChange } from '../../src/review/review.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { checkFiles } from '../support/lint.js';
import { memoryWorkspace, repository } from '../support/repository.js';
import { express, family, manifest, MAP, NEXT, NOTES, said } from './support.js';

const TAGS = `${MAP}/tags.md`;
const SITE = {
  ...NEXT,
  'cmd/sync.go': 'package main\n',
  'ui/Dialog.swift': 'Button("New tag")\n',
  'lib/export.rs': '',
  [NOTES]: family("- `page.goto('/notes')`. `export.rs` writes them out."),
  [TAGS]: family('- Open `/tags`, and press **New tag**.', { ids: '- `tag-add` adds one.' }),
};

async function affectedBy(files, changes) {
  const after = Object.fromEntries(Object.entries({ ...files, ...changes }).filter(([, text]) => text !== null));
  const { families, unplaced } = await findAffected(await memoryWorkspace(after), {
    workspace: await memoryWorkspace(files),
  });
  return [...families.map(({ id, reasons }) => formatReason(reasons[0], id)), ...unplaced.map((path) => `? ${path}`)];
}

describe('with no server and no header lines', () => {
  test.each([
    [{ 'src/NoteList.tsx': null }, ['src/NoteList.tsx -> app/notes/page.tsx -> PAGE /notes -> notes']],
    [{ 'app/tags/page.tsx': null }, ['app/tags/page.tsx -> PAGE /tags -> tags']],
    [
      { 'app/layout.tsx': 'export default () => null;' },
      ['app/layout.tsx -> PAGE /notes -> notes', 'app/layout.tsx -> PAGE /tags -> tags'],
    ],
    [{ 'lib/export.rs': 'fn x() {}' }, ['lib/export.rs -> cited as export.rs -> notes']],
    [{ 'ui/Dialog.swift': 'Button("Add")' }, ['ui/Dialog.swift -> caption "New tag" -> tags']],
    [{ 'cmd/sync.go': 'package sync\n' }, ['? cmd/sync.go']],
    [{ 'README.md': 'Notes.', 'app/tags/page.tsx': `// Tags.\n${NEXT['app/tags/page.tsx']}` }, []],
  ])('%j', async (changes, expected) => expect(await affectedBy(SITE, changes)).toEqual(expected));

  test("follows Vue's automatic imports and Svelte's aliases, and stops at a router's other pages", async () => {
    const files = {
      ...manifest('nuxt', 'a/'),
      'a/pages/notes.vue': '<template><note-card /></template>',
      'a/components/note/Card.vue': '',
      ...manifest('@sveltejs/kit', 'b/'),
      'b/src/routes/tags/+page.svelte': "<script>import Tag from '$lib/Tag.svelte';</script>",
      'b/src/lib/Tag.svelte': '',
      ...manifest('react-router', 'c/'),
      'c/App.jsx':
        'import A from "./A"; import B from "./B"; <Routes><Route path="a" element={<A />} /><Route path="b" element={<B />} /></Routes>;',
      'c/A.jsx': 'export default 1;',
      'c/B.jsx': 'export default 2;',
      [NOTES]: family('- Open `/notes` and `/a`.'),
      [TAGS]: family('- Open `/tags` and `/b`.'),
    };
    const { files: owned } = await findOwners(await memoryWorkspace(files), [
      'a/components/note/Card.vue',
      'b/src/lib/Tag.svelte',
      'c/B.jsx',
      'c/App.jsx',
    ]);
    expect(owned.map(({ families }) => families)).toEqual([['notes'], ['tags'], ['tags'], ['notes', 'tags']]);
  });

  test('the comment gives no tick where it cannot tell', async () => {
    const repo = repository(SITE);
    repo.write({ 'cmd/sync.go': null });
    const workspace = await openWorkspace({ cwd: repo.root });
    const comment = renderComment(await reviewChange(workspace, await requireMapBase(workspace, 'HEAD')));
    expect(/^### .*/m.exec(comment)?.[0]).toMatch(
      /^### ⚠️ featuremap: .*cannot tell which families `cmd\/sync.go` affects/,
    );
  });
});

describe('with a server', () => {
  test('a changed route that no family mentions is named', async () => {
    const server = (status: number) =>
      express("app.get('/api/notes', (q, r) => r.json([]));", `app.post('/api/notes', (q, r) => r.status(${status}));`);
    const map = { [NOTES]: family('- Read `GET /api/notes`.') };
    const [before, after] = [
      await memoryWorkspace({ ...server(200), ...map }),
      await memoryWorkspace({ ...server(201), ...map }),
    ];
    expect(await findAffected(after, { workspace: before })).toMatchObject({
      families: [],
      uncovered: ['POST /api/notes'],
      unplaced: ['server/app.js'],
      certain: false,
    });
  });

  test('the template of a page that it renders selects the family that opens it', async () => {
    const view = (name: string) => `@app.get('/${name}')\ndef ${name}(): return render_template('${name}.html')\n`;
    const files = {
      'app.py': `from flask import Flask, render_template\napp = Flask(__name__)\n${view('notes')}${view('tags')}`,
      'templates/notes.html': '',
      'templates/tags.html': '',
      [NOTES]: SITE[NOTES],
      [TAGS]: SITE[TAGS],
    };
    expect(await affectedBy(files, { 'templates/tags.html': '<p>' })).toEqual([
      expect.stringMatching(/^templates\/tags.html .* GET \/tags -> tags$/),
    ]);
  });
});

test('proposed header lines give each route one owner, keep line ends, and pass the check', async () => {
  const files = {
    ...SITE,
    [TAGS]: family("- Open `/tags`, and find `getByTestId('note-list')` in `/notes`.").replaceAll('\n', '\r\n'),
  };
  const proposals = await proposeHeaders(await memoryWorkspace(files));
  expect(proposals.map(({ after }) => after.slice(after.indexOf('Source:'), after.indexOf('## ')))).toEqual([
    'Source: `app/notes/page.tsx`, `lib/export.rs`\n\nRoutes: `PAGE /notes`\n\n',
    'Source: `app/notes/page.tsx`, `app/tags/page.tsx`, `src/NoteList.tsx`\r\n\r\nRoutes: `PAGE /tags`\r\n\r\n',
  ]);
  const written = { ...files, ...Object.fromEntries(proposals.map(({ file, after }) => [file, after])) };
  expect([said(await checkFiles(written)), await proposeHeaders(await memoryWorkspace(written))]).toEqual([[], []]);
});

describe('a verdict from outside', () => {
  test('stands until a change affects its family', async () => {
    const repo = repository(SITE);
    const open = () => openWorkspace({ cwd: repo.root });
    const standings = async () =>
      (await loadStandings(await open())).subjects.map(({ standing, outdatedBy, doubt }) => [
        standing,
        outdatedBy ?? doubt,
      ]);
    repo.write({ 'lib/export.rs': 'fn tried() {}' });
    await addVerdict(await open(), { names: ['note-add', 'tags'], status: 'pass' });
    repo.commit({ 'README.md': 'Notes.' });
    expect(await standings()).toEqual([
      ['pass', undefined],
      ['pass', undefined],
    ]);
    repo.commit({ 'lib/export.rs': '', 'cmd/sync.go': null });
    expect(await standings()).toEqual([
      ['outdated', ['lib/export.rs']],
      ['pass', 'nothing ties cmd/sync.go to a family'],
    ]);
    await expect(addVerdict(await open(), { names: ['note-ad'], status: 'pass' })).rejects.toMatchObject({
      help: 'did you mean note-add?',
    });
  });

  test('is in the report, with its note and evidence as text', () => {
    const repo = repository({ ...SITE, 'seen.txt': '<b>Two notes</b>', 'seen.png': 'PNG' });
    const added = repo.featuremap(
      'results',
      'add',
      'note-add',
      '--status',
      'fail',
      '--note',
      '<i>Blank</i>',
      '--evidence',
      'seen.txt',
      '--file',
      'seen.png',
    );
    expect([added.status, added.stdout]).toEqual([0, 'fail    note-add adds one. (not replayed by featuremap)\n']);
    repo.featuremap('report');
    const parts = [
      'not replayed by featuremap',
      '&#60;i&#62;Blank',
      '&#60;b&#62;Two notes',
      'src="data:image/png;base64,UE5H"',
    ];
    expect(parts.filter((part) => !repo.read('.featuremap/report.html').includes(part))).toEqual([]);
  });
});
