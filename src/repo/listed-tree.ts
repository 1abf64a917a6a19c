import { fingerprint } from '../support/hash.js';
import { folderOf, foldersAbove, joinPath } from './paths.js';
import type { Tree } from './tree.js';

/** What one kind of storage must supply to become a Tree. */
export interface Storage {
  files: Iterable<string>;
  /** Symbolic links, which are not among the files. */
  links?: ReadonlySet<string>;
  absentSubmodules?: Tree['absentSubmodules'];
  /** Also called for links, whose content is their target. */
  read(path: string): Uint8Array;
  hash(path: string): string;
}

const MAX_LINK_HOPS = 16;

/** The one implementation of Tree's look-ups, over a list of paths. */
export class ListedTree implements Tree {
  private readonly files: ReadonlySet<string>;
  private knownLayout?: string;
  private sortedFiles?: readonly string[];

  constructor(
    readonly kind: Tree['kind'],
    private readonly storage: Storage,
    readonly commit?: string,
  ) {
    this.files = new Set(storage.files);
  }

  get absentSubmodules(): Tree['absentSubmodules'] {
    return this.storage.absentSubmodules;
  }

  has(path: string): boolean {
    return this.locate(path) !== undefined;
  }

  hasFolder(folder: string): boolean {
    const real = this.followLinks(folder);
    return (
      real === '' ||
      (real !== undefined && this.sorted[this.firstAtOrAfter(`${real}/`)]?.startsWith(`${real}/`) === true)
    );
  }

  list(folder = ''): readonly string[] {
    const real = this.followLinks(folder);
    if (real === undefined) return [];
    // '0' is the character after '/', so the two bounds enclose exactly the folder's files.
    const files =
      real === '' ? this.sorted : this.sorted.slice(this.firstAtOrAfter(`${real}/`), this.firstAtOrAfter(`${real}0`));
    return real === folder ? files : files.map((file) => `${folder}/${file.slice(real === '' ? 0 : real.length + 1)}`);
  }

  layout(): string {
    const links = (): string[] =>
      [...(this.storage.links ?? [])].sort().map((link) => `${link}\0${this.storage.hash(link)}`);
    return (this.knownLayout ??= fingerprint(JSON.stringify([this.sorted, links()])));
  }

  hash(path: string): string | undefined {
    const real = this.locate(path);
    return real === undefined ? undefined : this.storage.hash(real);
  }

  bytes(path: string): Uint8Array | undefined {
    const real = this.locate(path);
    return real === undefined ? undefined : this.storage.read(real);
  }

  private get sorted(): readonly string[] {
    return (this.sortedFiles ??= [...this.files].sort());
  }

  private firstAtOrAfter(path: string): number {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.sorted[middle] as string) < path) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private locate(path: string): string | undefined {
    if (this.files.has(path)) return path;
    const real = this.followLinks(path);
    return real !== undefined && this.files.has(real) ? real : undefined;
  }

  /** Undefined when a link leaves the tree or loops. */
  private followLinks(start: string): string | undefined {
    const { links } = this.storage;
    if (!links?.size) return start;
    let path: string | undefined = start;
    for (let hops = 0; path !== undefined && hops < MAX_LINK_HOPS; hops++) {
      const link: string | undefined = [path, ...foldersAbove(path)].find((candidate) => links.has(candidate));
      if (link === undefined) return path;
      path = joinPath(folderOf(link), new TextDecoder().decode(this.storage.read(link)), path.slice(link.length + 1));
    }
    return undefined;
  }
}
