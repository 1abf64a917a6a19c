import { folderOf, inFolder, joinPath } from '../../repo/paths.js';
import { readSourceIfSmall } from '../../repo/tree.js';
import { lastName } from '../syntax/walk.js';
import { basePathOf, filesNamed, folderSetting, textsOf } from './app-files.js';
import type { Term } from './constants.js';
import { flatRoutes } from './flat-routes.js';
import type { App, PageFramework } from './model.js';
import { colonPaths } from './segments.js';

/** What a route takes over from those around it. */
interface Around {
  path: string;
  frames: string[];
}

/** A route's module that has no default export is a resource route. */
const SHOWS_SOMETHING =
  /\bexport\s+default\b|\bexport\s*(?:\*|\{[^}]*\bdefault\b)|\bexport\s+(?:async\s+)?function\s+ServerComponent\b/;

/** Remix, and React Router as a framework: each route is a module, named by `routes.ts` or by its file. */
export const routeModules: PageFramework = {
  packages: ['@react-router/dev', '@remix-run/dev', '@remix-run/react'],
  read(app) {
    const configs = filesNamed(app, app.folder, ['react-router.config', 'remix.config', 'vite.config']);
    const setting = (key: string): Term | undefined =>
      configs.map((file) => app.constants.setting(file, key)).find(Boolean);
    const folder = folderSetting(app, setting('appDirectory'), 'app');
    const reader = new RouteConfig(app, folder, basePathOf(app, setting('basename')));
    const top = { path: '', frames: filesNamed(app, folder, ['root', 'entry.client', 'entry.server']) };
    const [file] = filesNamed(app, folder, ['routes']);
    const config = file === undefined ? undefined : app.constants.exported(file, 'default');
    if (config) return reader.addAll(config, top);

    // Remix adds what its `routes` option returns, which is nearly always remix-flat-routes.
    const custom = setting('routes');
    if (custom) app.cannotTell({ file: custom.file, line: 1 }, 'code changes the list of pages');
    reader.addFlat('routes', custom ? [] : (textsOf(app, setting('ignoredRouteFiles')) ?? []), top);
  },
};

class RouteConfig {
  constructor(
    private readonly app: App,
    private readonly folder: string,
    private readonly base: string,
  ) {}

  addAll(list: Term | undefined, around: Around): void {
    for (const entry of list ? this.app.constants.items(list) : []) this.addEntry(entry, around);
  }

  addFlat(name: string, ignored: readonly string[], { path: prefix, frames }: Around): void {
    for (const { file, path, parents } of flatRoutes(this.app.tree, inFolder(this.folder, name), ignored)) {
      if (path !== undefined) this.addPage(file, { path: `${prefix}/${path}`, frames: [...frames, ...parents] });
    }
  }

  private addEntry(entry: Term, around: Around): void {
    const { constants } = this.app;
    const { node } = entry;
    const args = constants.argumentsOf(entry);
    const [first, second] = args;
    /** Options may stand before the children. */
    const childrenAfter = (count: number): Term | undefined =>
      args.slice(count).find((argument) => constants.follow(argument).node.kind !== 'object');
    const helper = node.kind === 'call' ? lastName(node) : undefined;
    const property = (key: string): Term | undefined => constants.property(entry, key);

    if (helper === 'route') this.addRoute(entry, around, { path: first, file: second, children: childrenAfter(2) });
    else if (helper === 'index') this.addRoute(entry, around, { file: first, index: true });
    else if (helper === 'layout') this.addRoute(entry, around, { file: first, children: childrenAfter(1) });
    else if (helper === 'prefix') this.addRoute(entry, around, { path: first, children: second });
    else if (helper === 'flatRoutes') {
      const name = constants.text(constants.property(first, 'rootDirectory')) ?? 'routes';
      this.addFlat(name, textsOf(this.app, constants.property(first, 'ignoredRouteFiles')) ?? [], around);
    } else if (property('file')) {
      const [path, file, children] = ['path', 'file', 'children'].map(property);
      this.addRoute(entry, around, { path, file, children, index: constants.text(property('index')) === 'true' });
    } else this.cannotTell(entry);
  }

  private addRoute(
    entry: Term,
    around: Around,
    route: { path?: Term; file?: Term; children?: Term; index?: boolean },
  ): void {
    const [own, name] = [route.path, route.file].map((term) => (term ? this.app.constants.text(term) : ''));
    if (own === undefined || name === undefined) return this.cannotTell(entry);
    const path = own.startsWith(`${around.path}/`)
      ? own
      : `${around.path}/${own}`.replace(/\/+/g, '/').replace(/\/$/, '');
    const file = name === '' ? undefined : this.moduleNamed(name, entry.file);
    if (file !== undefined && (own !== '' || route.index || !route.children)) this.addPage(file, { ...around, path });
    this.addAll(route.children, { path, frames: [...around.frames, ...(file === undefined ? [] : [file])] });
  }

  /** From the app's folder or, with the `relative` helpers, from the file that lists it. */
  private moduleNamed(name: string, listedIn: string): string | undefined {
    const files = [this.folder, folderOf(listedIn)].flatMap((folder) => joinPath(folder || '.', name) ?? []);
    return files.find((file) => this.app.tree.has(file));
  }

  private addPage(file: string, { path, frames }: Around): void {
    const isPage = /\.mdx?$/.test(file) || SHOWS_SOMETHING.test(readSourceIfSmall(this.app.tree, file));
    const page = { file, line: 1, base: this.base, own: [file], frames };
    this.app.add(colonPaths(path), isPage ? page : { ...page, endpoint: true });
  }

  private cannotTell({ node, file }: Term): void {
    this.app.cannotTell({ file, line: 'line' in node ? node.line : 1 }, 'these pages are not listed as constants');
  }
}
