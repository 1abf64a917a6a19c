import { folderOf, foldersAbove, inFolder, nameOf } from '../../repo/paths.js';
import { readSource, type Tree } from '../../repo/tree.js';
import { unique } from '../../support/collections.js';
import { External, isFunction, Table, type Value } from '../evaluate/values.js';
import { javascript } from '../languages/javascript/index.js';
import type { Framework } from './framework.js';
import { locate, unwrap } from './handlers.js';
import { SEGMENTS } from './paths.js';
import type { PathStyle } from './router.js';
import { VERBS } from './routing.js';

const SCRIPT = /(?<!\.d)\.[jt]sx?$/;

/** Folder names as path segments. Groups and slots add none, and an optional catch-all gives two paths. */
const FOLDERS: PathStyle = {
  join: SEGMENTS.join,
  parse(path) {
    const segments = path.split('/').filter((segment) => !/^(\(.*\)|@.*|)$/.test(segment));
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
    const findScript = (folders: string[], name: string): string | undefined =>
      folders
        .flatMap((folder) => ['ts', 'mjs', 'js'].map((type) => inFolder(folder, `${name}.${type}`)))
        .find((file) => tree.has(file));

    /** The entry may also be the `api` folder, or the project's. */
    const routesFolder = (entry: string): string => {
      if (nameOf(entry) === 'api' && ['app', 'pages'].includes(nameOf(folderOf(entry)))) return folderOf(entry);
      const inner = ['app', 'pages', 'src/app', 'src/pages'].map((name) => inFolder(entry, name));
      const isProject = tree.has(inFolder(entry, 'package.json')) || !['app', 'pages'].includes(nameOf(entry));
      return (isProject ? inner.find((folder) => tree.hasFolder(folder)) : undefined) ?? entry;
    };

    /** Plugins wrap the config, as in `withIntl(config)`, and keep its `basePath`. */
    const basePathIn = (value: Value, depth = 0): Value =>
      machine.across(value, (config) => {
        if (depth > 8) return config;
        if (isFunction(config)) return basePathIn(machine.call(config, [], { site: machine.place }), depth + 1);
        if (config instanceof External) return basePathIn(config.call?.args[0], depth + 1);
        return config instanceof Table ? config.entries.get('basePath') : undefined;
      });

    return {
      exports: {},
      serveFolder(entry) {
        const folder = routesFolder(entry);
        const base = folderOf(folder);
        const app = nameOf(folder) === 'pages' ? inFolder(base, 'app') : folder;
        const pages = inFolder(base, 'pages');
        const config = findScript([base, folderOf(base)], 'next.config');
        const site = { file: config ?? entry, line: 1, endLine: 1 };
        const root = routing.create('nextjs', FOLDERS, site, true);
        const router = routing.create('nextjs', FOLDERS, site, false);
        const load = (file: string): Value => {
          machine.loader.loadedByName.add(file);
          return machine.loader.file(file);
        };
        routing.mount(
          root,
          { site },
          machine.byDefault(config && basePathIn(machine.get(load(config), 'default'))) ?? '',
          router,
        );

        const middleware = findScript([base], 'middleware') ?? findScript([base], 'proxy');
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
        for (const file of tree.list(app)) {
          const path = folderOf(file).slice(app.length);
          if (nameOf(file).replace(SCRIPT, '.') !== 'route.' || path.includes('/_')) continue;
          const names = machine.loader.namesOf(machine.loader.file(file));
          for (const method of VERBS.map((verb) => verb.toUpperCase()))
            if (names.includes(method)) add(file, method, method, path);
        }
        for (const file of tree.list(inFolder(pages, 'api'))) {
          if (!SCRIPT.test(file) || !machine.loader.namesOf(machine.loader.file(file)).includes('default')) continue;
          add(
            file,
            'default',
            'all',
            file
              .slice(pages.length)
              .replace(SCRIPT, '')
              .replace(/\/index$/, ''),
          );
        }
      },
    };
  },
};

/** The app or pages folders of the packages that depend on Next.js. */
function serverFolders(tree: Tree, files: readonly string[]): string[] {
  const folders = files.flatMap(
    (file) =>
      /^((?:.*?\/)??app)\/(?:.*\/)?route\.[jt]sx?$|^((?:.*?\/)??pages)\/api\//.exec(file)?.slice(1).filter(Boolean) ??
      [],
  );
  return unique(folders).filter((folder) => {
    const manifest = foldersAbove(folder)
      .map((above) => inFolder(above, 'package.json'))
      .find((file) => tree.has(file));
    return manifest !== undefined && /"next"\s*:/.test(readSource(tree, manifest) ?? '');
  });
}
