import { folderOf, nameOf } from '../../repo/paths.js';
import { basePathOf, filesNamed, folderSetting, foldersDownTo, textsOf } from './app-files.js';
import type { PageFramework } from './model.js';
import { bracketSegment, pathsOf, withoutExtension } from './segments.js';

const FRAMES = ['layout', 'template', 'loading', 'error', 'not-found', 'global-error'];
/** In the pages folder, but no address that a user opens. */
const NO_PAGE = /^(?:api(?:\/|$)|(?:_app|_document|_error|404|500)$)/;
/** A private folder, or a route that only intercepts another. */
const NO_ADDRESS = /\/(?:_|\(\.{1,3}\))/;

export const nextjs: PageFramework = {
  packages: ['next'],
  configFile: 'next.config',
  read(app) {
    const { tree, constants } = app;
    const [config] = filesNamed(app, app.folder, ['next.config']);
    // An app that has moved to Vite may keep the dependency, and its `pages` folder is then an ordinary one.
    if (config === undefined && filesNamed(app, app.folder, ['vite.config']).length > 0) return;
    const base = basePathOf(app, constants.setting(config, 'basePath'));
    const extensions = textsOf(app, constants.setting(config, 'pageExtensions')) ?? ['tsx', 'ts', 'jsx', 'js'];
    const appFolder = folderSetting(app, undefined, 'app', 'src/app');
    const pagesFolder = folderSetting(app, undefined, 'pages', 'src/pages');
    const add = (file: string, path: string, top: string, frames: string[]): void => {
      const middleware = filesNamed(app, folderOf(top), ['middleware', 'proxy']);
      const page = { file, line: 1, base, own: [file], frames: [...middleware, ...frames] };
      app.add(pathsOf(path.split('/').map(bracketSegment)), page);
    };

    for (const file of tree.list(appFolder)) {
      const path = folderOf(file).slice(appFolder.length);
      if (withoutExtension(nameOf(file), extensions) !== 'page' || NO_ADDRESS.test(path)) continue;
      const frames = foldersDownTo(file, appFolder).flatMap((folder) => filesNamed(app, folder, FRAMES, extensions));
      add(file, path.replace(/\/@[^/]*/g, '').replace(/\/%5F/gi, '/_'), appFolder, frames);
    }
    const frames = filesNamed(app, pagesFolder, ['_app', '_document'], extensions);
    for (const file of tree.list(pagesFolder)) {
      const path = withoutExtension(file.slice(pagesFolder.length + 1), extensions);
      if (path !== undefined && !NO_PAGE.test(path)) add(file, path.replace(/(^|\/)index$/, ''), pagesFolder, frames);
    }
  },
};
