import type { Citation } from '../map/citation.js';
import { folderOf, foldersAbove, joinPath, nameOf } from '../repo/paths.js';
import type { Tree } from '../repo/tree.js';
import { groupBy, unique } from '../support/collections.js';
import { perWorkspace } from '../workspace/derive.js';

/** Finds the files and folders that a path may mean. Prose gives a path from the root, from its skill, or only its end. */
export class FileFinder {
  private named?: Map<string, string[]>;

  constructor(private readonly tree: Tree) {}

  /** What the path names from the root, or from a folder above the file that cites it. */
  exactly({ kind, text }: Citation, citing: string): string | undefined {
    if (kind === 'link' && text === '') return citing;
    const starts =
      kind === 'link' && !text.startsWith('/') ? [folderOf(citing)] : unique(['', ...foldersAbove(citing)]);
    return starts
      .flatMap((folder) => joinPath(folder || '.', text.replace(/^\/+/, '')) ?? [])
      .find((path) => this.tree.has(path) || this.tree.hasFolder(path));
  }

  /** That, or else all that end in the path. A module may be named without its extension. */
  find(citation: Citation, citing: string): string[] {
    const exact = this.exactly(citation, citing);
    if (exact !== undefined || citation.kind === 'link') return exact === undefined ? [] : [exact];
    const end = `/${citation.text.replace(/^(\.\.?\/)+|\/$/g, '')}`;
    const endsSo = (path: string): boolean =>
      `/${path}`.endsWith(end) || (end.lastIndexOf('/') > 0 && `/${withoutType(path)}`.endsWith(end));
    return this.withStem(nameOf(end)).filter(endsSo);
  }

  /** Files and folders whose name is the same up to its first dot. */
  withStem(name: string): readonly string[] {
    const files = this.tree.list();
    this.named ??= groupBy(
      [...files, ...unique(unique(files.map(folderOf)).flatMap((folder) => [folder, ...foldersAbove(folder)]))],
      stemOf,
    );
    return this.named.get(stemOf(name)) ?? [];
  }
}

export const fileFinder = perWorkspace(({ tree }) => new FileFinder(tree));

function stemOf(path: string): string {
  return nameOf(path).replace(/(?!^)\..*/, '');
}

function withoutType(path: string): string {
  return path.replace(/\.\w+$/, '');
}
