// Asks each framework for the pages of a generated app, and compares them with our table. `.ci/pages` installs and runs it.
//
//   node test/pages/compare.mjs FOLDER-WITH-THE-FRAMEWORKS-INSTALLED [APP...]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import * as apps from './apps.mjs';

const installed = resolve(process.argv[2]);
const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1', NUXT_TELEMETRY_DISABLED: '1', DO_NOT_TRACK: '1' };
const node = (root, ...args) => execFileSync(process.execPath, args, { cwd: root, env, encoding: 'utf8' });
const bin = (root, name, ...args) => node(root, join(installed, 'node_modules/.bin', name), ...args);
/** Runs a module in the app's folder. Its last line of output is JSON. */
const ask = (root, code) => JSON.parse(node(root, '--input-type=module', '-e', code).trim().split('\n').at(-1));

/** Both sides are compared as shapes: `{}` is a parameter, and `{*}` the rest. A segment that ends in `?` may be left out. */
function shapes(path) {
  const optional = /\/[^/]*\?(?=\/|$)/.exec(path);
  if (optional) return ['', optional[0].slice(0, -1)].flatMap((way) => shapes(path.replace(optional[0], () => way)));
  return [path.replace(/\/+/g, '/').replace(/(?!^)\/$/, '') || '/'];
}

const fromBrackets = (path) =>
  path
    .replace(/\/\([^/]*\)/g, '')
    .replaceAll('[x+2e]', '.')
    .replace(/\[(\[[^\]]*\])\]/g, '$1?')
    .replace(/\[\.\.\.\w+\]/g, '{*}')
    .replace(/\[[^\]]*\]/g, '{}');
const fromColons = (path) => path.replace(/:\w+\((?:\.\*|\[\^\/\]\*)\)\*|\*$/g, '{*}').replace(/:\w+(\(\))?/g, '{}');

/** The paths of a tree of routes, as React Router and Vue Router nest them. */
function flatten(routes, above = '') {
  return routes.flatMap(({ path, index, alias = [], children = [] }) => {
    const full = path?.startsWith('/') ? path : `${above}/${path ?? ''}`;
    return [...(path || index ? [full] : []), ...alias, ...flatten(children, full)];
  });
}

const TABLES = {
  nextjs(root) {
    // The steps with which `next build` finds its entries, without compiling them.
    const code = `import entries from 'next/dist/build/entries.js';
      import config from 'next/dist/server/config.js';
      import { findPagesDir } from 'next/dist/lib/find-pages-dir.js';
      import { createValidFileMatcher } from 'next/dist/server/lib/find-page-file.js';
      import { normalizeAppPath } from 'next/dist/shared/lib/router/utils/app-paths.js';
      const { basePath, pageExtensions } = await config.default('phase-production-build', process.cwd());
      const { appDir, pagesDir } = findPagesDir(process.cwd());
      const matcher = createValidFileMatcher(pageExtensions, appDir);
      const mapped = async (pagesType, pagePaths) =>
        Object.keys(await entries.createPagesMapping({ pagePaths, pagesType, pageExtensions, appDir, pagesDir }));
      const app = await mapped('app', (await entries.collectAppFiles(appDir, matcher)).appPaths);
      const pages = await mapped('pages', await entries.collectPagesFiles(pagesDir, matcher));
      const paths = [...app.filter((path) => path.endsWith('/page')).map(normalizeAppPath), ...pages];
      console.log(JSON.stringify(paths.map((path) => basePath + path)));`;
    const listed = ask(root, code);
    // API routes are no pages, those for errors have no address, and an intercepted route has that of its target.
    return listed.filter((path) => !/^\/shop\/(404$|_|api\/)|\(\.\)/.test(path)).map(fromBrackets);
  },
  sveltekit(root) {
    const core = join(installed, 'node_modules/@sveltejs/kit/src/core');
    const code = `import { load_config } from '${core}/config/index.js';
      import create from '${core}/sync/create_manifest_data/index.js';
      const config = await load_config();
      console.log(JSON.stringify(create({ config }).routes.filter(({ page }) => page).map(({ id }) => config.kit.paths.base + id)));`;
    return ask(root, code).map(fromBrackets);
  },
  nuxt(root) {
    const code = `import { loadNuxt } from 'nuxt';
      const nuxt = await loadNuxt({ cwd: '.', ready: false });
      nuxt.hook('pages:resolved', (pages) => { console.log(JSON.stringify(pages)); process.exit(); });
      nuxt.hook('app:templatesGenerated', () => process.exit(1));
      await nuxt.ready();
      await (await import('nuxt')).build(nuxt);`;
    return flatten(ask(root, code)).map(fromColons);
  },
  reactRouter: (root) => flatten(JSON.parse(bin(root, 'react-router', 'routes', '--json'))).map(fromColons),
  reactRouterLibrary(root) {
    const outfile = join(root, 'dist/router.js');
    buildSync({
      entryPoints: [join(root, 'src/router.jsx')],
      outfile,
      bundle: true,
      format: 'esm',
      packages: 'external',
      jsx: 'automatic',
    });
    const code = `import { routes } from './dist/router.js'; console.log(JSON.stringify(routes, ['path', 'index', 'children']));`;
    return flatten(ask(root, code)).map(fromColons);
  },
  tanstack(root) {
    const code = `import { Generator, getConfig } from '@tanstack/router-generator';
      await new Generator({ config: getConfig({ disableLogging: true }), root: process.cwd() }).run(); console.log(0);`;
    ask(root, code);
    const [, table] = /interface FileRoutesByFullPath \{([^]*?)\n\}/.exec(
      readFileSync(join(root, 'src/routeTree.gen.ts'), 'utf8'),
    );
    return table.match(/\/[^']*/g).map((path) =>
      path
        .replace(/\{-\$\w+\}/g, '{}?')
        .replace(/\{\$\w+\}|\$\w+/g, '{}')
        .replace('$', '{*}'),
    );
  },
};

for (const name of process.argv.length > 3 ? process.argv.slice(3) : Object.keys(TABLES)) {
  const root = join(installed, 'apps', name);
  rmSync(root, { recursive: true, force: true });
  for (const [path, text] of Object.entries(apps[name]())) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const theirs = [...new Set(TABLES[name](root).flatMap(shapes))].sort();
  const table = JSON.parse(
    node(root, join(import.meta.dirname, '../../dist/cli.js'), 'routes', '--pages', '--format', 'json'),
  );
  const ours = table.routes
    .filter(({ method }) => method === 'PAGE')
    .map(({ path }) => path.replace(/\{\w+(:path)?\}/g, (_, rest) => (rest ? '{*}' : '{}')));
  assert.deepEqual({ pages: ours.sort(), unresolved: table.unresolved }, { pages: theirs, unresolved: [] });
  console.log(`${name}: ${theirs.length} pages agree`);
}
