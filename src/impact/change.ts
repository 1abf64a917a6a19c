import type { ContractChange } from '../contract/compare/change.js';
import type { Family, FeatureMap } from '../map/model.js';
import { sourceCovering } from '../map/sources.js';
import type { FileChange } from '../repo/changes.js';
import { nameOf } from '../repo/paths.js';
import { readSource } from '../repo/tree.js';
import { parseRoute, routeKey } from '../routes/route.js';
import { languageOf } from '../source/languages/index.js';
import { withModules } from '../source/modules/modules.js';
import type { Outline } from '../source/symbols/model.js';
import { groupBy } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';
import { changedSymbols, differInMeaning } from './changed-symbols.js';
import type { ServerVersion } from './evidence.js';
import { FileKinds, isAboutRepository, type FileKind } from './file-kinds.js';
import { outlineOf } from './graph/files.js';
import type { Sym } from './graph/symbols.js';
import { canonical, changedServerKeys, namesFile, recipesDiffer, shellOf } from './map-changes.js';
import { selectChangedRoutes, selectRoute } from './route-changes.js';
import { Selection } from './selection.js';

interface Version {
  workspace: Workspace;
  map?: FeatureMap;
  server: ServerVersion;
}

const GLOBAL_NOTES: Partial<Record<FileKind, string>> = {
  global: 'listed under impact.global',
  manifest: 'a lockfile or manifest',
  environment: "the server's environment",
  settings: 'settings of a tool that server.start runs',
};

/** Turns each part of a change into reasons. */
export class Change {
  readonly selection: Selection;
  readonly unaccounted: string[] = [];
  readonly outside: string[] = [];
  private readonly kinds: FileKinds;
  private readonly families: Family[];
  /** References lead to no family without routes, or whose routes have no source that we read. */
  private readonly untraceable: Family[];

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
    const globalNote = GLOBAL_NOTES[kind];
    if (globalNote && (kind === 'global' || this.contentDiffers(path))) selection.addEveryone(path, globalNote);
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
    } else if (['test', 'doc', 'tooling', 'other'].includes(kind) && (await this.meaningDiffers(path))) {
      const isUsed = [
        this.addNamedByShell(path),
        kind !== 'test' && !isAboutRepository(path) && this.addNamedByCode(path, kind !== 'other'),
      ].includes(true);
      // A folder under `Source:` does not make its docs and tests count; naming one of them does.
      const listing =
        kind === 'other'
          ? this.families
          : this.families.filter(
              ({ sources }) =>
                kind !== 'test' && sources.some(({ text }) => text.endsWith(nameOf(path).replace(/^.*\./, '.'))),
            );
      const isListed = selection.addBySource(path, listing);
      if (kind !== 'other') return;
      const isServerFile = this.kinds.isServerFile(path);
      selection.touchesServer ||= isServerFile;
      if (isUsed || isListed) return;
      if (isServerFile) this.widen(path);
      else this.outside.push(path);
    }
  }

  /** `paths` are the changed files. Code in the others can change too: by being loaded, or by what its names lead to. */
  addSymbols(paths: ReadonlySet<string>): void {
    const { selection, before, after } = this;
    const { removed, changed } = changedSymbols(before.server.graph, after.server.graph);
    selectChangedRoutes(selection, before.server, after.server, new Set([...removed, ...changed]));
    for (const [path, symbols] of groupBy([...changed, ...removed], ({ file }) => file.path)) {
      if (this.kinds.of(path) !== 'loaded') continue;
      const isReached = (symbol: Sym): boolean => selection.addTrace(this.serverOf(symbol).trace(symbol));
      const unreached = symbols.filter((symbol) => !isReached(symbol));
      if (!paths.has(path)) continue;
      // What is gone and was used by nothing cannot be missed.
      const isOpen = unreached.some((symbol) => this.serverOf(symbol) === after.server);
      const isListed = selection.addBySource(path, isOpen ? this.families : this.untraceable);
      if (isOpen && !isListed && !this.isAccountedFor(path)) this.widen(path);
    }
    for (const path of paths) {
      const line = after.server.graph.files.get(path)?.source.outline.brokenAt;
      if (line !== undefined && this.kinds.of(path) === 'loaded')
        selection.addEveryone(path, `line ${line} does not parse`);
    }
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

  private serverOf({ file }: Sym): ServerVersion {
    return this.after.server.graph.files.get(file.path) === file ? this.after.server : this.before.server;
  }

  /** Whether references explain why the server loads the file. */
  private isAccountedFor(path: string): boolean {
    const { server } = this.after;
    return (server.graph.files.get(path)?.symbols ?? []).some((symbol) => {
      const { reachesRoute, global } = server.trace(symbol);
      return reachesRoute || global !== undefined;
    });
  }

  private widen(path: string): void {
    this.unaccounted.push(path);
    this.selection.addEveryone(path, 'a server file that no reference and no Source: accounts for');
  }

  private addNamedByShell(path: string): boolean {
    const { map, workspace } = this.after;
    const users = map.families.filter((family) => namesFile(shellOf(family), path));
    for (const { id } of users)
      this.selection.add(id, { kind: 'direct', chain: [path], file: path, note: 'its recipes name the file' });
    const startsServer = namesFile(workspace.config.server?.start ?? '', path);
    if (startsServer) this.selection.addEveryone(path, 'server.start names the file');
    return startsServer || users.length > 0;
  }

  /** A data file belongs to the code that holds its name. */
  private addNamedByCode(path: string, onlyInServer: boolean): boolean {
    const { server } = this.after;
    const readers = onlyInServer && !this.kinds.isServerFile(path) ? [] : server.graph.naming(path);
    const traced = readers.filter((symbol) =>
      this.selection.addTrace(server.trace(symbol), ({ kind, chain, note }) => ({
        kind,
        chain: [path, ...chain],
        file: path,
        ...(note && { note }),
      })),
    );
    return traced.length > 0;
  }

  private async meaningDiffers(path: string): Promise<boolean> {
    if (!languageOf(path)) return this.contentDiffers(path);
    const outline = ({ workspace }: Version): Promise<Outline | undefined> =>
      withModules(workspace, (modules) => (workspace.tree.has(path) ? outlineOf(workspace, modules, path) : undefined));
    // Parsing is worth its time only where the answer can select something.
    const matters =
      this.kinds.of(path) === 'other' &&
      (this.kinds.isServerFile(path) || this.families.some((family) => sourceCovering(family, path)));
    return !matters || differInMeaning(await outline(this.before), await outline(this.after));
  }

  /** JSON is compared by its value. */
  private contentDiffers(path: string): boolean {
    if (!path.endsWith('.json')) return true;
    const value = ({ workspace }: Version): string | undefined =>
      canonical(JSON.parse(readSource(workspace.tree, path) ?? ''));
    try {
      return value(this.before) !== value(this.after);
    } catch {
      return true;
    }
  }
}
