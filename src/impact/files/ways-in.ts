import type { FeatureMap } from '../../map/model.js';
import { folderOf, foldersAbove, nameOf } from '../../repo/paths.js';
import { FRAMEWORKS } from '../../source/frameworks/index.js';
import { LANGUAGES, languageOf } from '../../source/languages/index.js';
import type { Manifest, Packaging } from '../../source/languages/packaging.js';
import { withModules, type Modules } from '../../source/modules/modules.js';
import { encloses } from '../../source/symbols/model.js';
import type { Mention } from '../../source/syntax/mentions.js';
import type { Lines } from '../../source/syntax/summary.js';
import { getOrCreate, unique } from '../../support/collections.js';
import type { Workspace } from '../../workspace/workspace.js';
import { isTest, type FileKinds } from '../file-kinds.js';
import { loadServerFiles, type ServerFile } from '../graph/files.js';
import type { SymbolGraph } from '../graph/graph.js';
import type { FileSymbols, Sym } from '../graph/symbols.js';
import { shellOf } from '../map-changes.js';
import {
  filesSpelt,
  launchCommands,
  likelyLaunchers,
  mayBeSettings,
  modulesNamed,
  settingsOfTools,
  wordsOf,
  workingFolders,
} from './commands.js';
import { REFERENCE_TO_TESTS, smallText } from './includes.js';
import { loadMentions } from './load-mentions.js';
import { loadManifest } from './manifests.js';
import { Naming } from './namings.js';
import { indexByWord } from './path-pattern.js';
import { SideProgram } from './side-program.js';
import { through, type Use } from './uses.js';

const SHELL = /\.((ba)?sh|mk)$|(^|\/)[^./]+$/;
const SETTINGS_TEXT = /\.(jsonc?|ya?ml|toml|ini|cfg|conf)$|(^|\/)\.[^/]+$/;

/** Settings that say which files a tool looks at or leaves alone, and not which it runs. */
const FILE_LISTS = /\b(include|exclude|files|ignore\w*|watch|types)"?\s*[:=]\s*\[[^\]]*\]|"paths"\s*:\s*\{[^}]*\}/g;

/** Every way, besides an import, in which a file of one version gets into a replay. */
export class WaysIn {
  /** By path: the files that a command or a setting names. */
  readonly named = new Map<string, Use[]>();
  readonly namings: Naming[] = [];
  readonly programs: SideProgram[] = [];
  /** By a name such as `package.json script start`: the manifests' scripts that some command runs. */
  readonly scripts = new Map<string, { file: string; text: string; uses: Use[] }>();
  /** The words of each command, any of which may be a package. */
  readonly commands: { words: Set<string>; use: Use }[] = [];
  private readonly manifests: { path: string; packaging: Packaging; manifest: Manifest }[] = [];
  private readonly sourcesByWord: Map<string, string[]>;
  private readonly fileNames: Set<string>;
  private readonly toolSettings: string[];
  /** Holders are never copied, so each is its own key. */
  private readonly followed = new Map<unknown, Set<string>>();
  private modules!: Modules;

  private constructor(
    readonly workspace: Workspace,
    readonly graph: SymbolGraph,
    private readonly kinds: FileKinds,
  ) {
    const paths = workspace.tree.list();
    this.sourcesByWord = indexByWord(paths.filter(languageOf));
    this.fileNames = new Set(paths.map(nameOf));
    this.toolSettings = paths.filter(mayBeSettings);
  }

  static async of(
    workspace: Workspace,
    map: FeatureMap | undefined,
    graph: SymbolGraph,
    kinds: FileKinds,
  ): Promise<WaysIn> {
    const ways = new WaysIn(workspace, graph, kinds);
    ways.modules = await withModules(workspace, (modules) => modules);
    await ways.readManifests();
    ways.readLaunch();
    for (const family of map?.families ?? [])
      ways.readCommand(shellOf(family), { holder: { family: family.id }, via: [] });
    await ways.readCode(graph.sources, (path, lines) => ways.symbolsAt(path, lines));
    await ways.loadPrograms();
    return ways;
  }

  /** Those that the server's code lies below, and those of the folders that a command may name. */
  private async readManifests(): Promise<void> {
    for (const { packaging } of LANGUAGES) {
      const paths = this.workspace.tree
        .list()
        .filter((path) => packaging?.manifests.test(path) && this.kinds.encloses(folderOf(path)));
      for (const path of paths) {
        const { value: manifest } = await loadManifest(this.workspace, packaging as Packaging, path);
        if (manifest) this.manifests.push({ path, packaging: packaging as Packaging, manifest });
      }
    }
  }

  private readLaunch(): void {
    const { config, tree } = this.workspace;
    const everyone = (why: string): Use => ({ holder: { everyone: why }, via: [] });
    for (const [key, command] of launchCommands(config)) this.readCommand(command, everyone(`${key} uses it`));
    const { entry } = this.graph.table;
    if (entry !== undefined && languageOf(entry) && !config.server?.start && !config.harness) {
      const launchers = likelyLaunchers(tree, entry).filter((path) => !this.graph.files.has(path));
      this.start(launchers, [everyone('it imports the entry, and there is no server.start to say what starts it')]);
    }
    const settings = everyone("settings of the server's build or environment");
    for (const path of tree.list().filter((file) => this.kinds.isSettings(file))) this.hold(path, settings, ['']);

    const { title, loadsByName } = FRAMEWORKS.find(({ name }) => name === this.graph.table.framework) ?? {};
    const isLoadedByName = (path: string): boolean =>
      foldersAbove(path).some(
        (folder) =>
          this.kinds.encloses(folder) && loadsByName?.test(folder === '' ? path : path.slice(folder.length + 1)),
      );
    const seeds = loadsByName
      ? tree.list().filter((path) => isLoadedByName(path) && !isTest(path) && !this.graph.files.has(path))
      : [];
    this.start(seeds, [everyone(`${title} loads it by its name`)]);
  }

  private readCommand(text: string, use: Use, from?: readonly string[], isShell = true): void {
    const { tree, config } = this.workspace;
    const words = wordsOf(isShell ? text : text.replace(FILE_LISTS, '').replace(REFERENCE_TO_TESTS, ''));
    const bases = workingFolders(tree, words, from ?? ['', ...(config.harness?.path ?? [])]);
    const distinct = new Set(words);
    this.commands.push({ words: distinct, use });
    const relative = [...distinct].filter((word) => !word.startsWith('/'));
    let index = 0;
    for (const word of relative) {
      const files = filesSpelt(tree, this.fileNames, word, bases);
      const mayBeSource = files.length === 0 && word.split(/[^\w-]+/).some((part) => this.sourcesByWord.has(part));
      if (mayBeSource || (word.endsWith('.json') && this.fileNames.has(nameOf(word)))) {
        index = words.indexOf(word, index);
        files.push(...modulesNamed(this.modules, word, words[index - 1], bases));
      }
      for (const path of files) this.hold(path, use, bases);
      if (isShell && files.length === 0 && /\w\/|^\.\/\w/.test(word))
        this.namings.push(new Naming('path', word, bases, () => [use]));
    }
    if (!isShell) return;
    if (!('family' in use.holder))
      for (const path of settingsOfTools(this.toolSettings, words, bases)) this.hold(path, use, bases);
    this.readScripts(relative, use);
  }

  /** A package manager can be sent to any package of a workspace, so every manifest of the server counts. */
  private readScripts(words: readonly string[], use: Use): void {
    for (const { path, packaging, manifest } of this.manifests) {
      for (const name of packaging.scriptsRunBy(words).filter((word) => Object.hasOwn(manifest.scripts, word))) {
        const [label, text] = [`${path} script ${name}`, manifest.scripts[name] as string];
        if (!this.isNew(label, use)) continue;
        getOrCreate(this.scripts, label, () => ({ file: path, text, uses: [] })).uses.push(use);
        this.readCommand(text, through(label, use), [folderOf(path)]);
      }
    }
  }

  private hold(path: string, use: Use, bases: readonly string[]): void {
    // What matters in a manifest is judged by key.
    if (this.kinds.isManifest(path) || !this.isNew(path, use)) return;
    if (languageOf(path)) return this.start([path], [use]);
    getOrCreate(this.named, path, () => []).push(use);
    const isShell = SHELL.test(path);
    if (isShell || (SETTINGS_TEXT.test(path) && !('family' in use.holder)))
      this.readCommand(
        smallText(this.workspace.tree, path),
        through(path, use),
        unique([folderOf(path), ...bases]),
        isShell,
      );
  }

  private isNew(step: string, { holder }: Use): boolean {
    const steps = getOrCreate(this.followed, 'symbol' in holder ? holder.symbol : holder, () => new Set<string>());
    if (steps.has(step)) return false;
    steps.add(step);
    return true;
  }

  private start(paths: readonly string[], uses: readonly Use[]): void {
    const seeds = paths.filter((path) => !this.graph.isBackbone(path));
    if (seeds.length === 0) return;
    const fresh = uses.filter((use) => this.isNew(`program ${seeds.join()}`, use));
    if (fresh.length > 0) this.programs.push(new SideProgram(seeds, fresh));
  }

  private async readCode(files: readonly ServerFile[], usesAt: (path: string, lines: Lines) => Use[]): Promise<void> {
    const mentions = await loadMentions(this.workspace, files);
    for (const [index, { path, imports }] of files.entries()) {
      for (const mention of mentions[index] ?? []) this.readMention(path, mention, () => usesAt(path, mention));
      for (const [specifier, { kind }] of imports) {
        const folder = kind === 'external' ? languageOf(path)?.loading?.packageFolders?.get(specifier) : undefined;
        const use: Use = { holder: { everyone: `the package ${specifier} reads its folder` }, via: [] };
        if (folder !== undefined) this.namings.push(new Naming('path', folder, path, () => [use]));
      }
      // An alias that we cannot resolve may lead to any file of that name.
      for (const [specifier] of imports.filter(([text, { kind }]) => kind === 'missing' && !text.startsWith('.'))) {
        const use: Use = { holder: { everyone: `${path} imports ${specifier}, which may be this file` }, via: [] };
        const naming = new Naming('module', specifier.replace(/^[@~#$][^/]*\/|^#/, '*/'), path, () => [use]);
        this.start(
          this.sourcesOf(naming).filter((file) => !this.graph.files.has(file)),
          [use],
        );
      }
    }
  }

  private readMention(path: string, { kind, text }: Mention, uses: () => Use[]): void {
    const named = (word: string): string[] => modulesNamed(this.modules, word, undefined, [folderOf(path)]);
    if (kind === 'plugins')
      return this.start(this.manifests.flatMap(({ manifest }) => manifest.plugins).flatMap(named), uses());
    if (kind === 'name') {
      // The name of a module that is loaded anyway is most likely a logger's.
      const isWhole = (file: string): boolean =>
        nameOf(file).startsWith(`${text.split('.').at(-1)}.`) || /^__/.test(nameOf(file));
      const isMeant = (file: string): boolean => {
        const loaded = this.graph.files.get(file);
        return !loaded || (!isWhole(file) && mayOffer(loaded, text.split(/[.:]/).at(-1) ?? ''));
      };
      const isKnown = this.sourcesByWord.has(text.split(/[.:]/)[0] as string);
      const seeds = isKnown ? named(text).filter(isMeant) : [];
      return seeds.length > 0 ? this.start(seeds, uses()) : undefined;
    }
    const naming = new Naming(kind, text, path, uses);
    this.namings.push(naming);
    const isGlob = naming.pattern.name.includes('*') && kind !== 'module';
    // A glob over files that the server imports is how a framework finds them, and the graph has those.
    const seeds = this.sourcesOf(naming).filter(
      (file) => !this.graph.table.loadedFiles.includes(file) && !(isGlob && this.graph.files.has(file)),
    );
    if (seeds.length > 0) this.start(seeds, uses());
    if (SHELL.test(text) && text.includes('.'))
      for (const script of naming.filesAmong(this.workspace.tree.list(), this.kinds))
        for (const use of uses()) this.hold(script, use, ['']);
  }

  private sourcesOf(naming: Naming): string[] {
    const candidates = naming.kind === 'template' ? [] : (this.sourcesByWord.get(naming.pattern.word ?? '/') ?? []);
    return naming.filesAmong(candidates, this.kinds);
  }

  /** A program's own files may start further programs. */
  private async loadPrograms(): Promise<void> {
    const { table, sources } = this.graph;
    let known = sources;
    for (let done = 0; done < this.programs.length;) {
      const pending = this.programs.slice(done);
      done = this.programs.length;
      const loadedFiles = [...known.map(({ path }) => path), ...pending.flatMap(({ seeds }) => seeds)];
      known = await loadServerFiles(this.workspace, { ...table, loadedFiles }, known);
      const byPath = new Map([...known, ...sources].map((file) => [file.path, file]));
      for (const program of pending) {
        const paths = new Set(program.seeds);
        for (const path of paths) {
          const file = this.graph.isBackbone(path) ? undefined : byPath.get(path);
          if (file) program.files.set(path, file);
          for (const loaded of file?.loads ?? []) paths.add(loaded);
        }
        const own = [...program.files.values()].filter(({ path }) => !this.graph.files.has(path));
        await this.readCode(own, (path) => program.uses.map((use) => through(path, use)));
      }
    }
  }

  /** The innermost symbols around some lines of the server. */
  private symbolsAt(path: string, lines: Lines): Use[] {
    const symbols = this.graph.files.get(path)?.symbols ?? [];
    const around = symbols.filter(({ unit }) => encloses(unit, lines));
    const size = ({ unit }: Sym): number => unit.endLine - unit.line;
    const smallest = Math.min(...around.map(size));
    const innermost = around.filter((symbol) => size(symbol) === smallest);
    const holders = innermost.filter((symbol) => !innermost.some(({ owner }) => owner === symbol));
    return (holders.length > 0 ? holders : symbols).map((symbol) => ({ holder: { symbol }, via: [] }));
  }
}

/** `auth.login` is as likely the name of an endpoint or a key, unless the module `auth` has a `login`. */
function mayOffer({ declared, exports, source }: FileSymbols, name: string): boolean {
  return declared.has(name) || exports.has(name) || source.outline.stars.length > 0;
}
