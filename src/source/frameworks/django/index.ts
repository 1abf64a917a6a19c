import { posix } from 'node:path';
import { foldersAbove, inFolder } from '../../../repo/paths.js';
import { shellQuote } from '../../../support/text.js';
import { python } from '../../languages/python/index.js';
import type { Framework } from '../framework.js';
import { ninjaModels } from './ninja.js';
import { restRouters } from './rest-routers.js';
import { Settings } from './settings.js';
import { UrlTables } from './url-tables.js';
import { Views } from './views.js';

export const django: Framework = {
  name: 'django',
  title: 'Django',
  language: python,
  dispatch: 'ordered',
  mention: /\burlpatterns\b|\b(re_)?path\(\s*r?f?['"].*,|\bNinja\w*API\b|\.add_router\(/,
  creation: /\bDJANGO_SETTINGS_MODULE\b|^ROOT_URLCONF\b/m,
  entryIsApp: true,
  givesWay: true,
  loadsByName: /(^|\/)(\w*settings|models|admin|apps|[aw]sgi|templatetags)(\/.+)?\.py$/,
  registers: ['api_operation'],
  mounts: ['add_router'],
  startCommand(tree, entry) {
    const scripts = foldersAbove(entry).map((folder) => inFolder(folder, 'manage.py'));
    const script = posix.normalize(scripts.find((file) => tree.has(file)) ?? 'manage.py');
    return `python ${shellQuote(script)} runserver --noreload 127.0.0.1:$PORT`;
  },
  model(routing, machine) {
    const settings = new Settings(machine);
    const views = new Views(machine);
    const tables = new UrlTables(routing, machine, views, settings);
    return {
      patterns: views.patterns(),
      exports: {
        'django.conf.settings': settings.object,
        ...views.models(),
        ...tables.models(),
        ...restRouters(machine, views),
        ...ninjaModels(routing, machine),
      },
      serveModule: (entry) => tables.serve(entry),
      adopt: () => tables.serve(settings.rootUrlModule()),
    };
  },
};
