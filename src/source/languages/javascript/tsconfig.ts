import { posix } from 'node:path';
import { folderOf, inFolder, isBelow, joinPath } from '../../../repo/paths.js';
import type { Tree } from '../../../repo/tree.js';
import { getOrCreate, isRecord } from '../../../support/collections.js';
import { targetsFor } from './subpaths.js';

const MAX_EXTENDS = 8;
const CONFIG_FOLDER = /^\$\{configDir\}/;

export type Json = Record<string, unknown>;

/** What a tsconfig says about bare specifiers. */
export interface Aliases {
  /** The folder of the config that applies, which may have inherited the rest. */
  project: string;
  baseUrl?: string;
  paths?: Json;
  /** The folder of the config that holds `paths`. */
  home?: string;
  conditions?: string[];
}

export interface ConfigSource {
  tree: Tree;
  readJson(path: string): Json | undefined;
  /** The paths that a specifier may name in one of the repository's own packages. */
  inPackage(from: string, specifier: string): string[];
}

/** The paths that a bare specifier may stand for, in the order that TypeScript tries them. */
export function aliasedPaths({ project, baseUrl, paths, home = '' }: Aliases, specifier: string): string[] {
  const targets = targetsFor(paths, specifier).map((target) => locate(target, baseUrl ?? home, project));
  return [...targets, baseUrl === undefined ? undefined : joinPath(baseUrl, specifier)].filter(
    (path) => path !== undefined,
  );
}

function locate(path: string, base: string, project: string): string | undefined {
  return CONFIG_FOLDER.test(path) ? joinPath(project, path.replace(CONFIG_FOLDER, '.')) : joinPath(base, path);
}

export class TsConfigs {
  private readonly byFolder = new Map<string, Aliases[]>();

  constructor(private readonly source: ConfigSource) {}

  /** Those of the nearest config that has any, and of the projects that it refers to for this folder. */
  aliasesFor(folder: string, around = folder): Aliases[] {
    return getOrCreate(this.byFolder, `${folder}\0${around}`, () => {
      const config = ['tsconfig.json', 'jsconfig.json']
        .map((name) => inFolder(around, name))
        .find((path) => this.source.tree.has(path));
      const found = (config === undefined ? [] : this.projectsOf(config, folder))
        .map((path) => this.read(path, { project: folderOf(path) }, MAX_EXTENDS))
        .filter(({ paths, baseUrl, conditions }) => paths ?? conditions ?? baseUrl !== undefined);
      return found.length > 0 || around === '' ? found : this.aliasesFor(folder, folderOf(around));
    });
  }

  /** A referenced project that includes the folder has the say. */
  private projectsOf(config: string, folder: string): string[] {
    const { references } = this.source.readJson(config) ?? {};
    const referenced = (Array.isArray(references) ? references : [])
      .flatMap((reference) =>
        isRecord(reference) && typeof reference.path === 'string'
          ? (joinPath(folderOf(config), reference.path) ?? [])
          : [],
      )
      .flatMap((path) => this.configAt([path]) ?? []);
    const including = referenced.filter((path) => this.includes(path, folder));
    return [...including, config, ...referenced.filter((path) => folderOf(path) === folderOf(config))];
  }

  private includes(config: string, folder: string): boolean {
    const { include } = this.source.readJson(config) ?? {};
    return (Array.isArray(include) ? include : []).some((pattern) => {
      const root = joinPath(folderOf(config), posix.normalize(String(pattern)).replace(/[^/]*\*.*/, '') || '.');
      return root !== undefined && isBelow(`${folder}/`, root);
    });
  }

  private configAt(paths: readonly string[]): string | undefined {
    return paths
      .flatMap((path) => [path, `${path}.json`, inFolder(path, 'tsconfig.json')])
      .find((path) => path.endsWith('.json') && this.source.tree.has(path));
  }

  private read(config: string, aliases: Aliases, depth: number): Aliases {
    const { extends: bases, compilerOptions: options } = this.source.readJson(config) ?? {};
    const home = folderOf(config);
    for (const base of depth > 0 ? [bases].flat() : []) {
      if (typeof base !== 'string') continue;
      const path = this.configAt(
        base.startsWith('.') ? [joinPath(home, base) ?? ''] : this.source.inPackage(home, base),
      );
      if (path !== undefined) this.read(path, aliases, depth - 1);
    }
    if (!isRecord(options)) return aliases;
    if (typeof options.baseUrl === 'string') aliases.baseUrl = locate(options.baseUrl, home, aliases.project);
    if (isRecord(options.paths)) Object.assign(aliases, { paths: options.paths, home });
    if (Array.isArray(options.customConditions)) aliases.conditions = options.customConditions.map(String);
    return aliases;
  }
}
