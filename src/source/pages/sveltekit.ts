import { folderOf, inFolder, nameOf } from '../../repo/paths.js';
import { groupBy } from '../../support/collections.js';
import { basePathOf, filesNamed, folderSetting, foldersDownTo } from './app-files.js';
import type { PageFramework } from './model.js';
import { bracketSegment, pathsOf } from './segments.js';

export const sveltekit: PageFramework = {
  packages: ['@sveltejs/kit'],
  configFile: 'svelte.config',
  read(app) {
    const [config] = filesNamed(app, app.folder, ['svelte.config', 'vite.config']);
    const base = basePathOf(app, app.constants.setting(config, 'paths', 'base'));
    const routes = folderSetting(app, app.constants.setting(config, 'files', 'routes'), 'src/routes');
    const source = inFolder(app.folder, 'src');
    const shell = filesNamed(app, source, ['hooks', 'hooks.server', 'hooks.client', 'app'], ['ts', 'js', 'html']);
    const byFolder = groupBy(app.tree.list(routes), folderOf);
    const filesIn = (folder: string, pattern: RegExp): string[] =>
      byFolder.get(folder)?.filter((file) => pattern.test(nameOf(file))) ?? [];

    for (const folder of byFolder.keys()) {
      const paths = pathsOf(folder.slice(routes.length).split('/').map(bracketSegment));
      const own = filesIn(folder, /^\+page(@[^.]*|\.server)?\.\w+$/);
      const file = own.find((path) => path.endsWith('.svelte')) ?? own[0];
      if (file !== undefined) {
        const layouts = foldersDownTo(file, routes).flatMap((above) => filesIn(above, /^\+(layout|error)\b/));
        app.add(paths, { file, line: 1, base, own, frames: [...shell, ...layouts] });
      }
      for (const server of filesIn(folder, /^\+server\.[jt]s$/))
        app.add(paths, { file: server, line: 1, base, own: [server], frames: shell, endpoint: true });
    }
  },
};
