import { folderOf, inFolder } from '../../../repo/paths.js';
import type { CodeRange } from '../../../routes/table.js';
import { optionsOf, setting } from '../../evaluate/choices.js';
import type { Machine } from '../../evaluate/machine.js';
import { Module } from '../../evaluate/scope.js';
import { ABSENT, List, Table, type Value } from '../../evaluate/values.js';
import { importObject } from '../../languages/python/library/modules.js';
import type { ModuleSummary } from '../../syntax/summary.js';
import { flatten } from '../../syntax/walk.js';
import { locate, unwrap } from '../handlers.js';

const VARIABLE = 'DJANGO_SETTINGS_MODULE';
/** `setdefault("NAME", "a.b")`, `environ["NAME"] = "a.b"` and `NAME=a.b`. */
const NAMES_SETTINGS = new RegExp(String.raw`^[^#\n]*\b${VARIABLE}['"\]]*\s*[,=]\s*['"]?([\w.]+)`, 'gm');
const LAUNCHERS = ['manage.py', 'wsgi.py', 'asgi.py', '__init__.py', '.env.example', 'Dockerfile'];
/** Django's own defaults, of the settings that URL modules read. */
const DEFAULTS: Record<string, Value> = { DEBUG: false, APPEND_SLASH: true, LANGUAGE_CODE: 'en-us', MEDIA_URL: '' };
/** What Django imports from each installed app. */
const APP_MODULES = /^(?:__init__|apps|models|admin|models\/__init__|admin\/__init__|templatetags\/\w+)\.py$/;
const DOTTED_NAME = /^[A-Za-z_]\w*(?:\.\w+)+$/;

export function declarationOf(summary: ModuleSummary | undefined, name: string): Omit<CodeRange, 'file'> | undefined {
  const found = flatten(summary?.body ?? []).find(
    (statement) => statement.kind === 'declare' && statement.target.kind === 'name' && statement.target.name === name,
  );
  return found && { line: found.line, endLine: found.endLine };
}

/** The project's settings module. Its values are defaults, since a deployment may have another. */
export class Settings {
  /** `django.conf.settings`. */
  readonly object = new Table();
  private found?: { module?: Module };

  constructor(private readonly machine: Machine) {
    this.object.missing = (name) =>
      machine.environment.settings.get(name) ?? setting(this.valueOf(name), `settings.${name}`);
  }

  /** Where the entry only launches the project, as `manage.py` does, or is its settings. */
  rootUrlModule(): Module | undefined {
    const name = this.machine.byDefault(this.valueOf('ROOT_URLCONF'));
    return typeof name === 'string' ? this.open(name) : undefined;
  }

  /**
   * The code that the settings name by its dotted path, such as middleware and authentication classes. Django may run
   * it for any request.
   */
  namedCode(): { site: CodeRange }[] {
    const { machine } = this;
    const module = this.module();
    const names = module ? machine.loader.namesOf(module).filter((name) => /^[A-Z][A-Z\d_]*$/.test(name)) : [];
    return names
      .filter((name) => !name.endsWith('_APPS'))
      .flatMap((setting) =>
        this.textsIn(this.valueOf(setting))
          .filter((name) => DOTTED_NAME.test(name) && !this.open(name))
          .filter((name) => this.open(name.slice(0, name.lastIndexOf('.'))))
          .flatMap((name) => {
            const from = { file: module?.file ?? '', line: 1, endLine: 1 };
            const site = locate(unwrap(machine, importObject(machine, name, { site: from })));
            return site ? { site: { file: site.file, line: site.line, endLine: site.endLine } } : [];
          }),
      );
  }

  /** The middleware, and the classes by which REST framework admits a request where a view names none. */
  guardNames(): string[] {
    const rest = this.machine.byDefault(this.valueOf('REST_FRAMEWORK'));
    const defaults = ['AUTHENTICATION', 'PERMISSION', 'THROTTLE'].map((kind) =>
      rest instanceof Table ? rest.entries.get(`DEFAULT_${kind}_CLASSES`) : undefined,
    );
    return [this.valueOf('MIDDLEWARE'), ...defaults].flatMap((value) => this.textsIn(value));
  }

  /** Notes the files that Django loads for the project's own installed apps. */
  noteInstalledApps(): void {
    const { loader, environment } = this.machine;
    for (const name of this.textsIn(this.valueOf('INSTALLED_APPS'))) {
      // An app is named by its package, or by its configuration class.
      const app = this.open(name) ?? this.open(name.split('.').slice(0, -1).join('.'));
      if (!app) continue;
      const folders = app.resolution.kind === 'namespace' ? app.resolution.folders : [folderOf(app.file)];
      for (const folder of folders) {
        const files = environment.tree.list(folder).filter((file) => APP_MODULES.test(file.slice(folder.length + 1)));
        for (const file of files) loader.loadedByName.add(file);
      }
    }
  }

  private valueOf(name: string): Value {
    const module = this.module();
    const value = module ? this.machine.loader.lookUp(this.machine.loader.run(module), name) : ABSENT;
    return value === ABSENT ? DEFAULTS[name] : value;
  }

  private module(): Module | undefined {
    this.found ??= { module: this.find() };
    return this.found.module;
  }

  private find(): Module | undefined {
    const { loader, environment } = this.machine;
    const entry = loader.entry;
    if (!entry) return undefined;
    const named = environment.manifests(LAUNCHERS).flatMap((text) => [...text.matchAll(NAMES_SETTINGS)]);
    const names = [environment.settings.get(VARIABLE), ...named.map(([, name]) => name)];
    const beside = ['settings.py', 'settings/__init__.py'].map((name) => inFolder(folderOf(entry.file), name));
    const file = [
      declarationOf(environment.summaryOf(entry.file), 'ROOT_URLCONF') && entry.file,
      ...names.map((name) => (typeof name === 'string' ? this.open(name)?.file : undefined)),
      ...beside.filter((path) => environment.tree.has(path)),
    ].find(Boolean);
    if (file === undefined) return undefined;
    loader.loadedByName.add(file);
    return loader.file(file);
  }

  private open(name: string): Module | undefined {
    const { loader } = this.machine;
    const module = loader.entry && name !== '' ? loader.open(loader.entry, name) : undefined;
    return module instanceof Module ? module : undefined;
  }

  private textsIn(value: Value, depth = 0): string[] {
    return optionsOf(this.machine.peek(value)).flatMap((option) => {
      if (typeof option === 'string') return option;
      const parts = option instanceof List ? option.items : option instanceof Table ? [...option.entries.values()] : [];
      return depth < 5 ? parts.flatMap((part) => this.textsIn(part, depth + 1)) : [];
    });
  }
}
