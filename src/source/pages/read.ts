import { folderOf, foldersAbove, inFolder, isBelow, nameOf } from '../../repo/paths.js';
import { readSourceIfSmall, type Tree } from '../../repo/tree.js';
import { pathShape } from '../../routes/route.js';
import { compareText, groupBy, isRecord, unique } from '../../support/collections.js';
import { parseJson } from '../../support/json.js';
import type { Workspace } from '../../workspace/workspace.js';
import { languageOf } from '../languages/index.js';
import { withModules } from '../modules/modules.js';
import { TextTest } from '../modules/text-test.js';
import { Constants } from './constants.js';
import type { App, Page, PageFramework, PageTable } from './model.js';
import { nextjs } from './nextjs.js';
import { nuxt } from './nuxt.js';
import { reactRouter } from './react-router.js';
import { routeModules } from './route-modules.js';
import { sveltekit } from './sveltekit.js';
import { tanstack } from './tanstack.js';

const FRAMEWORKS = [nextjs, sveltekit, nuxt, tanstack, routeModules, reactRouter];
const NOT_SOURCE =
  /(^|\/)(node_modules|dist|\.[^/]+|tests?|__tests__|__mocks__|e2e|fixtures?)\/|\.(test|spec|stories|min)\.\w+$/;
const SIDE_PROJECT = /(^|\/)(examples?|samples?|demos?|docs?|templates?|playground)(\/|$)/;

type Package = Pick<App, 'folder' | 'dependencies'> & { framework: PageFramework };

/** Examples and docs count only where the config names them, or there is nothing else. */
export function findFrontEnds({ tree, config }: Workspace): Package[] {
  const all = findPackages(tree);
  const main = all.filter(({ folder }) => !SIDE_PROJECT.test(folder));
  const chosen = config.pages;
  if (Array.isArray(chosen)) return all.filter(({ folder }) => chosen.includes(folder));
  return main.length > 0 ? main : all;
}

export async function readPages(workspace: Workspace): Promise<PageTable> {
  const { config } = workspace;
  const packages = findFrontEnds(workspace);
  return withModules(workspace, (modules) => {
    const table: PageTable = { frontEnds: unique(packages.map(({ folder }) => folder)), pages: [], unresolved: [] };
    const constants = new Constants(modules, config.settings);
    for (const { framework, ...found } of packages) framework.read(appOf(workspace, found, constants, table));
    return { ...table, pages: merged(table.pages) };
  });
}

function findPackages(tree: Tree): Package[] {
  const files = tree
    .list()
    .filter((file) => /(^|\/)package\.json$|\.config\.\w+$/.test(file) && !NOT_SOURCE.test(file));
  return [...groupBy(files, folderOf)].flatMap(([folder, inside]) => {
    const own = dependenciesIn(tree, folder);
    return FRAMEWORKS.flatMap((framework) => {
      const hasConfig = inside.some((file) => nameOf(file).startsWith(`${framework.configFile}.`));
      const candidates = [own, ...(hasConfig ? foldersAbove(folder).map((above) => dependenciesIn(tree, above)) : [])];
      const dependencies = candidates.find((listed) => framework.packages.some((name) => name in listed));
      return dependencies ? { folder, dependencies, framework } : [];
    });
  });
}

function dependenciesIn(tree: Tree, folder: string): Record<string, unknown> {
  const manifest = parseJson(readSourceIfSmall(tree, inFolder(folder, 'package.json')));
  const lists = isRecord(manifest) ? [manifest.dependencies, manifest.devDependencies] : [];
  return Object.assign({}, ...lists.filter(isRecord)) as Record<string, unknown>;
}

function appOf(workspace: Workspace, found: Omit<Package, 'framework'>, constants: Constants, table: PageTable): App {
  const { tree } = workspace;
  return {
    ...found,
    tree,
    constants,
    sourcesMatching(pattern) {
      const files = tree.list(found.folder);
      const inner = files
        .filter((file) => nameOf(file) === 'package.json' && folderOf(file) !== found.folder)
        .map(folderOf);
      const isOwn = (file: string): boolean => !inner.some((folder) => isBelow(file, folder));
      // A route may be called `tests`.
      const isSource = (file: string): boolean => !NOT_SOURCE.test(file.replace(/\/routes\/.*\//, '/'));
      const test = new TextTest(workspace, [pattern]);
      const matching = files.filter((file) => languageOf(file) && isSource(file) && isOwn(file) && test.matches(file));
      test.save();
      return matching;
    },
    add(paths, page) {
      for (const path of paths) table.pages.push({ ...page, path: `${page.base}${path}`.replace(/(?!^)\/$/, '') });
    },
    cannotTell: ({ file, line }, message) => void table.unresolved.push({ file, line, message }),
  };
}

/** One page for each address: a layout and its index, or a page and its slots, share one. */
function merged(pages: readonly Page[]): Page[] {
  const groups = groupBy(pages, ({ path, endpoint }) => `${pathShape(path)} ${endpoint}`);
  return [...groups.values()]
    .flatMap((group) => {
      const frames = unique(group.flatMap((page) => page.frames));
      // The innermost is the one that no other has around it.
      const main = group.find(({ own }) => !own.some((file) => frames.includes(file))) ?? group[0];
      if (!main) return [];
      const own = unique(
        [main, ...group].flatMap((page) => page.own.filter((file) => page === main || !frames.includes(file))),
      );
      return { ...main, own, frames: frames.filter((file) => !own.includes(file)) };
    })
    .sort((a, b) => compareText(a.path, b.path));
}
