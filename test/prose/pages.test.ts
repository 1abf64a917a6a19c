import { describe, expect, test } from 'vitest';
import { compareVersions } from '../../src/project/compare.js';
import { loadCoverage } from '../../src/project/coverage.js';
import { formatRoute } from '../../src/routes/route.js';
import { loadPages } from '../../src/source/load-pages.js';
import { loadRoutes, loadRoutesAndPages } from '../../src/source/load-routes.js';
import { checkFiles, checkRepository } from '../support/lint.js';
import { memoryWorkspace, repository } from '../support/repository.js';
import { express, family, manifest, NEXT, NOTES, said } from './support.js';

// `.ci/pages` compares generated apps with the frameworks' own tables. These are the forms that it cannot ask about.

const pagesOf = async (files) => {
  const { pages, unresolved } = await loadPages(await memoryWorkspace(files));
  const rows = pages.map(
    ({ path, own, frames, endpoint }) => `${path}${endpoint ? ' (data)' : ''} ${own} in ${frames}`,
  );
  return [...rows, ...unresolved.map(({ file, line, message }) => `${file}:${line} ${message}`)];
};
const SCREEN = 'export default function Screen() { return null; }';

describe('the table', () => {
  test('of React Router follows lazy components, and a tree below a splat', async () => {
    const files = {
      ...manifest('react-router-dom'),
      'App.jsx': `import { Shell } from './Shell'; import Admin from './Admin'; const Home = lazy(() => import('./Home'));
export const App = () => <BrowserRouter basename="/ui"><Routes><Route element={<Shell />}>
  <Route index element={<Home />} />{on && <Route path="admin/*" element={<Admin />} />}
  <Route path={plugin.path} /></Route></Routes></BrowserRouter>;`,
      'Admin.jsx': `import Users from './Users'; export default () => <Routes><Route path="users/:id" Component={Users} /></Routes>;`,
      'Shell.jsx': 'export const Shell = () => <Switch checked />;',
      'Home.jsx': SCREEN,
      'Users.jsx': SCREEN,
    };
    expect(await pagesOf(files)).toEqual([
      '/ui Home.jsx in App.jsx,Shell.jsx',
      '/ui/admin/users/{id} Users.jsx in App.jsx,Shell.jsx,Admin.jsx',
      'App.jsx:4 these pages are not listed as constants',
    ]);
  });

  test('of Remix tells pages from resource routes', async () => {
    const files = { 'app/root.tsx': '', 'app/routes/notes.tsx': SCREEN, 'app/routes/notes.$id/route.tsx': SCREEN };
    expect(await pagesOf({ ...manifest('@remix-run/react'), ...files, 'app/routes/feed[.]xml.ts': '' })).toEqual([
      '/feed.xml (data) app/routes/feed[.]xml.ts in app/root.tsx',
      '/notes app/routes/notes.tsx in app/root.tsx',
      '/notes/{id} app/routes/notes.$id/route.tsx in app/root.tsx,app/routes/notes.tsx',
    ]);
  });

  test("of TanStack Router's trees in code", async () => {
    const router = `import Note from './Note'; const root = createRootRoute();
const shell = createRoute({ getParentRoute: () => root, id: 'shell' });
const note = createRoute({ getParentRoute: () => shell, path: 'notes/$id', component: Note });`;
    expect(await pagesOf({ ...manifest('@tanstack/react-router'), 'router.ts': router, 'Note.tsx': SCREEN })).toEqual([
      '/notes/{id} Note.tsx in router.ts',
    ]);
  });

  test('of Nuxt and SvelteKit has their layouts and endpoints, and leaves a docs site out', async () => {
    const files = {
      ...manifest('nuxt', 'shop/'),
      'shop/app/pages/cart.vue': "<script setup>definePageMeta({ layout: 'bare' })</script>",
      'shop/app/layouts/bare.vue': '',
      'shop/server/api/cart.post.ts': '',
      ...manifest('@sveltejs/kit', 'admin/'),
      'admin/src/routes/+layout.svelte': '',
      'admin/src/routes/users/+page.svelte': '',
      ...manifest('next', 'docs/'),
      'docs/app/page.tsx': '',
    };
    expect(await pagesOf(files)).toEqual([
      '/api/cart (data) shop/server/api/cart.post.ts in ',
      '/cart shop/app/pages/cart.vue in shop/app/layouts/bare.vue',
      '/users admin/src/routes/users/+page.svelte in admin/src/routes/+layout.svelte',
    ]);
  });

  test('leaves out the pages folder of a Vite app that still lists Next.js', async () => {
    expect(await pagesOf({ ...manifest('next'), 'vite.config.ts': '', 'src/pages/notes.tsx': SCREEN })).toEqual([]);
  });

  test('ends at constants that are defined by each other', async () => {
    const router = 'const a = [...b], b = [...a], p = p + "x"; createBrowserRouter([{ path: p }]); useRoutes(a);';
    expect(new Set(await pagesOf({ ...manifest('react-router'), 'r.js': router }))).toEqual(
      new Set(['r.js:1 these pages are not listed as constants']),
    );
  });
});

describe('beside a server', () => {
  const BOTH = { ...NEXT, ...express("app.get('/api/notes', list);") };
  const routesOf = async (files, load = loadRoutes) =>
    (await load(await memoryWorkspace(files))).routes.map(formatRoute);
  const ALL = ['GET /api/notes', 'PAGE /notes', 'PAGE /tags'];

  test('pages join the routes on request, or once a family claims one', async () => {
    const claiming = { [NOTES]: family('- Look.', { head: 'Routes: `PAGE /notes`, `GET /api/notes`' }) };
    expect(await routesOf(BOTH)).toEqual(['GET /api/notes']);
    expect(await routesOf(BOTH, loadRoutesAndPages)).toEqual(ALL);
    expect(await routesOf({ ...BOTH, 'featuremap.yaml': 'pages: true\n' })).toEqual(ALL);
    expect(said(await checkFiles({ ...BOTH, ...claiming }))).toEqual(['warn 1 no family owns PAGE /tags']);
  });

  test('a mentioned page counts in coverage and in diffs', async () => {
    const files = { ...BOTH, [NOTES]: family("- `page.goto('/notes?q=1')`, and `curl $BASE/notes`.") };
    const before = await memoryWorkspace(files);
    const { routes } = await loadCoverage(before);
    expect(routes.map(({ route, drive }) => `${formatRoute(route)} ${drive}`)).toEqual([
      'GET /api/notes none',
      'PAGE /notes mentioned',
    ]);
    expect(said(await checkFiles(files))).toEqual([]);
    const after = await memoryWorkspace(
      Object.fromEntries(Object.entries(files).filter(([path]) => !path.endsWith('page.tsx'))),
    );
    expect((await compareVersions(before, after)).removed.map(({ route }) => route)).toEqual(['PAGE /notes']);
  });

  test('a page that the server renders is claimed and mentioned alike', async () => {
    const files = {
      'app.py': "from flask import Flask\napp = Flask(__name__)\n@app.get('/notes')\ndef notes(): pass\n",
      'templates/notes.html': '',
      [NOTES]: family('- Open `/notes`, then http://localhost:5000/drafts.', { head: 'Routes: `PAGE /notes`' }),
    };
    expect(said(await checkFiles(files))).toEqual(['warn 15 notes mentions /drafts, which is no page or route']);
  });
});

describe('a mention with no server', () => {
  test.each([
    "`page.goto('/gone')`",
    '`ab open "$BASE/gone"`',
    'At http://127.0.0.1:3000/gone?x=1.',
    'Open `/#/gone`.',
  ])('is stale in %s', async (text) =>
    expect(said(await checkFiles({ ...NEXT, [NOTES]: family(text) }))).toEqual([
      'warn 15 notes mentions /gone, which is no page or route',
    ]),
  );

  test('is left alone where it may be no page of ours', async () => {
    const text = `Type \`/help\` in \`/work\`. Open \`/logo.svg\`, \`/old\` and \`/api/proxied\`. Open \`/nope\` to see the 404.
Open http://localhost:3000/notes, and read the mail at http://localhost:8025/inbox.`;
    const config = {
      'next.config.js': "export default { redirects: () => [{ source: '/old', destination: '/notes' }] };",
    };
    expect(said(await checkFiles({ ...NEXT, ...config, [NOTES]: family(text) }))).toEqual([]);
  });

  test('is stale once the route is gone from one of several servers', async () => {
    const server = (path: string) => express(`app.get('${path}', list);`)['server/app.js'];
    const repo = repository({
      'a/app.js': server('/api/notes'),
      'b/app.js': server('/mail'),
      [NOTES]: family('Read `GET /api/notes`.'),
    });
    repo.write({ 'a/app.js': server('/api/memos') });
    expect(said(await checkRepository(repo))).toEqual(['warn 15 notes mentions /api/notes, which is no page or route']);
  });

  test('is stale once its page has moved, even if a parameter would catch it', async () => {
    const repo = repository({ ...NEXT, 'app/[slug]/page.tsx': '', [NOTES]: family('They are listed in `/notes`.') });
    repo.git('mv', 'app/notes', 'app/memos');
    const { findings } = await checkRepository(repo);
    expect(findings.filter(({ rule }) => rule === 'route/stale').map(({ message, help }) => [message, help])).toEqual([
      ['notes mentions /notes, which is no page or route', 'did you mean PAGE /memos (app/memos/page.tsx:1)?'],
    ]);
  });
});
