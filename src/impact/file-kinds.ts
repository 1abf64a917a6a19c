import { listedIn } from '../map/sources.js';
import type { FeatureMap } from '../map/model.js';
import { folderOf, foldersAbove, inFolder, isBelow, nameOf } from '../repo/paths.js';
import { LANGUAGES, languageOf } from '../source/languages/index.js';
import type { Language } from '../source/languages/language.js';
import { getOrCreate, unique } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';
import type { SymbolGraph } from './graph/graph.js';

/** Those of languages whose source we do not read. */
const FOREIGN_MANIFEST =
  /(^|\/)(go\.(mod|sum)|Cargo\.(toml|lock)|Gemfile(\.lock)?|composer\.(json|lock)|pom\.xml|build\.gradle(\.kts)?)$/;
/** What Flask, Next.js, the dotenv packages and version managers read by themselves. */
const ENVIRONMENT = /(^|\/)\.(flaskenv|tool-versions|env(\.(development|production|test))?(\.local)?)$/;
const MIGRATION = /(^|\/)(migrations?|migrate|alembic|drizzle|prisma)\/|\.prisma$|(^|\/)(schema|structure)\.sql$/;
const TEST =
  /(^|\/)(tests?|__tests__|__mocks__|__snapshots__|e2e)\/|[.-](test|spec)\.\w+$|(^|\/)(test_[^/]*|tests|conftest)\.py$|_test\.\w+$/;
const DOC =
  /\.(mdx?|markdown|rst|adoc)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CHANGELOG|README|CODEOWNERS|MAINTAINERS)(\.txt)?$|^docs?\//;
/** Settings of editors, linters and CI, and declarations of types. */
const TOOLING = /(^|\/)\.|\.d\.[cm]?ts$|\.pyi$|(^|\/)py\.typed$|(^|\/)(eslint|prettier|vitest|jest)\.config\.\w+$/;
/** Every run of a Python server writes these, and not every project has git ignore them. */
const BYTECODE = /(^|\/)__pycache__\//;
/** Code that runs only when something names it, in languages that we do not read. */
const OTHER_CODE = /\.(vue|svelte|astro|s[ac]ss|less|styl|(ba)?sh|ps1|bat)$/;

/** Source that no browser runs as it is. */
const COMPILED = ['ts', 'tsx', 'jsx', 'vue', 'svelte', 'scss', 'sass', 'less'];

export type FileKind =
  | 'ignored'
  | 'global'
  | 'map'
  | 'config'
  /** A manifest or a lockfile of the server's packages. */
  | 'manifest'
  /** What the server's compiler or runtime reads without being told to. */
  | 'settings'
  | 'loaded'
  | 'migration'
  | 'test'
  | 'doc'
  | 'tooling'
  /** Code that the server does not import. */
  | 'code'
  | 'other';

export function isTest(path: string): boolean {
  return TEST.test(path);
}

/** Tests, docs and the settings of editors and CI. */
export function isInertByName(path: string): boolean {
  return [TEST, DOC, TOOLING].some((pattern) => pattern.test(path));
}

/** Sorts a repository's files by what their names and places say. What the server is seen to read counts besides. */
export class FileKinds {
  /** Whether any of the server's source is read. Where none is, any file may be the server's. */
  readonly readsSource: boolean;
  /** Those that the server is written in. */
  readonly languages: readonly Language[];
  /** The folders that directly hold code which the server loads. */
  private readonly codeFolders: Set<string>;
  /** Those, and the folders above them. */
  private readonly enclosing: Set<string>;
  private readonly projects = new Map<string, boolean>();
  private readonly builds = new Map<string, boolean>();
  private anyCodeFolders?: Set<string>;

  constructor(
    private readonly workspace: Workspace,
    private readonly map: FeatureMap,
    private readonly graphs: readonly SymbolGraph[],
  ) {
    const sources = graphs.flatMap(({ files }) => [...files.keys()].filter(languageOf));
    this.readsSource = sources.length > 0;
    this.languages = this.readsSource ? unique(sources.flatMap((path) => languageOf(path) ?? [])) : LANGUAGES;
    this.codeFolders = new Set(sources.map(folderOf));
    this.enclosing = new Set(['', ...[...this.codeFolders].flatMap((folder) => [folder, ...foldersAbove(folder)])]);
  }

  of(path: string): FileKind {
    const { config, configFile } = this.workspace;
    if (listedIn(config.impact?.ignore)(path)) return 'ignored';
    if (listedIn(config.impact?.global)(path)) return 'global';
    if (BYTECODE.test(path)) return 'ignored';
    if (path === configFile) return 'config';
    if (this.map.families.some(({ file }) => file === path)) return 'map';
    if (this.isManifest(path)) return 'manifest';
    if (this.isSettings(path)) return 'settings';
    if (this.isLoaded(path)) return 'loaded';
    if (TEST.test(path)) return 'test';
    if (DOC.test(path)) return 'doc';
    const isOurs = [config.openapi, config.entry].includes(path) || isBelow(path, config.snapshots ?? 'snapshots');
    if (isOurs || TOOLING.test(path)) return 'tooling';
    if (MIGRATION.test(path) && (this.isInProject(path) || /\.(sql|prisma)$/.test(path))) return 'migration';
    return this.readsSource && (languageOf(path) || OTHER_CODE.test(path)) ? 'code' : 'other';
  }

  isLoaded(path: string): boolean {
    return this.graphs.some(({ files }) => files.has(path));
  }

  isManifest(path: string): boolean {
    return this.languages.some(
      ({ packaging }) => this.governs(packaging?.manifests, path) || this.governs(packaging?.lockfiles, path),
    );
  }

  isSettings(path: string): boolean {
    // A `forms/setup.py` that the server imports only has the name of a build script.
    if (this.isLoaded(path) && languageOf(path)?.projectFiles.includes(nameOf(path))) return false;
    const patterns = this.languages.map(({ packaging }) => packaging?.buildSettings);
    return [...patterns, ENVIRONMENT, this.readsSource ? undefined : FOREIGN_MANIFEST].some((pattern) =>
      this.governs(pattern, path),
    );
  }

  /** Whether the server's code lies in this folder or below it. */
  encloses(folder: string): boolean {
    return this.enclosing.has(folder);
  }

  /** Whether the file is in none of the repository's other projects, such as a front end with its own manifest. */
  isInProject(path: string): boolean {
    return !this.readsSource || this.encloses(foldersAbove(path).find((folder) => this.isProject(folder)) ?? '');
  }

  /**
   * Whether the nearest code to the file is the server's. What lies beside a manifest is about the project, and what
   * lies beside other code, such as a component's markup, belongs to that code.
   */
  isServerFile(path: string): boolean {
    if (!this.readsSource) return true;
    if (this.isProject(folderOf(path))) return false;
    const withCode = (this.anyCodeFolders ??= new Set(
      this.workspace.tree
        .list()
        .filter((file) => languageOf(file) && !TEST.test(file))
        .map(folderOf),
    ));
    const home = foldersAbove(path).find((folder) => withCode.has(folder) || this.isProject(folder)) ?? '';
    return this.isProject(home) ? this.codeFolders.has(home) : this.encloses(home);
  }

  /** Whether the file is beside the server's code or below it, as the modules of one package are. */
  isBelowServerCode(path: string): boolean {
    const [own = '', ...above] = foldersAbove(path);
    return this.codeFolders.has(own) || above.some((folder) => this.codeFolders.has(folder) && !this.isProject(folder));
  }

  /** Whether `folder` has a build of its own, which compiles the file or the component that the file is part of. */
  isCompiledApart(path: string, folder: string): boolean {
    const { tree } = this.workspace;
    const isCompiled = COMPILED.some((extension) => tree.has(path.replace(/\.\w+$/, `.${extension}`)));
    const isSettings = (file: string): boolean =>
      folderOf(file) === folder && this.languages.some(({ packaging }) => packaging?.buildSettings.test(file));
    return isCompiled && !this.encloses(folder) && getOrCreate(this.builds, folder, () => tree.list().some(isSettings));
  }

  /** Whether the path ends as `pattern` says, in a folder that holds the server's code. */
  private governs(pattern: RegExp | undefined, path: string): boolean {
    const match = pattern?.exec(path);
    if (!match) return false;
    return this.readsSource ? this.encloses(path.slice(0, match.index)) : !TEST.test(path) && !DOC.test(path);
  }

  isProject(folder: string): boolean {
    return getOrCreate(this.projects, folder, () => {
      const names = LANGUAGES.flatMap(({ projectFiles }) => projectFiles);
      return folder === '' || names.some((name) => this.workspace.tree.has(inFolder(folder, name)));
    });
  }
}
