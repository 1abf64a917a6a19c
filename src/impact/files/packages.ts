import { languageOf } from '../../source/languages/index.js';
import { emptyManifest, type Packaging } from '../../source/languages/packaging.js';
import { moduleTerm, stepsOf } from '../../source/symbols/terms.js';
import { unique } from '../../support/collections.js';
import type { FileKinds } from '../file-kinds.js';
import type { ServerFile } from '../graph/files.js';
import type { Sym } from '../graph/symbols.js';
import { canonical } from '../map-changes.js';
import { smallText } from './includes.js';
import { Installed, isPackageFile } from './installed.js';
import type { Use } from './uses.js';
import type { WaysIn } from './ways-in.js';

const FRONT_END = /\.(vue|svelte|astro|[jt]sx|component\.ts)$/;

/** Something that changed in a manifest or a lockfile, and what it reaches. */
export interface PackageChange {
  file: string;
  /** From the change onwards, such as `['uv.lock urllib3', 'requests']`. */
  chain: string[];
  uses: Use[];
  help?: string;
}

/** What the changed manifests and lockfiles among `paths` reach: manifests by key, lockfiles by package. */
export async function packageChanges(
  paths: readonly string[],
  kinds: FileKinds,
  versions: [before: WaysIn, after: WaysIn],
): Promise<PackageChange[]> {
  const changes = scriptChanges(...versions);
  for (const { packaging } of kinds.languages) {
    const own = paths.filter((path) => packaging && isPackageFile(packaging, path));
    if (!packaging || own.length === 0) continue;
    const [before, after] = [
      await Installed.of(versions[0].workspace, packaging, kinds),
      await Installed.of(versions[1].workspace, packaging, kinds),
    ];
    const comparison = new PackageComparison(packaging, before, after, versions, kinds);
    changes.push(...own.flatMap((path) => comparison.keyChanges(path)));
    if (!own.some((path) => before.faults.has(path) || after.faults.has(path))) changes.push(...comparison.updates());
  }
  return changes;
}

function scriptChanges(before: WaysIn, after: WaysIn): PackageChange[] {
  return [...new Map([...before.scripts, ...after.scripts])]
    .filter(([label]) => before.scripts.get(label)?.text !== after.scripts.get(label)?.text)
    .map(([label, { file, uses }]) => ({ file, chain: [label], uses }));
}

function forEveryone(file: string, chain: string[], why: string, help?: string): PackageChange {
  return { file, chain, uses: [{ holder: { everyone: why }, via: [] }], help };
}

class PackageComparison {
  /** The packages' modules that the server and its side programs import. */
  private readonly imported: string[];
  private readonly importedEarlier: string[];
  private readonly ways: WaysIn;

  constructor(
    private readonly packaging: Packaging,
    private readonly before: Installed,
    private readonly after: Installed,
    [earlierWays, ways]: [before: WaysIn, after: WaysIn],
    private readonly kinds: FileKinds,
  ) {
    this.ways = ways;
    this.imported = modulesImportedBy(ways);
    this.importedEarlier = modulesImportedBy(earlierWays);
  }

  keyChanges(path: string): PackageChange[] {
    const { before, after, packaging } = this;
    const fault = after.faults.get(path) ?? before.faults.get(path);
    if (fault !== undefined) return [forEveryone(path, [path], `it cannot be read: ${fault}`)];
    const [was = emptyManifest(), is = emptyManifest()] = [before, after].map(({ manifests }) => manifests.get(path));
    const isLocked = [before, after].every(({ lockfiles }) => lockfiles.size > 0);
    const [old, now] = [was, is].map(({ settings, resolutions }) => ({ ...settings, ...(!isLocked && resolutions) }));
    const changes = Object.keys({ ...old, ...now })
      .filter((key) => canonical(old?.[key]) !== canonical(now?.[key]))
      .map((key) => forEveryone(path, [`${path} ${key}`], 'it may change how the server is built or loaded'));
    if (was.metadata === is.metadata) return changes;
    const uses = this.importersOf((module) => packaging.metadataReaders?.test(module) ?? false);
    return [...changes, { file: path, chain: [`${path} metadata`], uses }];
  }

  updates(): PackageChange[] {
    const { before, after, packaging } = this;
    const declared = new Set([...before.declared(), ...after.declared()]);
    const isImported = (name: string): boolean => this.imported.some((module) => packaging.provides(name, module));
    const inUse = unique([...before.names, ...after.names]).filter(isImported);
    const inUseContents = inUse.flatMap((name) =>
      [before, after].flatMap((side) => [...side.contentsOf(name).values()]),
    );
    const loadedAnyway = new Set(inUseContents.map(({ name }) => name));
    const atRuntime = new Set([before, after].flatMap((side) => side.declared(({ isDevelopment }) => !isDevelopment)));

    return unique([...inUse, ...declared]).flatMap((name) => {
      const [was, is] = [before.contentsOf(name), after.contentsOf(name)];
      const differing = [...is, ...was].filter(([key]) => !(was.has(key) && is.has(key))).map(([, entry]) => entry);
      const own = differing.find((entry) => entry.name === name);
      const first = own ?? differing[0];
      if (!first) return [];
      const { file } = first;
      const chain = [`${file} ${first.name}`, ...(own ? [] : [name])];
      if (own && packaging.compilers?.test(name)) return forEveryone(file, chain, 'it builds the server');

      const isChecker = packaging.checkers.test(name);
      const uses = [
        ...this.importersOf((module) => packaging.provides(name, module)),
        ...(isChecker ? [] : this.runnersOf(name)),
      ];
      // The code that used it has changed too, and is traced.
      const wentWithItsImports =
        !after.declared().includes(name) && this.importedEarlier.some((module) => packaging.provides(name, module));
      const isExplained =
        loadedAnyway.has(name) || isChecker || !atRuntime.has(name) || packaging.compilers?.test(name);
      if (uses.length > 0 || isExplained || wentWithItsImports || this.isForFrontEnd(name)) return { file, chain, uses };
      const help = `if the server never loads ${name}, list it as a development dependency`;
      return forEveryone(
        file,
        chain,
        'no code imports it, so another package may load it, as a driver or a plugin',
        help,
      );
    });
  }

  private importersOf(isWanted: (module: string) => boolean): Use[] {
    const { graph, programs } = this.ways;
    const specifiersIn = (file: ServerFile): string[] =>
      packageImports(file).flatMap(([specifier, module]) => (isWanted(module) ? specifier : []));
    const wanted = this.imported.filter(isWanted);
    if (wanted.length === 0) return [];
    const isPassedOn = graph.sources.some((file) => passesOn(file, specifiersIn(file)));
    const leadsThere = (symbol: Sym): boolean =>
      graph
        .bindingsOf(symbol)
        .split(/[ ,]/)
        .some((name) => wanted.some((module) => `${name}.`.startsWith(`${module}.`)));
    const symbols = [...graph.files.values()].flatMap(({ source, symbols: own }) => {
      const specifiers = specifiersIn(source);
      return own.filter((symbol) => refersTo(symbol, specifiers) || (isPassedOn && leadsThere(symbol)));
    });
    // A framework takes the exports of a file that it loads, and no symbol stands for one that is only passed on.
    const handedOver = graph.sources
      .filter((file) => [graph.table.entry, ...graph.table.loadedFiles].includes(file.path))
      .filter((file) => languageOf(file.path)?.symbols.exports !== 'everything' && passesOn(file, specifiersIn(file)))
      .map(({ path }): Use => ({ holder: { everyone: 'start-up loads it' }, via: [path] }));
    const running = programs.filter(({ files }) =>
      [...files.values()].some((file) => !graph.files.has(file.path) && specifiersIn(file).length > 0),
    );
    return [
      ...symbols.map((symbol) => ({ holder: { symbol }, via: [] })),
      ...handedOver,
      ...running.flatMap(({ seeds, uses }) => uses.map((use) => ({ ...use, via: [...seeds.slice(0, 1), ...use.via] }))),
    ];
  }

  /** The commands that run the package or preload it. */
  private runnersOf(name: string): Use[] {
    const isNamed = (word: string): boolean => word === name || word.startsWith(`${name}/`) || `${word}-cli` === name;
    return this.ways.commands.filter(({ words }) => [...words].some(isNamed)).map(({ use }) => use);
  }

  private isForFrontEnd(name: string): boolean {
    const { tree } = this.ways.workspace;
    const components = tree.list().filter((path) => FRONT_END.test(path) && this.kinds.of(path) === 'code');
    return components.some((path) => {
      const text = smallText(tree, path);
      return ["'", '"'].some(
        (quote) => text.includes(`from ${quote}${name}${quote}`) || text.includes(`${quote}${name}/`),
      );
    });
  }
}

function modulesImportedBy({ graph, programs }: WaysIn): string[] {
  const files = [...graph.sources, ...programs.flatMap((program) => [...program.files.values()])];
  return unique(files.flatMap(packageImports).map(([, module]) => module));
}

function packageImports({ imports }: ServerFile): [specifier: string, module: string][] {
  return imports.flatMap(([specifier, target]) =>
    'name' in target && target.name !== undefined ? [[specifier, target.name] as [string, string]] : [],
  );
}

function passesOn({ outline }: ServerFile, specifiers: readonly string[]): boolean {
  return specifiers.some(
    (specifier) =>
      outline.stars.includes(specifier) ||
      outline.exports.some(([, term]) => stepsOf(term)[0] === moduleTerm(specifier)),
  );
}

/** An import for its effects alone is a symbol of its own. */
function refersTo({ unit }: Sym, specifiers: readonly string[]): boolean {
  return specifiers.some(
    (specifier) =>
      unit.name === `import ${specifier}` ||
      [...unit.refs, ...(unit.annotations ?? [])].some((term) => stepsOf(term)[0] === moduleTerm(specifier)),
  );
}
