import type { ContractChange } from '../contract/compare/change.js';
import type { Family, FeatureMap } from '../map/model.js';
import { sourceCovering } from '../map/sources.js';
import type { FileChange } from '../repo/changes.js';
import { nameOf } from '../repo/paths.js';
import { parseRoute, routeKey } from '../routes/route.js';
import { languageOf } from '../source/languages/index.js';
import { groupBy } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';
import { changedSymbols } from './changed-symbols.js';
import type { ServerVersion } from './evidence.js';
import { listingKind, meaningDiffers, servedCommentsDiffer } from './file-changes.js';
import { FileKinds, type FileKind } from './file-kinds.js';
import { bearingFromBeyond, type ChangesBeyond } from './files/beyond.js';
import { usesOfFile, usesOfSymbol, usesOfText } from './files/readers.js';
import type { Use } from './files/uses.js';
import { WaysIn } from './files/ways-in.js';
import { brokenImports } from './graph/broken-imports.js';
import type { Sym } from './graph/symbols.js';
import { changedServerKeys, recipesDiffer } from './map-changes.js';
import { startOf, type Reason } from './reasons.js';
import { selectChangedRoutes, selectRoute } from './route-changes.js';
import { Selection } from './selection.js';

interface Version {
  workspace: Workspace;
  map?: FeatureMap;
  server: ServerVersion;
}

/** Where a reason starts. */
type Origin = Pick<Reason, 'file' | 'chain' | 'line' | 'help'>;

const IGNORE_IT = 'if no replay depends on the file, list it under impact.ignore';

/** Turns each part of a change into reasons. */
export class Change {
  readonly selection: Selection;
  readonly unaccounted: string[] = [];
  readonly outside: string[] = [];
  readonly kinds: FileKinds;
  private readonly families: Family[];
  /** References lead to no family without routes, or whose routes have no source that we read. */
  private readonly untraceable: Family[];
  private readonly ways = new Map<Version, WaysIn>();

  constructor(
    private readonly before: Version,
    private readonly after: Version & { map: FeatureMap },
  ) {
    const { graph, families } = after.server;
    this.selection = new Selection(after.map);
    this.kinds = new FileKinds(after.workspace, after.map, [before.server.graph, graph]);
    // A moved file is still listed where it was by the earlier map alone.
    this.families = [...after.map.families, ...(before.map?.families ?? [])];
    const traceable = families.filter(
      ({ owned }) => owned.length > 0 && owned.every((route) => route.builtin || graph.codeOf(route).length > 0),
    );
    this.untraceable = this.families.filter(({ id }) => !traceable.some(({ family }) => family.id === id));
  }

  async addFile(path: string): Promise<void> {
    const { selection, before, after } = this;
    const kind = this.kinds.of(path);
    const isAbsentSubmodule = [before, after].some(({ workspace }) => workspace.tree.absentSubmodules?.has(path));
    if (kind === 'global') selection.addEveryone(path, 'listed under impact.global');
    else if (isAbsentSubmodule && kind !== 'ignored' && kind !== 'doc')
      selection.addEveryone(path, 'a submodule whose files are not at hand', 'run `git submodule update --init`');
    else if (kind === 'config') {
      const keys = changedServerKeys(before.workspace.config, after.workspace.config);
      if (keys.length > 0) selection.addEveryone(path, `${keys.join(' and ')} changed`);
    } else if (kind === 'map') {
      for (const family of after.map.families.filter(({ file }) => file === path)) {
        const earlier = before.map?.families.find(({ id }) => id === family.id);
        const note = earlier ? 'its recipes changed' : 'a new family';
        if (recipesDiffer(earlier, family))
          selection.add(family.id, { kind: 'direct', chain: [path], file: path, note });
      }
    } else if (kind !== 'ignored') {
      await selection.because({ file: path }, () => this.addContent(path, kind));
      if (kind === 'loaded') await this.addServedComments(path);
    }
  }

  /** Manifests count by key, and lockfiles by package. */
  async addPackages(paths: readonly string[]): Promise<void> {
    const changed = paths.filter((path) => this.kinds.of(path) === 'manifest');
    if (changed.length === 0) return;
    const { packageChanges } = await import('./files/packages.js');
    const [earlier, ways] = [await this.waysInto(this.before), await this.waysInto(this.after)];
    for (const { uses, ...origin } of await packageChanges(changed, this.kinds, [earlier, ways]))
      this.addUses(origin, uses, ways);
  }

  async addBeyond(changes: ChangesBeyond): Promise<void> {
    const help = 'to follow it, move featuremap.yaml to the top of the repository';
    for (const { path, why } of await bearingFromBeyond(changes, await this.waysInto(this.after)))
      this.selection.addEveryone(path, why, help);
  }

  /** `paths` are the changed files. Code in the others can change too: by being loaded, or by what its names lead to. */
  async addSymbols(paths: ReadonlySet<string>): Promise<void> {
    const { selection, before, after } = this;
    const { removed, changed, confined } = changedSymbols(before.server.graph, after.server.graph);
    selectChangedRoutes(selection, before.server, after.server, new Set([...removed, ...changed]));
    for (const [path, symbols] of groupBy([...changed, ...removed], ({ file }) => file.path)) {
      if (!this.isTraced(path)) continue;
      const unreached: Sym[] = [];
      for (const symbol of symbols) {
        const { line, endLine } = symbol.unit;
        const lines = { line, endLine, side: this.versionOf(symbol) === after ? 'after' : 'before' } as const;
        if (!(await selection.because({ file: path, lines }, () => this.addSymbol(symbol)))) unreached.push(symbol);
      }
      if (!paths.has(path) || this.kinds.of(path) !== 'loaded') continue;
      // What is gone and was used by nothing cannot be missed.
      const isOpen = unreached.some((symbol) => this.versionOf(symbol) === after);
      await selection.because({ file: path }, () => {
        selection.addBySource(path, isOpen ? this.families : [...this.untraceable, ...this.listingOnly(path, symbols)]);
        if (isOpen && !this.isAccountedFor(path)) this.widen(path);
      });
    }
    for (const symbol of confined.filter(({ file }) => this.isTraced(file.path))) {
      const trace = { ...after.server.trace(symbol), global: undefined };
      await selection.because({ file: symbol.file.path }, () => selection.addTrace(trace));
    }
    for (const path of paths) {
      const line = after.server.graph.files.get(path)?.source.outline.brokenAt;
      if (line !== undefined && this.kinds.of(path) === 'loaded')
        selection.addEveryone(path, `line ${line} does not parse`);
    }
    for (const { path, line, name } of brokenImports(before.server.graph, after.server.graph, paths))
      if (this.isTraced(path)) selection.addEveryone(path, `line ${line} imports ${name}, which is not there`);
  }

  /** A file that moves leaves the families that listed it, and joins others. */
  addMoves(changes: readonly FileChange[]): void {
    const isLoaded = ({ path }: FileChange): boolean => this.kinds.of(path) === 'loaded';
    const gone = changes.filter((change) => change.status === 'deleted' && isLoaded(change));
    for (const { path } of changes.filter((change) => change.status === 'added' && isLoaded(change))) {
      const hash = this.after.workspace.tree.hash(path);
      const from =
        gone.find((old) => this.before.workspace.tree.hash(old.path) === hash) ??
        gone.find((old) => nameOf(old.path) === nameOf(path));
      if (!from) continue;
      const listingOne = this.families.filter(
        (family) => !sourceCovering(family, from.path) !== !sourceCovering(family, path),
      );
      for (const place of [from.path, path]) this.selection.addBySource(place, listingOne);
    }
  }

  /** Where the source is not read, or the server loads its OpenAPI document, only the document shows a schema's change. */
  addContract(changes: readonly ContractChange[]): void {
    const changed = new Set(
      changes.flatMap(({ routes }) => routes.flatMap((text) => parseRoute(text) ?? []).map(routeKey)),
    );
    const { server } = this.after;
    for (const route of server.graph.table.routes) {
      if (changed.has(routeKey(route))) selectRoute(this.selection, server, route, 'has another contract');
    }
  }

  /** What reads or runs the file counts first, and its name only says what to do when nothing is seen to. */
  private async addContent(path: string, kind: FileKind): Promise<void> {
    const { selection, before, after, kinds } = this;
    const version = after.workspace.tree.has(path) ? after : before;
    // The server's own code is followed symbol by symbol.
    if (kind === 'loaded' && languageOf(path) && version.server.graph.files.has(path)) return;
    const ways = await this.waysInto(version);
    const uses = usesOfFile(ways, kinds, path);
    const isTraced = kind === 'loaded' || kind === 'manifest';
    const listing = isTraced ? [] : listingKind(this.families, kind, path, after.workspace);
    const isListed = listing.some((family) => sourceCovering(family, path));
    // Parsing is worth its time only where the answer can select something.
    const matters = uses.length > 0 || isListed || kind === 'migration' || kind === 'other';
    if (matters && !(await meaningDiffers(path, before.workspace, after.workspace))) return;

    const origin = { file: path, chain: [path], help: IGNORE_IT };
    const isUsed = this.addUses(
      origin,
      uses.filter(({ isLoose }) => !isLoose),
      ways,
    );
    const mayBeUsed = this.addUses(
      origin,
      uses.filter(({ isLoose }) => isLoose),
      ways,
    );
    selection.addBySource(path, listing);
    if (kind === 'migration') return selection.addEveryone(path, "a migration or the database's schema", IGNORE_IT);
    if (kind !== 'other' && kind !== 'code') return;
    const hasServer = after.server.graph.table.routes.length > 0;
    const isServerFile = kind === 'other' && hasServer && kinds.isServerFile(path);
    selection.touchesServer ||= isServerFile;
    // Where no source is read, `Source:` is all there is to go by.
    if (isUsed || (isListed && !kinds.readsSource)) return;
    if (isServerFile) this.widen(path);
    else if (!isListed && !mayBeUsed) this.outside.push(path);
  }

  /** Footprints know nothing of comments, so these reasons have no cause that they could rule out. */
  private async addServedComments(path: string): Promise<void> {
    if (!servedCommentsDiffer(path, this.before.workspace, this.after.workspace)) return;
    const ways = await this.waysInto(this.after);
    this.addUses({ file: path, chain: [path] }, usesOfText(ways, this.kinds, path), ways);
  }

  /** Answers whether the symbol is used by anything that a replay runs. */
  private async addSymbol(symbol: Sym): Promise<boolean> {
    const version = this.versionOf(symbol);
    const isTraced = this.selection.addTrace(version.server.trace(symbol));
    if (version.server.graph.isBackbone(symbol.file.path)) return isTraced;
    const ways = await this.waysInto(version);
    const origin = { file: symbol.file.path, chain: [startOf(symbol)], line: symbol.unit.line };
    return this.addUses(origin, usesOfSymbol(ways, symbol), ways) || isTraced;
  }

  /** Answers whether any of the uses leads to a route or a family. */
  private addUses(origin: Origin, uses: readonly Use[], ways: WaysIn, seen = new Set<Sym>()): boolean {
    const { selection } = this;
    const leading = uses.filter(({ holder, via }) => {
      const { help, ...start } = { ...origin, chain: [...origin.chain, ...via] };
      if ('everyone' in holder) selection.addGlobal({ kind: 'global', ...start, note: holder.everyone, help });
      else if ('family' in holder)
        selection.add(holder.family, { kind: 'direct', ...start, note: 'its recipes name the file' });
      if (!('symbol' in holder)) return true;

      const { symbol } = holder;
      if (seen.has(symbol)) return false;
      seen.add(symbol);
      const isTraced = selection.addTrace(this.versionOf(symbol).server.trace(symbol), ({ kind, chain, note }) => ({
        kind,
        ...start,
        chain: [...start.chain, ...chain],
        ...(note && { note }),
      }));
      const onwards = { ...start, chain: [...start.chain, startOf(symbol)] };
      return this.addUses(onwards, usesOfSymbol(ways, symbol), ways, seen) || isTraced;
    });
    return leading.length > 0;
  }

  private async waysInto(version: Version): Promise<WaysIn> {
    const { workspace, map, server } = version;
    const ways = this.ways.get(version) ?? (await WaysIn.of(workspace, map, server.graph, this.kinds));
    this.ways.set(version, ways);
    return ways;
  }

  private versionOf({ file }: Sym): Version {
    return this.after.server.graph.files.get(file.path) === file ? this.after : this.before;
  }

  private isTraced(path: string): boolean {
    return ['loaded', 'manifest', 'settings'].includes(this.kinds.of(path));
  }

  /** The families that list the file although no reference leads from them into it: they know of a use that we do not. */
  private listingOnly(path: string, changed: readonly Sym[]): Family[] {
    const { server } = this.after;
    const listing = this.families.filter((family) => sourceCovering(family, path) && !this.selection.has(family.id));
    if (listing.length === 0 || changed.every(({ unit }) => unit.sites)) return [];
    const traces = (server.graph.files.get(path)?.symbols ?? []).map((symbol) => server.trace(symbol));
    return listing.filter(({ id }) => !traces.some(({ families }) => families.has(id)));
  }

  /** Whether references explain why the server loads the file. */
  private isAccountedFor(path: string): boolean {
    const { server } = this.after;
    const symbols = server.graph.files.get(path)?.symbols ?? [];
    if (symbols.some((symbol) => server.graph.isHandler(symbol))) return true;
    // Tracing what a route reaches would search from every family.
    return symbols.some(
      (symbol) => server.graph.startUp.requests.has(symbol) || server.trace(symbol).global !== undefined,
    );
  }

  private widen(path: string): void {
    this.unaccounted.push(path);
    const help = this.kinds.readsSource
      ? IGNORE_IT
      : 'list it under the Source: of its families, or under impact.ignore';
    this.selection.addEveryone(path, 'a server file that no reference accounts for', help);
  }
}
