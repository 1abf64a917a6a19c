import { sourceMatches } from '../map/sources.js';
import type { FeatureMap } from '../map/model.js';
import type { Workspace } from '../workspace/workspace.js';
import { folderOf, foldersAbove, inFolder, isBelow, nameOf } from '../repo/paths.js';
import { unique } from '../support/collections.js';
import type { SymbolGraph } from './graph/graph.js';

const PACKAGE_FILES = ['package.json', 'pyproject.toml', 'setup.py', 'requirements.txt'];
const MANIFEST = new RegExp(
  `^(${[
    String.raw`package(-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(lock|workspace)\.yaml|bun\.lockb?|deno\.(jsonc?|lock)`,
    String.raw`[jt]sconfig(\..+)?\.json|nest-cli\.json|next\.config\.\w+|\.(npmrc|nvmrc|node-version|swcrc|babelrc)`,
    String.raw`pyproject\.toml|setup\.(py|cfg)|(uv|poetry|pdm)\.lock|Pipfile(\.lock)?|(requirements|constraints).*\.txt|\.python-version`,
    String.raw`go\.(mod|sum)|Cargo\.(toml|lock)|Gemfile(\.lock)?|composer\.(json|lock)|pom\.xml|build\.gradle(\.kts)?`,
  ].join('|')})$`,
);
/** What Flask, Next.js and the dotenv packages read by themselves. */
const ENVIRONMENT = /^\.(flaskenv|env(\.(development|production|test))?(\.local)?)$/;
/** A tool's settings, with the tool's name as the first group: `drizzle.config.ts`, `alembic.ini`, `knexfile.js`. */
const SETTINGS = /^\.?([a-z]+)(?:\.config\.\w+|\.conf\.py|\.ini|\.json|file\.[cm]?[jt]s|rc(?:\.\w+)?)$/;
const TEST =
  /(^|\/)(tests?|__tests__|__mocks__|__snapshots__|e2e)\/|[.-](test|spec)\.\w+$|(^|\/)(test_[^/]*|conftest)\.py$|_test\.\w+$/;
const DOC =
  /\.(mdx?|markdown|rst|adoc)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CHANGELOG|README|CODEOWNERS|MAINTAINERS)(\.txt)?$|^docs?\//;
/** Settings of editors, linters and CI, and declarations of types. */
const TOOLING = /(^|\/)\.|\.d\.[cm]?ts$|\.pyi$|(^|\/)py\.typed$|(^|\/)(eslint|prettier|vitest|jest)\.config\.\w+$/;

/** Entries of the config are matched like those of a map file, but have no place in one. */
const NOWHERE = { line: 1, column: 1, endLine: 1, endColumn: 1 };

export type FileKind =
  | 'ignored'
  | 'global'
  | 'map'
  | 'config'
  | 'loaded'
  | 'manifest'
  | 'environment'
  | 'settings'
  | 'test'
  | 'doc'
  | 'tooling'
  | 'other';

export function isTest(path: string): boolean {
  return TEST.test(path);
}

/** Code that holds one of these names means some other repository's file. */
export function isAboutRepository(path: string): boolean {
  return /^(README|AGENTS|CLAUDE|CONTRIBUTING|CHANGELOG)\.md$/.test(nameOf(path));
}

/** Sorts a repository's files by what a change to them can mean. */
export class FileKinds {
  /** The folders that hold the server's code: the topmost below each package's own. */
  private readonly roots: string[];

  constructor(
    private readonly workspace: Workspace,
    private readonly map: FeatureMap,
    private readonly graphs: readonly SymbolGraph[],
  ) {
    const folders = unique(
      graphs.flatMap(({ files }) => [...files.keys()].filter((path) => !path.endsWith('.json')).map(folderOf)),
    );
    // Where no source is read, any file may be the server's.
    this.roots = folders.length === 0 ? [''] : unique(folders.map((folder) => this.rootOf(folder)));
  }

  of(path: string): FileKind {
    const { config, configFile } = this.workspace;
    const isListed = (entries: string[] = []): boolean =>
      entries.some((text) => sourceMatches({ text, span: NOWHERE }, path));
    if (isListed(config.impact?.ignore)) return 'ignored';
    if (isListed(config.impact?.global)) return 'global';
    if (path === configFile) return 'config';
    if (this.map.families.some(({ file }) => file === path)) return 'map';
    if (MANIFEST.test(nameOf(path)) && this.bearsOnServer(path)) return 'manifest';
    if (ENVIRONMENT.test(nameOf(path)) && this.bearsOnServer(path)) return 'environment';
    if (this.graphs.some(({ files }) => files.has(path))) return 'loaded';
    const [, tool] = SETTINGS.exec(nameOf(path)) ?? [];
    if (tool && config.server?.start?.split(/\W/).includes(tool) && this.bearsOnServer(path)) return 'settings';
    if (TEST.test(path)) return 'test';
    if (DOC.test(path)) return 'doc';
    const isOurs = [config.openapi, config.entry].includes(path) || isBelow(path, config.snapshots ?? 'snapshots');
    return isOurs || TOOLING.test(path) ? 'tooling' : 'other';
  }

  isServerFile(path: string): boolean {
    return this.roots.some((root) => isBelow(path, root));
  }

  private bearsOnServer(manifest: string): boolean {
    const folder = folderOf(manifest);
    return (
      this.roots.some((root) => root === folder || isBelow(root, folder)) ||
      (this.isServerFile(manifest) && !TEST.test(manifest) && !DOC.test(manifest))
    );
  }

  private rootOf(folder: string): string {
    const upwards = [folder, ...foldersAbove(folder)];
    const isPackage = (candidate: string): boolean =>
      candidate === '' || PACKAGE_FILES.some((name) => this.workspace.tree.has(inFolder(candidate, name)));
    return upwards[Math.max(0, upwards.findIndex(isPackage) - 1)] ?? '';
  }
}
