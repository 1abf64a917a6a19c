import { posix } from 'node:path';
import { folderOf } from '../../repo/paths.js';
import { getOrCreate } from '../../support/collections.js';
import { passesThroughStar, type Resolution } from '../syntax/linkage.js';
import { optionsOf, whenPresent } from './choices.js';
import { repositoryPath, spellUrl } from './file-system.js';
import type { Machine } from './machine.js';
import { Module } from './scope.js';
import { runBlock } from './statements.js';
import {
  ABSENT,
  Deferred,
  isOpaque,
  tick,
  Unknown,
  UNKNOWN,
  unknownFrom,
  type External,
  type Value,
} from './values.js';

/** Finds modules, runs each at most once, and reads their exports. */
export class Loader {
  /** Files that were loaded by a computed name, and so are imported by no statement. */
  readonly loadedByName = new Set<string>();
  /** The files that have run, in order. */
  readonly started: Module[] = [];
  /** The imports that were taken for installed packages, though no manifest lists them. */
  private readonly undeclared = new Set<string>();
  entry?: Module;
  private readonly modules = new Map<string, Module>();
  private readonly searching = new Set<Module>();

  constructor(private readonly machine: Machine) {}

  file(path: string): Module {
    return this.moduleOf({ kind: 'file', path }) as Module;
  }

  /** What a specifier names. A module that may have routes runs now, in its turn; the others when they are needed. */
  open(importer: Module, specifier: string): Value {
    const resolution = this.machine.environment.resolver.resolve(importer.file, relativeSpecifier(importer, specifier));
    if (resolution.kind === 'missing') return new Unknown(`the import of ${specifier}, which matches no file`, true);
    if (resolution.kind === 'external' && resolution.isUndeclared) this.undeclared.add(resolution.name);
    const module = this.moduleOf(resolution);
    if (resolution.kind === 'file' && module instanceof Module) module.hides ??= resolution.hides;
    return this.runIfEager(module);
  }

  isUndeclared({ name, from }: External): boolean {
    return from ? this.isUndeclared(from) : this.undeclared.has(name);
  }

  /** A package's module of that name, or ABSENT. */
  submodule(parent: Module, name: string): Value {
    const resolution = this.machine.environment.resolver.submodule?.(parent.resolution, name);
    return resolution ? this.runIfEager(this.moduleOf(resolution)) : ABSENT;
  }

  /** `import(x)`, `require(x)` and `import_module(x)`. A specifier that `isSpeltOut` is an import like any other. */
  importDynamically(importer: Module, specifier: Value, isSpeltOut = false): Value {
    return this.machine.across(spellUrl(this.machine, specifier), (name) => {
      if (typeof name !== 'string') return new Unknown(unknownFrom(name).cause ?? 'an import by a computed name', true);
      const module = this.open(importer, name);
      if (module instanceof Module && module.file && !isSpeltOut) this.loadedByName.add(module.file);
      return module;
    });
  }

  run(module: Module): Module {
    if (module.started) return module;
    const { machine } = this;
    const parents = module.file ? machine.environment.resolver.parentPackages?.(module.file) : undefined;
    for (const parent of parents ?? []) this.run(this.file(parent));
    if (module.started) return module;
    module.started = true;
    const summary = module.file ? machine.environment.summaryOf(module.file) : undefined;
    if (summary?.error)
      machine.report(
        { file: module.file, line: summary.error.line },
        `this file does not parse, so routes may be missing: ${summary.error.message}`,
      );
    if (summary) {
      this.started.push(module);
      const from = tick();
      const { stack, place } = machine;
      const { modules } = machine.semantics;
      machine.stack = [];
      for (const [name, value] of Object.entries(modules.variables(machine, module)))
        module.scope.entries.set(name, value);
      module.isRouting =
        module === this.entry ||
        machine.environment.runsEagerly(module.file) ||
        modules.leadsToRouting?.(machine, module) === true;
      const body = modules.start?.(machine, module, summary.body) ?? summary.body;
      machine.effort.afresh(!module.isRouting, () => runBlock(machine, body, module.scope));
      Object.assign(machine, { stack, place });
      module.ran = { from, to: tick() };
    } else module.handle.entries.set('exports', UNKNOWN);
    module.finished = true;
    return module;
  }

  exportOf(module: Module, name: string): Value {
    return this.machine.semantics.modules.exportOf(this.machine, this.run(module), name);
  }

  namesOf(module: Module): string[] {
    this.run(module);
    if (this.searching.has(module)) return [];
    this.searching.add(module);
    const { semantics } = this.machine;
    const own = semantics.modules.ownNames(this.machine, module);
    const inherited = module.stars.flatMap((star) => (star instanceof Module ? this.namesOf(star) : []));
    this.searching.delete(module);
    return [...new Set([...(own as string[]), ...inherited.filter((name) => passesThroughStar(semantics, name))])];
  }

  /** A name that came by `import *` or `export *`, or ABSENT. */
  fromStars(module: Module, name: string): Value {
    if (module.stars.length === 0 || this.searching.has(module)) return ABSENT;
    if (!passesThroughStar(this.machine.semantics, name)) return ABSENT;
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

  /** A name that the module exports, itself or through a star, or ABSENT. */
  lookUp(module: Module, name: string): Value {
    const local = this.machine.semantics.exports === 'everything' ? name : module.exports.get(name);
    const value = local !== undefined && module.scope.entries.has(local) ? module.scope.entries.get(local) : ABSENT;
    // `from . import routes` in a package asks that very package for `routes`.
    const isAsking = (option: Value): boolean => option instanceof Deferred && option.state === 'running';
    if (value === ABSENT || optionsOf(value).some(isAsking)) return this.fromStars(module, name);
    return whenPresent(value);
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
    if (!(module instanceof Module) || module.started) return module;
    const { environment } = this.machine;
    if (!module.file || environment.runsEagerly(module.file)) return this.run(module);
    for (const parent of environment.resolver.parentPackages?.(module.file) ?? [])
      if (environment.runsEagerly(parent)) this.run(this.file(parent));
    return module;
  }
}

/** Programs that compute a module's name make it absolute. */
function relativeSpecifier(importer: Module, specifier: string): string {
  const path = specifier.startsWith('/') || specifier.startsWith('file:') ? repositoryPath(specifier) : undefined;
  return path === undefined ? specifier : `./${posix.relative(`/${folderOf(importer.file)}`, `/${path}`)}`;
}
