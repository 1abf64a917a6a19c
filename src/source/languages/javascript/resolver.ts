import { isBuiltin } from 'node:module';
import type { Cache } from '../../../repo/cache.js';
import { folderOf, foldersAbove, inFolder, isBelow, joinPath, nameOf } from '../../../repo/paths.js';
import { type Tree, readSource } from '../../../repo/tree.js';
import { getOrCreate, groupBy, isRecord } from '../../../support/collections.js';
import { parseJson } from '../../../support/json.js';
import { library } from '../../../support/libraries.js';
import type { Resolution, Resolver } from '../../syntax/linkage.js';
import { loadSyntax } from './parser/compiler.js';
import { parseLooseJson } from './parser/summarise.js';
import { bySubpath, targetsFor } from './subpaths.js';
import { aliasedPaths, TsConfigs, type Json } from './tsconfig.js';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.json'];
const BUILD_FOLDER = /(^|\/)(dist|build|lib|out)(\/(?:esm|cjs|src))?(?=\/|$)/;
/** Unlike `lib`, these hold nothing but built files, even where they are committed. */
const BUILT = /(^|\/)(dist|build|out)\//;
const PACKAGE_NAME = /^((?:@[^/]+\/)?[^/]+)(.*)$/;
const DEPENDENCIES = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

/** Finds the file that an import names, as TypeScript and Node would once the project is installed and built. */
export class JavaScriptResolver implements Resolver {
  private readonly resolutions = new Map<string, Resolution>();
  private readonly jsonFiles = new Map<string, Json | undefined>();
  private readonly configs: TsConfigs;
  private packagesByName?: Map<unknown, string[]>;

  constructor(
    private readonly tree: Tree,
    private readonly cache: Cache,
  ) {
    this.configs = new TsConfigs({
      tree,
      readJson: (path) => this.readJson(path),
      inPackage: (from, specifier) => this.configsInPackage(from, specifier),
    });
  }

  resolve(importer: string, specifier: string): Resolution {
    const folder = folderOf(importer);
    if (isBuiltin(specifier)) return this.builtin(importer, specifier);
    return getOrCreate(this.resolutions, `${folder}\0${specifier}`, () => this.resolveFrom(folder, specifier));
  }

  private readJson(path: string): Json | undefined {
    return getOrCreate(this.jsonFiles, path, () => {
      const text = readSource(this.tree, path);
      if (text === undefined) return undefined;
      // Only a file with comments is worth loading the parser for.
      const value =
        parseJson(text) ??
        this.cache.remember(['loose-json', text], () => {
          loadSyntax();
          return parseLooseJson(path, text) ?? null;
        });
      return isRecord(value) ? value : undefined;
    });
  }

  /** For TypeScript, an alias may hide one of Node's modules from the files outside it. */
  private builtin(importer: string, specifier: string): Resolution {
    const path = /\.[cm]?tsx?$/.test(importer) ? this.byAlias(folderOf(importer), specifier) : undefined;
    const isHidden = path !== undefined && nameOf(path).startsWith('index.') && !isBelow(importer, folderOf(path));
    return isHidden
      ? { kind: 'file', path, hides: specifier }
      : { kind: 'external', name: specifier.replace(/^node:/, '') };
  }

  private resolveFrom(folder: string, specifier: string): Resolution {
    // Deno names a package's registry and version.
    const [, published, subpath] = /^(?:npm|jsr):(@?[^@]+)(?:@[^/]*)?(.*)$/.exec(specifier) ?? [];
    if (published !== undefined) return { kind: 'external', name: published + (subpath ?? '') };
    const isRelative = /^\.\.?(\/|$)/.test(specifier);
    const path = isRelative
      ? this.locate(joinPath(folder, specifier), /(^|\/)\.{0,2}$/.test(specifier))
      : (this.byAlias(folder, specifier) ??
        this.byManifest(folder, specifier) ??
        this.inWorkspace(folder, specifier) ??
        this.fromSourceRoot(folder, specifier));
    if (path !== undefined) return { kind: 'file', path };
    if (isRelative || /^([#/~$]|@\/)/.test(specifier)) return { kind: 'missing' };
    const declared = this.dependenciesAbove(folder);
    const name = PACKAGE_NAME.exec(specifier)?.[1] ?? '';
    const isUndeclared = declared.length > 0 && !declared.some(([, ranges]) => name in ranges);
    return { kind: 'external', name: specifier, ...(isUndeclared && { isUndeclared }) };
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
      const source = stem.replace(BUILD_FOLDER, '$1src');
      const likeliest = BUILT.test(target) || target.endsWith('.d.ts') ? [source, target] : [target, source];
      const spellings = [...likeliest, stem.replace(BUILD_FOLDER, '$1.')];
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
    return this.configs
      .aliasesFor(folder)
      .flatMap((aliases) => aliasedPaths(aliases, specifier))
      .reduce<string | undefined>((found, path) => found ?? this.locate(path), undefined);
  }

  private conditionsFor(folder: string): string[] {
    return this.configs.aliasesFor(folder).flatMap(({ conditions = [] }) => conditions);
  }

  /** `imports` in package.json, and the `_moduleAliases` of module-alias. */
  private byManifest(from: string, specifier: string): string | undefined {
    const folder = [from, ...foldersAbove(from)].find((candidate) => this.manifest(candidate));
    if (folder === undefined) return undefined;
    const { imports, _moduleAliases: aliases } = this.manifest(folder) ?? {};
    const prefixed = Object.entries(isRecord(aliases) ? aliases : {})
      .filter(([alias]) => `${specifier}/`.startsWith(`${alias}/`))
      .map(([alias, target]) => `${String(target)}${specifier.slice(alias.length)}`);
    return this.firstBuilt(folder, [...targetsFor(imports, specifier, this.conditionsFor(from)), ...prefixed]);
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
    const [, name = '', rest = ''] = PACKAGE_NAME.exec(specifier) ?? [];
    const folder = this.packageFolder(from, name);
    if (folder === undefined) return undefined;
    const exported = targetsFor(bySubpath(this.manifest(folder)?.exports), `.${rest}`, this.conditionsFor(from));
    return (
      this.firstBuilt(folder, exported) ??
      (rest === '' ? this.mainOf(folder) : undefined) ??
      this.firstBuilt(folder, [`.${rest}`, `src${rest}`])
    );
  }

  private configsInPackage(from: string, specifier: string): string[] {
    const [, name = '', rest = ''] = PACKAGE_NAME.exec(specifier) ?? [];
    const folder = this.packageFolder(from, name);
    if (folder === undefined) return [];
    const { exports, tsconfig } = this.manifest(folder) ?? {};
    const own = rest === '' && typeof tsconfig === 'string' ? tsconfig : `.${rest}`;
    return [...targetsFor(bySubpath(exports), `.${rest}`), own].flatMap((path) => joinPath(folder, path) ?? []);
  }

  /** The folder that a package is linked to once the project is installed. */
  private packageFolder(from: string, name: string): string | undefined {
    const [home = '', ranges] = this.dependenciesAbove(from).find(([, listed]) => name in listed) ?? [];
    const wanted = ranges?.[name];
    const range = typeof wanted === 'string' ? wanted : undefined;
    const [, path] = /^(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?\/))(.*)/.exec(range ?? '') ?? [];
    const linked = path === undefined ? undefined : joinPath(home, path);
    if (linked !== undefined && this.tree.hasFolder(linked)) return linked;

    this.packagesByName ??= groupBy(
      this.tree
        .list()
        .filter((file) => nameOf(file) === 'package.json' && !file.includes('node_modules/'))
        .map(folderOf),
      (folder) => this.manifest(folder)?.name,
    );
    const [, realName = name] = /^workspace:(.+)@/.exec(range ?? '') ?? [];
    return this.packagesByName.get(realName)?.find((folder) => this.fits(folder, range ?? this.rangeAnywhere(name)));
  }

  /** The tables of dependencies in the manifests of a folder and above it, nearest first. */
  private dependenciesAbove(from: string): [folder: string, ranges: Json][] {
    return [from, ...foldersAbove(from)].flatMap((folder) =>
      DEPENDENCIES.map((key) => this.manifest(folder)?.[key])
        .filter(isRecord)
        .map((ranges): [string, Json] => [folder, ranges]),
    );
  }

  private rangeAnywhere(name: string): string | undefined {
    return [...(this.packagesByName?.values() ?? [])]
      .flat()
      .flatMap((folder) => this.dependenciesAbove(folder).map(([, ranges]) => ranges[name]))
      .find((range) => typeof range === 'string');
  }

  /** A folder may bear the name of a published package that the importer really means. */
  private fits(folder: string, range: string | undefined): boolean {
    if (range === undefined || !/^[\^~<>= ]*\d/.test(range)) return true;
    const version = String(this.manifest(folder)?.version);
    return (
      /\d+/.exec(range)?.[0] === /\d+/.exec(version)?.[0] ||
      library('semver/functions/satisfies.js')(version, range, { includePrerelease: true })
    );
  }
}
