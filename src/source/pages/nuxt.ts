import { inFolder, nameOf } from '../../repo/paths.js';
import { readSourceIfSmall } from '../../repo/tree.js';
import { basePathOf, filesNamed, folderSetting, foldersDownTo, SCRIPTS } from './app-files.js';
import type { App, PageFramework } from './model.js';
import { bracketSegment, colonPaths, pathsOf, withoutExtension, type Segment } from './segments.js';

const EXTENSIONS = ['vue', ...SCRIPTS];
/** Tests and type declarations, and names that open with a hyphen. */
const IGNORED = /(?:^|\/)-|\.(?:spec|test|stories)\.\w+$/;

export const nuxt: PageFramework = {
  packages: ['nuxt'],
  configFile: 'nuxt.config',
  read(app) {
    const { tree, constants } = app;
    const [config] = filesNamed(app, app.folder, ['nuxt.config']);
    const base = basePathOf(app, constants.setting(config, 'app', 'baseURL'));
    const usual = tree.hasFolder(inFolder(app.folder, 'app/pages')) ? 'app' : '.';
    const source = folderSetting(app, constants.setting(config, 'srcDir'), usual);
    const pages = inFolder(source, constants.text(constants.setting(config, 'dir', 'pages')) ?? 'pages');
    const shell = [
      ...filesNamed(app, source, ['app', 'error'], ['vue']),
      ...tree.list(inFolder(source, 'plugins')),
      ...tree.list(inFolder(source, 'middleware')).filter((file) => nameOf(file).includes('.global.')),
    ];
    const segmentOf = /^\D*2\./.test(String(app.dependencies.nuxt)) ? underscoreSegment : bracketSegment;
    for (const file of [config, ...filesNamed(app, source, ['router.options', 'app/router.options'])]) {
      if (
        file !== undefined &&
        /pages:extend|extendRoutes|\broutes\s*[:(]\s*\(?\w*\)?\s*(=>|\{)/.test(readSourceIfSmall(tree, file))
      )
        app.cannotTell({ file, line: 1 }, 'code changes the list of pages');
    }

    for (const file of tree.list(pages)) {
      const path = withoutExtension(file.slice(pages.length + 1), EXTENSIONS)?.replace(/\.(client|server)$/, '');
      if (path === undefined || IGNORED.test(file.slice(pages.length))) continue;
      const meta = pageMeta(readSourceIfSmall(tree, file));
      const frames = [
        ...shell,
        ...filesNamed(app, inFolder(source, 'layouts'), [meta('layout')[0] ?? 'default'], ['vue']),
        ...filesNamed(app, inFolder(source, 'middleware'), meta('middleware')),
        // `users.vue` is the parent of the pages in `users/`.
        ...filesNamed(app, '', foldersDownTo(file, pages).slice(1), ['vue']),
      ];
      const byName = pathsOf(path.split('/').map((name) => (name === 'index' ? [''] : segmentOf(name))));
      const [custom, aliases] = [meta('path'), meta('alias')].map((paths) =>
        paths.filter((one) => one.startsWith('/')).flatMap(colonPaths),
      ) as [string[], string[]];
      app.add([...(custom.length > 0 ? custom : byName), ...aliases], { file, line: 1, base, own: [file], frames });
    }
    addEndpoints(app, base);
  },
};

/** Nuxt 2 writes `_id`, and `_` for the rest. */
function underscoreSegment(name: string): Segment {
  return [name === '_' ? '{path:path}' : name.replace(/^_(.+)/, '{$1}')];
}

/** The strings that `definePageMeta` gives each key at its top level. Nuxt too reads them without running the page. */
function pageMeta(text: string): (key: string) => string[] {
  const [, body = ''] = /\bdefinePageMeta\(\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}/.exec(text) ?? [];
  const topLevel = body.replace(/\{(?:[^{}]|\{[^{}]*\})*\}/g, '');
  return (key) => {
    const [, value = ''] = new RegExp(String.raw`\b${key}\s*:\s*(\[[^\]]*\]|'[^']*'|"[^"]*")`).exec(topLevel) ?? [];
    return [...value.matchAll(/(['"])(.*?)\1/g)].map(([, , string = '']) => string);
  };
}

function addEndpoints(app: App, base: string): void {
  const server = inFolder(app.folder, 'server');
  for (const file of app.tree.list(server)) {
    const [, path] =
      /^\/(?:routes|(?=api\/))(.*?)(?:\/index)?(?:\.(?:get|post|put|patch|delete))?\.[jt]s$/.exec(
        file.slice(server.length),
      ) ?? [];
    if (path === undefined) continue;
    app.add(pathsOf(path.split('/').map(bracketSegment)), {
      file,
      line: 1,
      base,
      own: [file],
      frames: [],
      endpoint: true,
    });
  }
}
