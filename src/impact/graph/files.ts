import { isDeepStrictEqual } from 'node:util';
import { folderOf } from '../../repo/paths.js';
import type { Tree } from '../../repo/tree.js';
import type { RouteTable } from '../../routes/table.js';
import { frameworksOf } from '../../source/frameworks/index.js';
import { languageOf, readerOf } from '../../source/languages/index.js';
import { withModules, type Modules } from '../../source/modules/modules.js';
import { buildOutline } from '../../source/symbols/build.js';
import { COMMON_JS, NO_SITES, rangeKey, type Outline, type Sites } from '../../source/symbols/model.js';
import type { Wiring } from '../../source/symbols/rules.js';
import { specifierOf, stepsOf } from '../../source/symbols/terms.js';
import type { Resolution } from '../../source/syntax/linkage.js';
import { getOrCreate, unique } from '../../support/collections.js';
import { fingerprint } from '../../support/hash.js';
import type { Workspace } from '../../workspace/workspace.js';
import { isTest } from '../file-kinds.js';

/** A file that the server loads. Plain JSON. */
export interface ServerFile {
  path: string;
  /** Covers its content and its sites. */
  version: string;
  outline: Outline;
  imports: [specifier: string, target: Resolution][];
  /** The files that importing it loads. */
  loads: string[];
  /** Those that it takes only types from. */
  types?: string[];
}

/** The files that decide where an import leads. */
const RESOLUTION_INPUT = /\.(jsonc?|toml|cfg|mod)$|(^|\/)(setup\.py|pnpm-workspace\.yaml)$/;

/** Every file that the entry and the routes reach by imports. Those among `known` that are still current are kept as they are. */
export function loadServerFiles(
  workspace: Workspace,
  table: RouteTable,
  known: readonly ServerFile[],
): Promise<ServerFile[]> {
  const sites = sitesByFile(table);
  const mounts = table.routes.flatMap((route) => route.mounts.map(({ file }) => file));
  const seeds = [table.entry ?? '', ...table.loadedFiles, ...sites.keys(), ...mounts];
  return readFrom(workspace, seeds, sites, known, ({ loads }) => loads);
}

/** The files that `loaded` take types from, and that nothing loads. */
export function loadTypeFiles(
  workspace: Workspace,
  loaded: readonly ServerFile[],
  known: readonly ServerFile[],
): Promise<ServerFile[]> {
  const paths = new Set(loaded.map(({ path }) => path));
  const unloaded = (targets: readonly string[] = []): string[] => targets.filter((path) => !paths.has(path));
  const seeds = loaded.flatMap(({ types }) => unloaded(types));
  return readFrom(workspace, seeds, new Map(), known, ({ loads, types }) => [...unloaded(loads), ...unloaded(types)]);
}

function readFrom(
  workspace: Workspace,
  seeds: readonly string[],
  sites: ReadonlyMap<string, Sites>,
  known: readonly ServerFile[],
  next: (file: ServerFile) => string[],
): Promise<ServerFile[]> {
  const { tree } = workspace;
  const byPath = new Map(known.map((file) => [file.path, file]));
  return withModules(workspace, (modules) => {
    const files: ServerFile[] = [];
    const paths = new Set(seeds.filter((path) => languageOf(path) && tree.has(path)));
    for (const path of paths) {
      const own = sites.get(path) ?? NO_SITES;
      const version = JSON.stringify([tree.hash(path), own]);
      const earlier = byPath.get(path);
      const isCurrent = earlier?.version === version;
      let file =
        isCurrent && dependsOnLayoutAlone(earlier)
          ? earlier
          : { path, version, ...read(workspace, modules, path, own) };
      if (isCurrent && file !== earlier && isDeepStrictEqual(file.imports, earlier.imports)) file = earlier;
      files.push(file);
      for (const other of next(file)) paths.add(other);
    }
    return files;
  });
}

/** A file that is no source has one unit: its content. */
export function outlineOf({ tree, cache }: Workspace, modules: Modules, path: string, sites = NO_SITES): Outline {
  const hash = tree.hash(path) ?? '';
  return cache.remember(['outline', /\.\w+$/.exec(path)?.[0], hash, sites], (): Outline => {
    const summary = modules.summary(path);
    const language = readerOf(path);
    if (summary && language) {
      const frameworks = frameworksOf(language);
      const injectors = frameworks.flatMap((framework) => framework.injectors ?? []);
      const wiring = frameworks.reduce<Wiring>((all, framework) => ({ ...all, ...framework.wiring }), {});
      return buildOutline(summary, sites, { ...language.symbols, ...wiring, injectors });
    }
    const content = { kind: 'value' as const, name: COMMON_JS, hash, refs: [], line: 1, endLine: 1 };
    return { units: [content], imports: [], exports: [[COMMON_JS, COMMON_JS]], stars: [] };
  });
}

function read(
  workspace: Workspace,
  modules: Modules,
  path: string,
  sites: Sites,
): Omit<ServerFile, 'path' | 'version'> {
  const outline = outlineOf(workspace, modules, path, sites);
  const language = readerOf(path);
  if (!language) return { outline, imports: [], loads: [] };
  const resolver = modules.resolver(language);
  const imports = new Map(outline.imports.map((specifier) => [specifier, resolver.resolve(path, specifier)]));
  const targets = [...imports.values()];
  // `from package import name` and `package.name` may each name a module.
  const terms = resolver.submodule
    ? [
        ...outline.exports.map(([, term]) => term),
        ...outline.units.flatMap(({ refs, annotations = [] }) => [...refs, ...annotations]),
      ]
    : [];
  for (const term of new Set(terms)) {
    const [root = '', ...steps] = stepsOf(term);
    const specifier = specifierOf(root);
    if (specifier === undefined) continue;
    let target: Resolution | undefined = getOrCreate(imports, specifier, () => resolver.resolve(path, specifier));
    for (const step of steps) {
      target = /^\w+$/.test(step) ? resolver.submodule?.(target, step) : undefined;
      if (!target) break;
      targets.push(target);
    }
  }
  const folders = [folderOf(path), ...targets.flatMap((target) => (target.kind === 'namespace' ? target.folders : []))];
  const loads = [
    ...targets.flatMap((target) => (target.kind === 'file' ? target.path : [])),
    ...folders.flatMap((folder) => resolver.filesOfPackage?.(folder) ?? []).filter((file) => file !== path),
  ];
  const types = (outline.typeImports ?? []).flatMap((specifier) => {
    const target = resolver.resolve(path, specifier);
    // A declaration file is not found, and leaves its types unknown.
    if (target.kind !== 'missing') imports.set(specifier, target);
    return target.kind === 'file' ? target.path : [];
  });
  return {
    outline,
    types: types.length > 0 ? types : undefined,
    imports: [...imports],
    loads: unique([...(resolver.parentPackages?.(path) ?? []), ...loads]),
  };
}

function sitesByFile({ routes }: RouteTable): Map<string, Sites> {
  const sites = new Map<string, Sites>();
  const note = (list: keyof Sites, file: string, key: string): void => {
    const keys = getOrCreate(sites, file, (): Sites => ({ calls: [], handlers: [] }))[list];
    if (!keys.includes(key)) keys.push(key);
  };
  for (const { handler, registrations, scope, mounts, builtin } of routes) {
    if (handler) note('handlers', handler.file, rangeKey(handler));
    // A route that the framework adds is registered by the call that makes the app, which is start-up code.
    const calls = [...(builtin ? [] : registrations), ...scope, ...mounts.flatMap(({ link }) => link ?? [])];
    for (const range of calls) note('calls', range.file, rangeKey(range));
  }
  return sites;
}

/** Equal for two trees in which every import that leads anywhere leads to the same place. */
export function importLayoutOf(tree: Tree): string {
  const entries = tree.list().flatMap((path) => {
    if (isTest(path)) return [];
    return RESOLUTION_INPUT.test(path) ? `${path} ${tree.hash(path)}` : languageOf(path) ? path : [];
  });
  return fingerprint(entries.join('\0'));
}

/** The layout does not cover files that are missing, tests or no source, so their importers are resolved anew. */
function dependsOnLayoutAlone({ imports }: ServerFile): boolean {
  return imports.every(([, target]) =>
    target.kind === 'file' ? languageOf(target.path) && !isTest(target.path) : target.kind !== 'missing',
  );
}
