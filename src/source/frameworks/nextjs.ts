import { folderOf, foldersAbove, inFolder, nameOf } from '../../repo/paths.js';
import { readSource, type Tree } from '../../repo/tree.js';
import { unique } from '../../support/collections.js';
import { External, isFunction, List, Table, type Value } from '../evaluate/values.js';
import { javascript } from '../languages/javascript/index.js';
import type { Framework } from './framework.js';
import { locate, unwrap } from './handlers.js';
import { SEGMENTS } from './paths.js';
import type { PathStyle } from './router.js';
import { VERBS } from './routing.js';

const DEFAULT_EXTENSIONS = ['tsx', 'ts', 'jsx', 'js'];

/** Folder names as path segments. An optional catch-all gives two paths. */
const FOLDERS: PathStyle = {
  join: SEGMENTS.join,
  parse(path) {
    const segments = path.split('/').filter(Boolean);
    const spelt = segments.map(
      (segment) =>
        `/${segment
          .replace(/^\[+\.\.\.(.*?)\]+$/, '{$1:path}')
          .replace(/\[([^\]]*)\]/g, '{$1}')
          .replace(/^%5F/i, '_')}`,
    );
    return segments.at(-1)?.startsWith('[[') ? [spelt.slice(0, -1).join(''), spelt.join('')] : [spelt.join('')];
  },
};

export const nextjs: Framework = {
  name: 'nextjs',
  title: 'Next.js',
  language: javascript,
  serverFolders,
  loadsByName: /^(src\/)?(middleware|proxy|instrumentation)\.[jt]s$/,
  model(routing, machine) {
    const { tree } = machine.environment;
    const findScript = (folders: string[], name: string, types: string[]): string | undefined =>
      folders
        .flatMap((folder) => types.map((type) => inFolder(folder, `${name}.${type}`)))
        .find((file) => tree.has(file));

    /** The entry may also be the `api` folder, or the project's. */
    const routesFolder = (entry: string): string => {
      if (nameOf(entry) === 'api' && ['app', 'pages'].includes(nameOf(folderOf(entry)))) return folderOf(entry);
      const inner = ['app', 'pages', 'src/app', 'src/pages'].map((name) => inFolder(entry, name));
      const isProject = tree.has(inFolder(entry, 'package.json')) || !['app', 'pages'].includes(nameOf(entry));
      return (isProject ? inner.find((folder) => tree.hasFolder(folder)) : undefined) ?? entry;
    };

    /** Plugins wrap the config, as in `withIntl(config)`, and keep its options. */
    const optionIn = (value: Value, name: string, depth = 0): Value =>
      machine.across(value, (config) => {
        if (depth > 8) return config;
        if (isFunction(config)) return optionIn(machine.call(config, [], { site: machine.place }), name, depth + 1);
        if (config instanceof External) return optionIn(config.call?.args[0], name, depth + 1);
        return config instanceof Table ? config.entries.get(name) : undefined;
      });

    return {
      exports: {},
      serveFolder(entry) {
        const folder = routesFolder(entry);
        const base = folderOf(folder);
        const app = nameOf(folder) === 'pages' ? inFolder(base, 'app') : folder;
        const pages = inFolder(base, 'pages');
        const config = findScript([base, folderOf(base)], 'next.config', ['js', 'mjs', 'ts', 'mts']);
        const site = { file: config ?? entry, line: 1, endLine: 1 };
        const root = routing.create('nextjs', FOLDERS, site, true);
        const router = routing.create('nextjs', FOLDERS, site, false);
        const load = (file: string): Value => {
          machine.loader.loadedByName.add(file);
          return machine.loader.file(file);
        };
        const option = (name: string): Value =>
          machine.byDefault(config && optionIn(machine.get(load(config), 'default'), name));
        routing.mount(root, { site }, option('basePath') ?? '', router);
        const extensions: string[] = [];
        routing.eachText(option('pageExtensions') ?? new List(DEFAULT_EXTENSIONS), (extension) => {
          if (typeof extension !== 'string') machine.report(site, 'the pageExtensions are not known');
          extensions.push(...(typeof extension === 'string' ? [extension] : DEFAULT_EXTENSIONS));
        });
        /** A page's or a route's file, without its extension. */
        const stemOf = (file: string): string | undefined => {
          const [longest] = extensions.filter((type) => file.endsWith(`.${type}`)).sort((a, b) => b.length - a.length);
          return longest === undefined || file.endsWith('.d.ts') ? undefined : file.slice(0, -longest.length - 1);
        };

        const middleware = findScript([base], 'middleware', extensions) ?? findScript([base], 'proxy', extensions);
        if (middleware) {
          load(middleware);
          const endLine = machine.environment.summaryOf(middleware)?.body.at(-1)?.endLine ?? 1;
          const site = { file: middleware, line: 1, endLine };
          routing.middleware(router, { site });
          routing.middleware(router, { site }, { name: 'middleware' });
        }

        const add = (file: string, name: string, methods: string, path: string): void => {
          const handler = machine.get(load(file), name);
          const own = locate(unwrap(machine, handler));
          const { line, endLine } =
            machine.loader.file(file).exportedAt.get(name) ?? (own?.file === file ? own : { line: 1, endLine: 1 });
          routing.route(
            router,
            { site: { file, line, endLine } },
            { methods, path, handler, group: { file, line: 1 } },
          );
        };
        const exportsOf = (file: string): string[] => machine.loader.namesOf(machine.loader.file(file));
        for (const file of tree.list(app)) {
          const [folders, stem] = [folderOf(file).slice(app.length), stemOf(file)];
          if (folders.includes('/_')) continue;
          // Groups and slots add no segment.
          const path = folders.replace(/\/(\([^/]*\)|@[^/]*)(?=\/|$)/g, '');
          if (stem !== undefined && nameOf(stem) === 'route') {
            for (const method of VERBS.map((verb) => verb.toUpperCase()))
              if (exportsOf(file).includes(method)) add(file, method, method, path);
          } else if (stem !== undefined) {
            const name = metadataName(folders, nameOf(stem), () => exportsOf(file));
            if (name !== undefined) add(file, 'default', 'get', `${path}/${name}`);
          }
        }
        for (const file of tree.list(pages)) {
          const path = stemOf(file)?.slice(pages.length) ?? '';
          if (/^\/api(\/|$)/.test(path) && exportsOf(file).includes('default'))
            add(file, 'default', 'all', path.replace(/\/index$/, ''));
        }
      },
    };
  },
};

/** What a file such as `sitemap.js` or `icon.js` is served as, in its folder. Undefined for any other file. */
function metadataName(folders: string, stem: string, exported: () => string[]): string | undefined {
  const hasMany = (): boolean => exported().some((name) => /^generate(Sitemaps|ImageMetadata)$/.test(name));
  if (folders === '' && stem === 'robots') return 'robots.txt';
  if (folders === '' && stem === 'manifest') return 'manifest.webmanifest';
  if (stem === 'sitemap') return hasMany() ? 'sitemap/[id]' : 'sitemap.xml';
  if (!/^((apple-)?icon|(opengraph|twitter)-image)\d?$/.test(stem)) return undefined;
  // Next.js keeps the images of groups apart by a djb2 hash of their folders.
  const hash = [...folders].reduce((sum, letter) => (sum * 33 + letter.charCodeAt(0)) % 2 ** 32, 5381);
  const suffix = /\/[(@]/.test(folders) ? `-${hash.toString(36).slice(0, 6)}` : '';
  return `${stem}${suffix}${hasMany() ? '/[id]' : ''}`;
}

/** The app or pages folders of the packages that depend on Next.js. */
function serverFolders(tree: Tree, files: readonly string[]): string[] {
  const folders = files.flatMap(
    (file) =>
      /^((?:.*?\/)??app)\/(?:.*\/)?route\.[\w.]+$|^((?:.*?\/)??pages)\/api[/.]/.exec(file)?.slice(1).filter(Boolean) ??
      [],
  );
  return unique(folders).filter((folder) => {
    const manifest = foldersAbove(folder)
      .map((above) => inFolder(above, 'package.json'))
      .find((file) => tree.has(file));
    return manifest !== undefined && /"next"\s*:/.test(readSource(tree, manifest) ?? '');
  });
}
