import { UsageError } from '../support/errors.js';

/**
 * A read-only view of a repository's files: all the I/O that analysis does.
 * Paths are from the root, with forward slashes; the root folder is ''. Links are followed within the tree only.
 */
export interface Tree {
  readonly kind: 'worktree' | 'index' | 'commit' | 'folder' | 'memory';
  /** The full commit id, for a commit. */
  readonly commit?: string;
  /** The commit of each submodule whose files are not at hand, by its path. The files of the others are in the tree. */
  readonly absentSubmodules?: ReadonlyMap<string, string>;
  has(path: string): boolean;
  hasFolder(folder: string): boolean;
  /** Every file below a folder, sorted. */
  list(folder?: string): readonly string[];
  /** Equal for trees that give the same answers about what exists. */
  layout(): string;
  /** The git blob id of the content, so equal content has equal hashes in every kind of tree. */
  hash(path: string): string | undefined;
  bytes(path: string): Uint8Array | undefined;
}

export const MAX_FILE_BYTES = 16 * 1024 * 1024;

export function refuseOversize(path: string, size: number): void {
  if (size > MAX_FILE_BYTES) {
    throw new UsageError(`${path} is larger than the limit of ${MAX_FILE_BYTES >> 20} MB a file`, 'split the file');
  }
}

const unixLines = (text: string): string => text.replace(/\r\n?/g, '\n');

/** A document's text, without byte-order mark and with `\n` line ends. */
export function decodeText(path: string, bytes: Uint8Array): string {
  try {
    return unixLines(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    throw new UsageError(`${path} is not UTF-8 text`, 'save it with the UTF-8 encoding');
  }
}

/** Reads a map, a config or another document. */
export function readText(tree: Pick<Tree, 'bytes'>, path: string): string | undefined {
  const bytes = tree.bytes(path);
  return bytes && decodeText(path, bytes);
}

/** For searches through many files, where one that is absent or past the size limit simply holds nothing. */
export function readSourceIfSmall(tree: Tree, path: string): string {
  try {
    return readSource(tree, path) ?? '';
  } catch (error) {
    if (error instanceof UsageError) return '';
    throw error;
  }
}

/** Reads program text, where a stray byte in a comment is no reason to stop. */
export function readSource(tree: Tree, path: string): string | undefined {
  const bytes = tree.bytes(path);
  return bytes && unixLines(new TextDecoder().decode(bytes));
}
