import { describe, expect, test } from 'vitest';
import { listIds } from '../../src/map/ids.js';
import { readFamily } from '../../src/map/read/family.js';
import { checkFiles } from '../support/lint.js';
import { express, family, MAP, NOTES, said } from './support.js';

const SERVER = express("app.get('/api/notes', list);", "app.post('/api/notes', add);", "app.get('/api/tags', tags);");

test.each([
  ['- SITE-1: text\n- **API-12** text', ['SITE-1', 'API-12']],
  ['- see-also: text\n- copy — text\n- Review rows: text\n- Note: text', ['see-also', 'copy']],
  ['| ID | What |\n|---|---|\n| `note-add` | text |\n| N-2 | text |', ['note-add', 'N-2']],
])('the IDs of %j', (ids, expected) => {
  const { subFeatures } = readFamily(NOTES, family('- Look.', { ids }))!;
  expect(subFeatures.map(({ id, description }) => [id, description])).toEqual(expected.map((id) => [id, 'text']));
});

test.each(['Drive it', 'How to drive it', 'Drive with curl'])('"%s" and no sub-features are no fault', async (name) => {
  const text = `# Notes\n\n## How to get there\n\nThe menu.\n\n## ${name}\n\nLook.\n`;
  expect(said(await checkFiles({ [NOTES]: text }))).toEqual([]);
});

test('a numbered family with inline commands has a plain title, and nothing runnable', () => {
  const text = family('- **Add (`F14.add`).** Run `ctl add`.', { ids: '- `F14.add`: adds.' });
  const read = readFamily(`${MAP}/F14-secrets.md`, text.replace('# Notes', '# F14 — Secrets'))!;
  expect([read.title, listIds([read]).map(({ status }) => status)]).toEqual(['Secrets', ['prose']]);
});

describe('header lines in a file of any name', () => {
  const head = 'Source: `server/`, `gone/`\n\nRoutes: `GET /api/notes`, `DELETE /api/drafts/all`';
  const faults = [
    'warn 3 the source gone/ of notes matches no file',
    'warn 5 notes owns DELETE /api/drafts/all, which the server does not serve',
  ];

  test('are checked one family at a time', async () => {
    const result = await checkFiles({
      ...SERVER,
      [NOTES]: family('- Look.', { head }),
      [`${MAP}/tags.md`]: family('- Look.'),
    });
    expect([said(result), result.notes[0]]).toEqual([
      faults,
      '`Routes:` is still to be added to 1 of 2 families, so routes with no owner are not reported',
    ]);
  });

  test('show the routes with no owner once every family has them', async () => {
    expect(said(await checkFiles({ ...SERVER, [NOTES]: family('- Look.', { head }) }))).toEqual([
      ...faults,
      'warn 4 no family owns POST /api/notes',
      'warn 5 no family owns GET /api/tags',
    ]);
  });

  test('make recipes of the fences whose labels name its IDs, while its neighbours stay prose', async () => {
    const recipe = '- **Add (`note-add`).**\n  ```sh\n  featuremap api GET /api/notes\n  ```';
    const result = await checkFiles({
      ...SERVER,
      [NOTES]: family(recipe, { head: 'Source: `server/`\n\nRoutes: `GET /api/notes`' }),
      [`${MAP}/tags.md`]: family('- Read `GET /api/tags`.'),
    });
    expect([said(result), result.totals.recipes]).toEqual([['error 4 no family owns POST /api/notes'], 1]);
  });
});

describe('mentioned routes', () => {
  const unserved = async (text: string, ...more: string[]) =>
    said(await checkFiles({ ...express("app.get('/api/notes', list);", ...more), [NOTES]: family(text) }));
  const GONE = ['warn 15 notes mentions GET /api/gone, which the server does not serve'];

  test.each(["app.get('*', shell);", "app.use(express.static('public'));"])('are stale beside %s', async (fallback) => {
    expect(await unserved('- `GET /api/gone`, `GET /settings`, `GET /logo.svg` and `GET /`.', fallback)).toEqual(GONE);
  });

  test.each([
    'Read `GET /api/gone` and check that the removed note is missing.',
    'With the mock user, `GET /api/gone` no longer lists the note.',
    '`GET /api/gone` answers 200, or 404 for a stranger.',
  ])('are stale in "%s"', async (text) => expect(await unserved(text)).toEqual(GONE));

  test.each([
    '`GET /api/gone` and `POST /api/gone` were removed.',
    'The retired route `GET /api/gone` stays shut.',
    'There is no `GET /api/gone`.',
    '`GET /api/gone` answers 404.',
    'The stub receives `GET /api/gone`.',
    'It calls `GET /api/gone` on the upstream server.',
  ])('are left alone in "%s"', async (text) => expect(await unserved(text)).toEqual([]));
});
