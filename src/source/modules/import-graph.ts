import { getOrCreate, unique } from '../../support/collections.js';
import type { Link, Resolution, Resolver } from '../syntax/linkage.js';

export interface Import {
  importer: string;
  file: string;
  /** Absent where the whole module is imported. */
  member?: string;
}

/** Who may import what, among the files that some roots may load. It has every real import, and some that are not. */
export class ImportGraph {
  readonly imports: Import[] = [];
  /** For each file, those that name it in an import. */
  readonly importers = new Map<string, Set<string>>();
  /** Those too that load it only as the package around what they name. */
  readonly loaders = new Map<string, Set<string>>();
  /** For each package's export, by dotted name, the files that import it. A whole package is listed as `name.*`. */
  readonly usersOf = new Map<string, string[]>();
  private readonly visited = new Set<string>();

  constructor(
    private readonly resolver: Resolver,
    private readonly linksIn: (file: string) => readonly Link[],
  ) {}

  get files(): string[] {
    return [...this.visited];
  }

  add(roots: readonly string[]): void {
    const pending = new Set(roots);
    for (const importer of pending) {
      if (this.visited.has(importer)) continue;
      this.visited.add(importer);
      const imports = this.resolve(importer, this.linksIn(importer));
      this.imports.push(...imports);
      for (const file of unique(imports.map(({ file }) => file))) {
        getOrCreate(this.importers, file, () => new Set()).add(importer);
        for (const loaded of [file, ...(this.resolver.parentPackages?.(file) ?? [])]) {
          getOrCreate(this.loaders, loaded, () => new Set()).add(importer);
          pending.add(loaded);
        }
      }
    }
  }

  /** The file, and the shortest chain of loaders from it to one that `ends` the search. */
  nearestWay(file: string, ends: (file: string) => boolean): string[] {
    const ways = new Map([[file, [file]]]);
    for (const [last, way] of ways) {
      if (ends(last)) return way;
      for (const loader of this.loaders.get(last) ?? []) getOrCreate(ways, loader, () => [...way, loader]);
    }
    return [file];
  }

  resolve(importer: string, links: readonly Link[]): Import[] {
    const imports: Import[] = [];
    const sources = new Map<string, Resolution>();
    for (const { from, member } of links) {
      const source = getOrCreate(sources, from, () => this.resolver.resolve(importer, from));
      const submodule = member === undefined ? undefined : this.resolver.submodule?.(source, member);
      if (submodule?.kind === 'file') imports.push({ importer, file: submodule.path });
      else if (source.kind === 'file') imports.push({ importer, file: source.path, member });
      else if (source.kind === 'external')
        getOrCreate(this.usersOf, `${source.name}.${member ?? '*'}`, () => []).push(importer);
    }
    return imports;
  }
}

/** The files, and all from which edges lead to them. The walk goes no further than a file that `ends` it. */
export function upstreamOf(
  files: Iterable<string>,
  edges: ReadonlyMap<string, ReadonlySet<string>>,
  ends: (file: string) => boolean = () => false,
): Set<string> {
  const found = new Set(files);
  for (const file of found) if (!ends(file)) for (const source of edges.get(file) ?? []) found.add(source);
  return found;
}
