// Generated apps of the five frameworks. `compare.mjs` holds our table against each framework's own.
import fc from 'fast-check';

const COMPONENT = 'export default function Page() { return null; }\n';
const manifest = (...names) =>
  JSON.stringify({ type: 'module', dependencies: Object.fromEntries(names.map((name) => [name, '*'])) });

/** Paths of up to four names. Each starts with a name of its own, so that no two conflict. */
function paths(count, names, lasts) {
  const shape = fc.tuple(
    fc.array(fc.constantFrom(...names), { maxLength: 3 }),
    fc.constantFrom([], [], ...lasts.map((last) => [last])),
  );
  return fc
    .sample(shape, { seed: Number(process.env.SEED ?? 18), numRuns: count })
    .map(([middle, last], index) => [
      `p${index}`,
      ...middle.map((name, depth) => name.replace('ID', `id${depth}`)),
      ...last,
    ]);
}

const filesAt = (names, text) => Object.fromEntries(names.map((name) => [name, text]));

export function nextjs() {
  const app = paths(24, ['pets', 'a.b', '(group)', '_private', '%5Fopen', '[ID]'], ['[...rest]', '[[...rest]]']);
  const pages = paths(10, ['pets', '_plain', '[ID]'], ['index', '[...rest]', '[[...rest]]']);
  return {
    'package.json': manifest('next'),
    'next.config.mjs': "const BASE = '/shop';\nexport default { basePath: BASE, pageExtensions: ['jsx', 'js'] };\n",
    'src/app/layout.jsx':
      'export default function Layout({ children }) { return <html><body>{children}</body></html>; }\n',
    'src/app/api/pets/route.js': 'export function GET() { return new Response(); }\n',
    'src/app/unread/page.mdx': '# No page\n',
    ...filesAt(
      app.map((path) => `src/app/${path.join('/')}/page.jsx`),
      COMPONENT,
    ),
    ...filesAt(
      [
        'page',
        'feed/page',
        'feed/card',
        'feed/default',
        'feed/@modal/default',
        'feed/@modal/(.)photo/page',
        'feed/photo/page',
        'feed/@modal/only/page',
      ].map((name) => `src/app/${name}.jsx`),
      COMPONENT,
    ),
    ...filesAt(
      pages.map((path) => `src/pages/old/${path.join('/')}.js`),
      COMPONENT,
    ),
    ...filesAt(['src/pages/_app.js', 'src/pages/404.js', 'src/pages/api/old.js'], COMPONENT),
  };
}

export function sveltekit() {
  const folders = paths(
    40,
    ['pets', '(group)', '[ID]', '[[ID]]', '[ID=int]', 'v-[ID]', '_plain', '[x+2e]known'],
    ['[...rest]'],
  );
  const names = [
    '+page.svelte',
    '+page.svelte',
    '+page@.svelte',
    '+page.server.js',
    '+server.js',
    '+layout.svelte',
    'Card.svelte',
  ];
  return {
    'package.json': manifest('@sveltejs/kit'),
    'svelte.config.js': "export default { kit: { paths: { base: '/shop' }, files: { routes: 'src/screens' } } };\n",
    'src/app.html': '%sveltekit.head%%sveltekit.body%',
    'src/params/int.js': 'export const match = () => true;\n',
    'src/screens/+page.svelte': '',
    ...filesAt(
      folders.map((path, index) => `src/screens/${path.join('/')}/${names[index % names.length]}`),
      '',
    ),
  };
}

export function nuxt() {
  const files = paths(
    40,
    ['pets', '(group)', '[ID]', '[[ID]]', 'v-[ID]', '_plain'],
    ['index', '[...rest]', 'edit.client'],
  );
  const page = (meta) => `<script setup>\ndefinePageMeta(${meta});\n</script>\n<template><p /></template>\n`;
  return {
    'package.json': manifest('nuxt'),
    'nuxt.config.ts':
      "export default defineNuxtConfig({ srcDir: 'src', telemetry: false, experimental: { scanPageMeta: true } });\n",
    ...filesAt(
      [...files.map((path) => path.join('/')), 'index', 'users', 'users/index', 'users/[id]', '-draft'].map(
        (name) => `src/pages/${name}.vue`,
      ),
      '<template><p /></template>\n',
    ),
    'src/pages/moved.vue': page("{ path: '/elsewhere/:id?' }"),
    'src/pages/aliased.vue': page("{ alias: ['/other', '/third'], head: { path: '/no' } }"),
  };
}

export function reactRouter() {
  const files = paths(36, ['pets', '$ID', '($ID)', '(en)', '_layout', 'flat_', '[a.b]'], ['_index', '$']);
  return {
    'package.json': JSON.stringify({
      type: 'module',
      dependencies: { '@react-router/dev': '*', '@react-router/node': '*', isbot: '*' },
    }),
    'vite.config.js':
      "import { reactRouter } from '@react-router/dev/vite';\nexport default { plugins: [reactRouter()] };\n",
    'react-router.config.js': "export default { appDirectory: 'web' };\n",
    'web/admin.ts':
      "import { route } from '@react-router/dev/routes';\nexport const admin = ['users', 'logs'].map((name) => route(`${name}/:id?`, `admin/${name}.tsx`));\n",
    'web/routes.ts': `import { index, layout, prefix, route, type RouteConfig } from '@react-router/dev/routes';
import { flatRoutes } from '@react-router/fs-routes';
import { admin } from './admin';
export default [
  index('home.tsx'),
  layout('shell.tsx', [route('login', './login.tsx'), ...prefix('admin', [index('admin/home.tsx'), ...admin])]),
  route('files', 'files.tsx', { id: 'files' }, [route('*', 'file.tsx')]),
  { path: 'plain', file: 'plain.tsx' },
  ...(await flatRoutes({ ignoredRouteFiles: ['**/*.test.tsx'] })),
] satisfies RouteConfig;
`,
    ...filesAt(
      'root home shell login admin/home admin/users admin/logs files file plain routes/_auth routes/_auth.join routes/a.test routes/b/Card'
        .split(' ')
        .map((name) => `web/${name}.tsx`),
      COMPONENT,
    ),
    ...filesAt(
      files.map((path, index) => `web/routes/${path.join('.')}${index % 4 === 0 ? '/route' : ''}.tsx`),
      COMPONENT,
    ),
  };
}

/** React Router as a library. `routes` is what the app would hand to its router. */
export function reactRouterLibrary() {
  const trees = paths(24, ['pets', ':ID', ':ID?', 'en?', ''], ['*', 'INDEX']);
  const asJsx = ([name, ...rest]) =>
    name === undefined
      ? ''
      : name === 'INDEX'
        ? '<Route index element={<Page />} />'
        : `<Route ${name && `path="${name}"`} element={<Page />}>${asJsx(rest)}</Route>`;
  const asObject = ([name, ...rest]) =>
    name === 'INDEX'
      ? '{ index: true }'
      : `{ ${name && `path: '${name}', `}element: <Page />${rest.length > 0 ? `, children: [${asObject(rest)}]` : ''} }`;
  return {
    'package.json': manifest('react-router'),
    'src/paths.js': "export const PATHS = { shop: '/shop', tabs: [{ to: 'a' }, { to: 'b' }] };\n",
    'src/router.jsx': `import { createMemoryRouter, createRoutesFromElements, Route } from 'react-router';
import { PATHS } from './paths.js';
const Page = () => null;
const elements = createRoutesFromElements(<>${trees.slice(0, 12).map(asJsx).join('\n')}
  <Route path={PATHS.shop}>{PATHS.tabs.map(({ to }) => <Route key={to} path={\`tab-\${to}\`} />)}<Route path="/shop/cart" /></Route>
</>);
export const { routes } = createMemoryRouter([{ path: '/', children: [...elements, ${trees.slice(12).map(asObject).join(',\n')}] }]);
`,
  };
}

/** The framework's generator fills these files in. */
export function tanstack() {
  const files = paths(36, ['pets', '$ID', '{-$ID}', '_layout', 'flat_', '(group)', 'a[.]b', 'v-{$ID}'], ['index', '$']);
  const spelt = files
    .map((path) => (/^[_(]/.test(path.at(-1)) ? [...path, 'end'] : path))
    .map((path, index) => path.join(index % 2 === 0 || path.includes('(group)') ? '/' : '.'));
  const fixed = [
    '__root',
    'index',
    '_auth',
    '_auth.login',
    'posts/route',
    'posts/index',
    'posts/$id.lazy',
    '-parts/card',
  ];
  return {
    'package.json': manifest('@tanstack/react-router'),
    ...filesAt(
      [...fixed, ...spelt].map((name) => `src/routes/${name}.tsx`),
      '',
    ),
  };
}
