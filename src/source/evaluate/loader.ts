import { getOrCreate } from '../../support/collections.js';
import type { Resolution } from '../modules/modules.js';
import { choose, optionsOf, whenPresent } from './choices.js';
import { absolutePath, repositoryPath, spellUrl } from './file-system.js';
import type { Machine } from './machine.js';
import { Module } from './scope.js';
import { runBlock } from './statements.js';
import {
  ABSENT,
  Deferred,
  External,
  isOpaque,
  Native,
  record,
  Table,
  Unknown,
  UNKNOWN,
  unknownFrom,
  withMethods,
  type Value,
} from './values.js';
import { folderOf } from '../../repo/paths.js';
import { posix } from 'node:path';

/** Finds modules, runs each at most once, and reads their exports. */
export class Loader {
  /** Files that were loaded by a computed name, and so are imported by no statement. */
  readonly loadedByName = new Set<string>();
  entry?: Module;
  private readonly modules = new Map<string, Module>();
  private readonly searching = new Set<Module>();

  constructor(private readonly machine: Machine) {}

  file(path: string): Module {
    return this.moduleOf({ kind: 'file', path }) as Module;
  }

  /** What a specifier names. A module that may have routes runs now, in its turn; the others when they are needed. */
  open(importer: Module, specifier: string): Value {
    const resolution = this.machine.environment.modules.resolve(importer.file, relativeSpecifier(importer, specifier));
    if (resolution.kind === 'missing') return new Unknown(`the import of ${specifier}, which matches no file`, true);
    return this.runIfEager(this.moduleOf(resolution));
  }

  /** A Python package's module of that name, or ABSENT. */
  submodule(parent: Module, name: string): Value {
    const resolution = this.machine.environment.modules.submodule(parent.resolution, name);
    return resolution ? this.runIfEager(this.moduleOf(resolution)) : ABSENT;
  }

  /** `import(x)`, `require(x)` and `import_module(x)`. */
  importDynamically(importer: Module, specifier: Value): Value {
    return this.machine.across(spellUrl(this.machine, specifier), (name) => {
      if (typeof name !== 'string') return new Unknown(unknownFrom(name).cause ?? 'an import by a computed name', true);
      const module = this.open(importer, name);
      if (module instanceof Module && module.file) this.loadedByName.add(module.file);
      return module;
    });
  }

  run(module: Module): Module {
    if (module.started) return module;
    const { machine } = this;
    const { modules } = machine.environment;
    if (machine.python && module.file)
      for (const parent of modules.parentPackages(module.file)) this.run(this.file(parent));
    if (module.started) return module;
    module.started = true;
    const summary = module.file ? modules.summary(module.file) : undefined;
    if (summary?.error)
      machine.report(
        { file: module.file, line: summary.error.line },
        `this file does not parse, so routes may be missing: ${summary.error.message}`,
      );
    if (summary) {
      const { stack, place } = machine;
      machine.stack = [];
      this.defineModuleVariables(module);
      module.isRouting = module === this.entry || machine.environment.runsEagerly(module.file);
      machine.effort.afresh(!module.isRouting, () => runBlock(machine, summary.body, module.scope));
      Object.assign(machine, { stack, place });
    } else module.commonJs.entries.set('exports', UNKNOWN);
    module.finished = true;
    return module;
  }

  /** The value that `require` gives. */
  required(module: Value): Value {
    if (!(module instanceof Module)) return module;
    const read = (): Value =>
      isEsModule(this.run(module)) ? module : whenPresent(module.commonJs.entries.get('exports'));
    return module.started ? read() : this.machine.defer(read);
  }

  exportOf(module: Module, name: string): Value {
    this.run(module);
    if (this.machine.python) return this.attributeOf(module, name);
    if (!isEsModule(module)) {
      const exports = this.required(module);
      if (name !== 'default') return this.machine.get(exports, name);
      return exports instanceof Table && exports.entries.has('default') ? exports.entries.get('default') : exports;
    }
    const found = this.lookUp(module, name);
    return found !== ABSENT ? found : module.finished ? undefined : UNKNOWN;
  }

  namesOf(module: Module): string[] {
    this.run(module);
    if (this.searching.has(module)) return [];
    this.searching.add(module);
    const exports = this.machine.python || isEsModule(module) ? undefined : this.required(module);
    const own =
      exports instanceof Table
        ? ['default', ...exports.entries.keys()]
        : [...(this.machine.python ? module.scope.entries : module.exports).keys()];
    const inherited = module.stars.flatMap((star) => (star instanceof Module ? this.namesOf(star) : []));
    this.searching.delete(module);
    return [...new Set([...(own as string[]), ...inherited.filter((name) => name !== 'default')])];
  }

  /** A name that came by `import *` or `export *`, or ABSENT. */
  fromStars(module: Module, name: string): Value {
    if (module.stars.length === 0 || this.searching.has(module) || name === 'default') return ABSENT;
    this.searching.add(module);
    let found: Value = ABSENT;
    for (const star of module.stars.toReversed()) {
      if (star instanceof Module) found = this.lookUp(this.run(star), name);
      else if (!isOpaque(this.machine.get(star, name))) found = this.machine.get(star, name);
      if (found !== ABSENT) break;
    }
    this.searching.delete(module);
    return found;
  }

  private lookUp(module: Module, name: string): Value {
    const local = this.machine.python ? name : module.exports.get(name);
    const value = local !== undefined && module.scope.entries.has(local) ? module.scope.entries.get(local) : ABSENT;
    // `from . import routes` in a package asks that very package for `routes`.
    const isAsking = (option: Value): boolean => option instanceof Deferred && option.state === 'running';
    if (value === ABSENT || optionsOf(value).some(isAsking)) return this.fromStars(module, name);
    return whenPresent(value);
  }

  private attributeOf(module: Module, name: string): Value {
    const found = this.lookUp(module, name);
    if (found !== ABSENT) return found;
    const submodule = this.submodule(module, name);
    if (submodule !== ABSENT) return submodule;
    if (module.resolution.kind === 'namespace') return this.machine.external(`${module.resolution.name}.${name}`);
    const hook = module.scope.entries.get('__getattr__');
    return hook ? this.machine.call(hook, [name], { site: this.machine.place }) : UNKNOWN;
  }

  private moduleOf(resolution: Resolution): Value {
    if (resolution.kind === 'external') return this.machine.external(resolution.name);
    return getOrCreate(
      this.modules,
      JSON.stringify(resolution.kind === 'file' ? resolution.path : resolution),
      () => new Module(resolution),
    );
  }

  private runIfEager(module: Value): Value {
    if (
      module instanceof Module &&
      !module.started &&
      (!module.file || this.machine.environment.runsEagerly(module.file))
    )
      this.run(module);
    return module;
  }

  private defineModuleVariables(module: Module): void {
    const [file, folder] = [absolutePath(module.file), absolutePath(folderOf(module.file))];
    const variables = this.machine.python
      ? this.pythonVariables(module, file, folder)
      : this.nodeVariables(module, file, folder);
    for (const [name, value] of Object.entries(variables)) module.scope.entries.set(name, value);
  }

  private pythonVariables(module: Module, file: string, folder: string): Record<string, Value> {
    const name = this.machine.environment.modules.moduleName(module.file);
    return {
      // A server's entry is either imported by its runner or run as a script.
      __name__: module === this.entry ? choose([name, '__main__'], true) : name,
      __package__: file.endsWith('/__init__.py') ? name : name.split('.').slice(0, -1).join('.'),
      __file__: file,
      __path__: folder,
    };
  }

  private nodeVariables(module: Module, file: string, folder: string): Record<string, Value> {
    const require = new Native(({ args }) =>
      this.machine.across(this.importDynamically(module, args[0]), (found) => this.required(found)),
    );
    require.missing = (name) => new External(`require.${name}`);
    withMethods(
      {
        resolve: ({ args }) =>
          this.machine.across(args[0], (name) =>
            typeof name === 'string' && name.startsWith('.') ? posix.join(folder, name) : name,
          ),
      },
      require,
    );
    const meta = record({
      url: `file://${file}`,
      dirname: folder,
      filename: file,
      env: this.machine.external('environment'),
      glob: this.machine.external('import.meta.glob'),
    });
    meta.open = module.commonJs.open = true;
    return {
      require,
      module: module.commonJs,
      exports: module.commonJs.entries.get('exports'),
      __dirname: folder,
      __filename: file,
      'import.meta': meta,
    };
  }
}

function isEsModule({ exports, stars }: Module): boolean {
  return exports.size > 0 || stars.length > 0;
}

/** Programs that compute a module's name make it absolute. */
function relativeSpecifier(importer: Module, specifier: string): string {
  const path = specifier.startsWith('/') || specifier.startsWith('file:') ? repositoryPath(specifier) : undefined;
  return path === undefined ? specifier : `./${posix.relative(`/${folderOf(importer.file)}`, `/${path}`)}`;
}
