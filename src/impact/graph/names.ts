import { folderOf, inFolder } from '../../repo/paths.js';
import { LANGUAGES } from '../../source/languages/index.js';
import { COMMON_JS, SPREAD } from '../../source/symbols/model.js';
import { isInner, OWN_MODULE, specifierOf, stepsOf, type Term } from '../../source/symbols/terms.js';
import { isPackageFile, passesThroughStar, type Resolution } from '../../source/syntax/linkage.js';
import { getOrCreate, groupBy } from '../../support/collections.js';
import type { FileSymbols, Sym } from './symbols.js';

/** What a name of a module stands for. */
export type Named =
  /** With a `member`, it is that member of what the symbol holds, as where `module.exports` is an instance. */
  | { kind: 'symbol'; symbol: Sym; member?: string }
  | { kind: 'module'; file?: FileSymbols; folders: string[] }
  /** From a package or the language. `depth` counts the members taken since its module. */
  | { kind: 'external'; name: string; depth: number; isGlobal?: true }
  | { kind: 'missing' };

export type ModuleValue = Named & { kind: 'module' };

const PACKAGE_LAYOUTS = LANGUAGES.flatMap(({ symbols }) => symbols.packages ?? []);
const MISSING: Named[] = [{ kind: 'missing' }];

/** Follows names through imports, barrels and packages to their declarations. */
export class Names {
  private readonly exported = new Map<FileSymbols, Map<string, Named[]>>();
  private readonly searching = new Set<string>();
  private cyclesCut = 0;
  private sharedScopes?: Map<string, FileSymbols[]>;

  constructor(private readonly files: ReadonlyMap<string, FileSymbols>) {}

  /** The root of a term in `file`. */
  root(file: FileSymbols, root: string): Named[] {
    const specifier = specifierOf(root);
    if (specifier !== undefined) return [this.moduleOf(file.imports.get(specifier))];
    if (isInner(root)) return symbolsOf(file.declared.get(root));
    if (root === OWN_MODULE && file.traits.receiver === 'this') return [moduleValue(file)];
    if (file.traits.folderScope) return this.seenFrom(file, root);
    const found = exportsEverything(file) ? this.offeredBy(file, root) : symbolsOf(file.declared.get(root));
    return found.length > 0 ? found : [{ kind: 'external', name: root, depth: 1, isGlobal: true }];
  }

  member(module: ModuleValue, name: string): Named[] {
    const { file, folders } = module;
    const own = file ? this.offeredBy(file, name) : [];
    if (own.length > 0) return own;
    const shared = folders.flatMap((folder) => this.declaredIn(folder, name));
    if (shared.length > 0) return shared;
    for (const path of folders.map((folder) => inFolder(folder, name))) {
      const [child] = PACKAGE_LAYOUTS.flatMap(
        ({ initialiser, extension }) =>
          this.files.get(`${path}/${initialiser}`) ?? this.files.get(path + extension) ?? [],
      );
      if (child) return [moduleValue(child)];
    }
    if (file && !exportsEverything(file)) return this.undeclaredExport(module, file, name);
    const lazy = symbolsOf(file?.traits.packages && file.declared.get(file.traits.packages.lazyMember));
    if (lazy.length > 0)
      return [...lazy, ...[...this.files.values()].flatMap((other) => symbolsOf(other.declared.get(name)))];
    const below = folders.map((folder) => inFolder(folder, name));
    const isPackage = below.some((folder) => [...this.files.keys()].some((path) => path.startsWith(`${folder}/`)));
    return isPackage ? [{ kind: 'module', folders: below }] : MISSING;
  }

  /** All that a module offers, for code that hands the module itself around. */
  everythingIn({ file }: ModuleValue, seen = new Set<FileSymbols>()): Sym[] {
    if (!file || seen.has(file)) return [];
    seen.add(file);
    const names = [...file.exports.keys(), ...(exportsEverything(file) ? file.declared.keys() : [])].filter(
      (name) => !isInner(name),
    );
    return [...names.flatMap((name) => this.offeredBy(file, name)), ...this.starsOf(file)].flatMap((value) =>
      value.kind === 'symbol' ? value.symbol : value.kind === 'module' ? this.everythingIn(value, seen) : [],
    );
  }

  /** What `require` gives where the module assigns `module.exports`. */
  assignedExports({ file }: ModuleValue): Named[] {
    return file && !exportsEverything(file) ? this.offeredBy(file, COMMON_JS) : [];
  }

  /** In a language whose folders are scopes. */
  private seenFrom(file: FileSymbols, name: string): Named[] {
    const starred = this.starsOf(file).flatMap((star) => (star.kind === 'module' ? star.folders : []));
    const imported = [...file.imports.values()].filter(
      (target) => target.kind === 'namespace' && target.declaredAs === name,
    );
    const declared = [folderOf(file.path), ...starred].flatMap((folder) => this.declaredIn(folder, name));
    const found = declared.length > 0 ? declared : imported.map((target) => this.moduleOf(target));
    return found.length > 0 ? found : [{ kind: 'external', name, depth: 1 }];
  }

  private declaredIn(folder: string, name: string): Named[] {
    this.sharedScopes ??= groupBy(
      [...this.files.values()].filter(({ traits }) => traits.folderScope),
      ({ path }) => folderOf(path),
    );
    return (this.sharedScopes.get(folder) ?? []).flatMap(({ declared }) => symbolsOf(declared.get(name)));
  }

  private undeclaredExport(module: ModuleValue, file: FileSymbols, name: string): Named[] {
    const assigned = this.assignedExports(module);
    if (name === file.traits.defaultExport) return assigned.length > 0 ? assigned : [module];
    const whole = assigned.length > 0 || !file.path.endsWith('.json') ? assigned : this.offeredBy(file, 'default');
    if (whole.length > 0) return whole.flatMap((value) => this.plainMember(value, name));
    if (name === 'then') return symbolsOf(this.everythingIn(module));
    const foreign = this.starsOf(file).filter(({ kind }) => kind === 'external');
    return foreign.length > 0 ? foreign : MISSING;
  }

  private offeredBy(file: FileSymbols, name: string): Named[] {
    const answers = getOrCreate(this.exported, file, () => new Map<string, Named[]>());
    const known = answers.get(name);
    if (known) return known;
    const found = exportsEverything(file) ? symbolsOf(file.declared.get(name)) : [];
    const aliases = file.exports.get(name);
    const leadsOn = aliases !== undefined || file.source.outline.stars.length > 0;
    if (!leadsOn) {
      answers.set(name, found);
      return found;
    }

    const question = `${file.path}#${name}`;
    if (this.searching.has(question)) {
      this.cyclesCut++;
      return [];
    }
    const cutBefore = this.cyclesCut;
    this.searching.add(question);
    for (const term of aliases ?? []) found.push(...this.alias(file, term));
    for (const star of found.length === 0 && passesThroughStar(file.traits, name) ? this.starsOf(file) : []) {
      if (star.kind === 'module' && star.file) found.push(...this.offeredBy(star.file, name));
    }
    this.searching.delete(question);
    // An answer given in the middle of a cycle of re-exports may be incomplete.
    if (this.searching.size === 0 || this.cyclesCut === cutBefore) answers.set(name, found);
    return found;
  }

  private alias(file: FileSymbols, term: Term): Named[] {
    const steps = stepsOf(term);
    let values = this.root(file, steps[0] ?? '');
    for (const step of steps.slice(1)) {
      const members: Named[] = [];
      for (const value of values) members.push(...this.plainMember(value, step));
      values = members;
    }
    return values;
  }

  private plainMember(value: Named, name: string): Named[] {
    if (value.kind === 'module') return this.member(value, name);
    if (value.kind === 'external') return [externalMember(value, name)];
    const members = value.kind === 'symbol' && value.symbol.unit.kind === 'object' ? value.symbol.members : undefined;
    if (members?.has(name) && !members.has(SPREAD)) return symbolsOf(members.get(name));
    return [value.kind === 'symbol' && value.member === undefined ? { ...value, member: name } : value];
  }

  private starsOf(file: FileSymbols): Named[] {
    return file.source.outline.stars.map((specifier) => this.moduleOf(file.imports.get(specifier)));
  }

  private moduleOf(resolution: Resolution | undefined): Named {
    if (resolution?.kind === 'external') return { kind: 'external', name: resolution.name, depth: 0 };
    if (resolution?.kind === 'namespace') return { kind: 'module', folders: resolution.folders };
    const file = resolution?.kind === 'file' ? this.files.get(resolution.path) : undefined;
    return file ? moduleValue(file) : { kind: 'missing' };
  }
}

export function externalMember({ name, depth }: Named & { kind: 'external' }, member: string): Named {
  return { kind: 'external', name: `${name}.${member}`, depth: depth + 1 };
}

export function symbolsOf(symbols: readonly Sym[] = []): Named[] {
  return symbols.map((symbol) => ({ kind: 'symbol', symbol }));
}

function moduleValue(file: FileSymbols): Named {
  return { kind: 'module', file, folders: isPackageFile(file.traits, file.path) ? [folderOf(file.path)] : [] };
}

function exportsEverything({ traits }: FileSymbols): boolean {
  return traits.exports === 'everything';
}
