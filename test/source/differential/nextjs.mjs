// Builds a generated app with the real Next.js, and compares its routes with our table. `.ci/nextjs` installs and runs it.
//
//   node test/source/differential/nextjs.mjs FOLDER-WITH-NEXT-INSTALLED
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import fc from 'fast-check';
import { loadRoutes, memoryTree, openWorkspace } from '../../../dist/index.js';

const root = resolve(process.argv[2]);
const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
const EXPORTS = [
  (method) => `export async function ${method}() { return new Response(); }`,
  (method) => `export const ${method} = wrap(handler);`,
  (method) => `export { handler as ${method} };`,
  (method) => `export { ${method} } from '@/shared';`,
  (method) => `export const { ${method} } = shared;`,
];
const route = fc.record({
  folders: fc.array(fc.constantFrom('pets', 'a.b', '(group)', '_private', '%5Fopen', '[id]'), { maxLength: 3 }),
  last: fc.constantFrom([], [], ['[...rest]'], ['[[...rest]]']),
  methods: fc.subarray(METHODS, { minLength: 1 }),
  spell: fc.constantFrom(...EXPORTS),
});

const files = {
  'package.json': '{ "dependencies": { "next": "*" } }',
  'jsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
  'src/shared.js': `export const handler = () => new Response();\nexport const wrap = (inner) => () => inner();\n${METHODS.map(EXPORTS[0]).join('\n')}`,
};
for (const [index, { folders, last, methods, spell }] of fc.sample(route, { seed: 7, numRuns: 30 }).entries()) {
  const named = folders.map((folder, depth) => folder.replace('[id]', `[id${depth}]`));
  if (index % 5 === 0) {
    const path = ['src/pages/api', `p${index}`, ...named.filter((folder) => !/^[(%]/.test(folder)), ...last].join('/');
    files[`${path}${index % 2 ? '/index' : ''}.js`] =
      'export default function answer(request, response) { response.end(); }';
  } else {
    const imports = "import * as shared from '@/shared';\nimport { handler, wrap } from '@/shared';";
    files[['src/app', `r${index}`, ...named, ...last, 'route.js'].join('/')] = [imports, ...methods.map(spell)].join(
      '\n',
    );
  }
}

for (const folder of ['src', '.next']) rmSync(join(root, folder), { recursive: true, force: true });
for (const [path, text] of Object.entries(files).filter(([name]) => name !== 'package.json')) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}
execFileSync(join(root, 'node_modules/.bin/next'), ['build', '--webpack'], {
  cwd: root,
  env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1' },
});

const manifest = (path) => JSON.parse(readFileSync(join(root, '.next', path), 'utf8'));
const templates = (path) =>
  [...(path.includes('[[') ? [path.replace(/\/\[\[.*/, '')] : []), path].map((each) =>
    each.replace(/\[+\.\.\.(\w+)\]+/, '{$1:path}').replace(/\[(\w+)\]/g, '{$1}'),
  );
const real = Object.keys(manifest('server/pages-manifest.json'))
  .filter((path) => path.startsWith('/api/'))
  .flatMap((path) => templates(path).map((template) => `ALL ${template}`));
for (const [page, path] of Object.entries(manifest('app-path-routes-manifest.json'))) {
  if (!page.endsWith('/route')) continue;
  const { routeModule } = await createRequire(import.meta.url)(join(root, '.next/server/app', `${page}.js`));
  await routeModule.ensureUserland?.();
  real.push(
    ...METHODS.filter((method) => routeModule.userland[method]).flatMap((method) =>
      templates(path).map((template) => `${method} ${template}`),
    ),
  );
}

const { routes, unresolved } = await loadRoutes(await openWorkspace({ tree: memoryTree(files), cache: false }));
assert.deepEqual(
  { routes: routes.map(({ method, path }) => `${method} ${path}`).sort(), unresolved },
  { routes: real.sort(), unresolved: [] },
);
console.log(`Next.js: all ${real.length} routes agree`);
