import { isBuiltin } from 'node:module';
import type { Cache } from '../../../repo/cache.js';
import { folderOf, foldersAbove, inFolder, joinPath, nameOf } from '../../../repo/paths.js';
import { type Tree, readSource } from '../../../repo/tree.js';
import { getOrCreate, groupBy, isRecord } from '../../../support/collections.js';
import { parseJson } from '../../../support/json.js';
import type { Resolution, Resolver } from '../../syntax/linkage.js';
import { loadCompiler } from './parser/compiler.js';
import { parseLooseJson } from './parser/summarise.js';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.json'];
const BUILD_FOLDER = /(^|\/)(dist|build|lib|out)(\/(?:esm|cjs|src))?(?=\/|$)/;
const MAX_EXTENDS = 8;

type Json = Record<string, unknown>;

/** What a tsconfig says about bare specifiers. */
interface Aliases {
  baseUrl?: string;
  paths?: Json;
  /** The folder of the config that holds `paths`. */
  home?: string;
}

/** Finds the file that an import names, as TypeScript and Node would once the project is installed and built. */
export class JavaScriptResolver implements Resolver {
  private readonly resolutions = new Map<string, Resolution>();
  private readonly jsonFiles = new Map<string, Json | undefined>();
  private readonly aliasesByFolder = new Map<string, Aliases>();
  private packagesByName?: Map<unknown, string[]>;

  constructor(
    private readonly tree: Tree,
    private readonly cache: Cache,
  ) {}

  resolve(importer: string, specifier: string): Resolution {
    const folder = folderOf(importer);
    return getOrCreate(this.resolutions, `${folder}\0${specifier}`, () => this.resolveFrom(folder, specifier));
  }

  private readJson(path: string): Json | undefined {
    return getOrCreate(this.jsonFiles, path, () => {
      const text = readSource(this.tree, path);
      if (text === undefined) return undefined;
      // Only a file with comments is worth loading the compiler for.
      const value =
        parseJson(text) ??
        this.cache.remember(['loose-json', text], () => {
          loadCompiler(this.cache.folder);
          return parseLooseJson(path, text) ?? null;
        });
      return isRecord(value) ? value : undefined;
    });
  }

  private resolveFrom(folder: string, specifier: string): Resolution {
    if (isBuiltin(specifier)) return { kind: 'external', name: specifier.replace(/^node:/, '') };
    // Deno names a package's registry and version.
    const [, published, subpath] = /^(?:npm|jsr):(@?[^@]+)(?:@[^/]*)?(.*)$/.exec(specifier) ?? [];
    if (published !== undefined) return { kind: 'external', name: published + (subpath ?? '') };
    const isRelative = /^\.\.?(\/|$)/.test(specifier);
    const path = isRelative
      ? this.locate(joinPath(folder, specifier), specifier.endsWith('/'))
      : (this.byAlias(folder, specifier) ??
        this.byManifest(folder, specifier) ??
        this.inWorkspace(folder, specifier) ??
        this.fromSourceRoot(folder, specifier));
    if (path !== undefined) return { kind: 'file', path };
    return isRelative || /^([#/~$]|@\/)/.test(specifier) ? { kind: 'missing' } : { kind: 'external', name: specifier };
  }

  private locate(path: string | undefined, isFolder = false): string | undefined {
    if (path === undefined) return undefined;
    return (isFolder ? undefined : this.file(path)) ?? (this.tree.hasFolder(path) ? this.mainOf(path) : undefined);
  }

  private file(path: string): string | undefined {
    const sources = /\.[cm]?jsx?$/.test(path) ? [path.replace(/j(sx?)$/, 't$1'), path.replace(/\.js$/, '.tsx')] : [];
    return [...sources, path, ...EXTENSIONS.map((extension) => path + extension)].find((file) => this.tree.has(file));
  }

  private mainOf(folder: string): string | undefined {
    const { source, main, module } = this.manifest(folder) ?? {};
    return this.firstBuilt(folder, [source, main, module]) ?? this.file(inFolder(folder, 'index'));
  }

  /** A manifest names built files; we want their source. */
  private firstBuilt(folder: string, targets: readonly unknown[]): string | undefined {
    for (const target of targets) {
      if (typeof target !== 'string') continue;
      const stem = target.replace(/(\.d)?\.[cm]?[jt]sx?$/, '');
      const spellings = [stem.replace(BUILD_FOLDER, '$1src'), target, stem.replace(BUILD_FOLDER, '$1.')];
      for (const path of spellings.map((spelling) => joinPath(folder, spelling))) {
        const found = path === undefined ? undefined : (this.file(path) ?? this.file(inFolder(path, 'index')));
        if (found !== undefined) return found;
      }
    }
    return undefined;
  }

  private manifest(folder: string): Json | undefined {
    return this.readJson(inFolder(folder, 'package.json'));
  }

  private byAlias(folder: string, specifier: string): string | undefined {
    const { baseUrl, paths, home = '' } = this.aliasesFor(folder);
    const targets = mapped(paths, specifier).map((target) => joinPath(baseUrl ?? home, target));
    const candidates = baseUrl === undefined ? targets : [...targets, joinPath(baseUrl, specifier)];
    return candidates.reduce<string | undefined>((found, path) => found ?? this.locate(path), undefined);
  }

  private aliasesFor(folder: string): Aliases {
    return getOrCreate(this.aliasesByFolder, folder, () => {
      const config = ['tsconfig.json', 'jsconfig.json']
        .map((name) => inFolder(folder, name))
        .find((path) => this.tree.has(path));
      const own = config === undefined ? {} : this.readAliases(config, MAX_EXTENDS);
      return own.paths || own.baseUrl !== undefined || folder === '' ? own : this.aliasesFor(folderOf(folder));
    });
  }

  private readAliases(config: string, depth: number): Aliases {
    const { extends: bases, compilerOptions: options, references } = this.readJson(config) ?? {};
    const home = folderOf(config);
    // A config that only lists references leaves the options to them.
    const delegates = !options && Array.isArray(references) ? references.filter(isRecord).map(({ path }) => path) : [];
    const aliases: Aliases = {};
    for (const base of depth > 0 ? [bases, ...delegates].flat() : []) {
      if (typeof base !== 'string') continue;
      const path = base.startsWith('.') ? this.file(joinPath(home, base) ?? '') : this.inWorkspace(home, base);
      if (path?.endsWith('.json')) Object.assign(aliases, this.readAliases(path, depth - 1));
    }
    if (isRecord(options) && typeof options.baseUrl === 'string') aliases.baseUrl = joinPath(home, options.baseUrl);
    if (isRecord(options) && isRecord(options.paths)) Object.assign(aliases, { paths: options.paths, home });
    return aliases;
  }

  /** `imports` in package.json, and the `_moduleAliases` of module-alias. */
  private byManifest(from: string, specifier: string): string | undefined {
    const folder = [from, ...foldersAbove(from)].find((candidate) => this.manifest(candidate));
    if (folder === undefined) return undefined;
    const { imports, _moduleAliases: aliases } = this.manifest(folder) ?? {};
    const prefixed = Object.entries(isRecord(aliases) ? aliases : {})
      .filter(([alias]) => `${specifier}/`.startsWith(`${alias}/`))
      .map(([alias, target]) => `${String(target)}${specifier.slice(alias.length)}`);
    return this.firstBuilt(folder, [...mapped(imports, specifier), ...prefixed]);
  }

  /** Babel, a bundler or `NODE_PATH` may make `src` a root. Their settings are code, so the layout has to say it. */
  private fromSourceRoot(from: string, specifier: string): string | undefined {
    const folder = [from, ...foldersAbove(from)].find((candidate) => this.manifest(candidate));
    if (folder === undefined) return undefined;
    const aliased = /^(?:[@~]|src)\/(.*)/.exec(specifier)?.[1];
    if (aliased !== undefined)
      return this.locate(joinPath(folder, `src/${aliased}`)) ?? this.locate(joinPath(folder, aliased));
    const name = specifier.split('/')[0] as string;
    const isListed = [folder, ...foldersAbove(folder)]
      .flatMap((above) => Object.values(this.manifest(above) ?? {}))
      .some((section) => isRecord(section) && name in section);
    // A file may be named after the package that it sets up; a folder of ours is imported by its name.
    const root = joinPath(folder, `src/${name}`);
    const isOurs = !isListed && root !== undefined && this.tree.hasFolder(root) && !`${from}/`.startsWith(`${root}/`);
    return isOurs ? this.locate(joinPath(folder, `src/${specifier}`)) : undefined;
  }

  private inWorkspace(from: string, specifier: string): string | undefined {
    const [, name = '', rest = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    this.packagesByName ??= groupBy(
      this.tree
        .list()
        .filter((path) => nameOf(path) === 'package.json' && !path.includes('node_modules/'))
        .map(folderOf),
      (folder) => this.manifest(folder)?.name,
    );
    const folder = this.packagesByName.get(name)?.find((candidate) => this.dependsOn(from, name, candidate));
    if (folder === undefined) return undefined;
    const { exports } = this.manifest(folder) ?? {};
    const bySubpath =
      isRecord(exports) && Object.keys(exports).some((key) => key.startsWith('.')) ? exports : { '.': exports };
    return (
      this.firstBuilt(folder, mapped(bySubpath, `.${rest}`)) ??
      (rest === '' ? this.mainOf(folder) : undefined) ??
      this.firstBuilt(folder, [`.${rest}`, `src${rest}`])
    );
  }

  /** A folder may bear the name of a published package that the importer really means. */
  private dependsOn(from: string, name: string, folder: string): boolean {
    const everyPackage = [...(this.packagesByName?.values() ?? [])].flat();
    const range = [from, ...foldersAbove(from), ...everyPackage]
      .flatMap((above) => ['dependencies', 'devDependencies'].map((key) => this.manifest(above)?.[key]))
      .map((dependencies) => (isRecord(dependencies) ? dependencies[name] : undefined))
      .find((wanted) => typeof wanted === 'string');
    const major = (version: unknown): string | undefined => /\d+/.exec(String(version))?.[0];
    return range === undefined || !/^[\^~>=]*\d/.test(range) || major(range) === major(this.manifest(folder)?.version);
  }
}

/** The targets that a table of `*` patterns gives for a specifier, most specific pattern first. */
function mapped(table: unknown, specifier: string): string[] {
  const patterns = Object.entries(isRecord(table) ? table : {}).sort(
    ([a], [b]) => `${b}*`.indexOf('*') - `${a}*`.indexOf('*'),
  );
  return patterns.flatMap(([pattern, target]) => {
    const [before = '', after] = pattern.split('*');
    const matches =
      after === undefined ? pattern === specifier : specifier.startsWith(before) && specifier.endsWith(after);
    const middle = specifier.slice(before.length, specifier.length - (after?.length ?? 0));
    return matches ? leaves(target).map((path) => path.replaceAll('*', () => middle)) : [];
  });
}

function leaves(target: unknown): string[] {
  if (typeof target === 'string') return [target];
  return typeof target === 'object' && target !== null ? Object.values(target).flatMap(leaves) : [];
}
