import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { getOrCreate } from '../support/collections.js';
import { EnvironmentError, messageOf } from '../support/errors.js';
import { blobId } from './blob-id.js';
import { BlobReader } from './blobs.js';
import type { Git } from './git.js';
import { indexEntries, LINK_MODE, SUBMODULE_MODE } from './git-trees.js';
import { ListedTree, type Storage } from './listed-tree.js';
import { foldersAbove, inFolder } from './paths.js';
import { withSubmodules } from './submodules.js';
import { MAX_FILE_BYTES, refuseOversize, type Tree } from './tree.js';

interface Listing {
  files: Set<string>;
  links: Set<string>;
}

/**
 * The files on disk: tracked, or untracked and not ignored. What a sparse checkout leaves out comes from the index.
 * `onMismatch` is called when a file's bytes are not those whose hash git vouched for.
 */
export function workTree(git: Git, onMismatch?: () => void): Tree {
  const listing: Listing = { files: new Set(), links: new Set() };
  const touched = new Set(git.records(['ls-files', '-z', '--modified', '--others', '--exclude-standard']));
  const entries = indexEntries(git);
  const vouched = new Map<string, string>();
  const leftOut = new Map<string, string>();
  for (const { path, mode, id, unwatched } of entries) {
    const isLeftOut = unwatched === 'skip-worktree' && !tryStat(join(git.root, path));
    if (unwatched && !isLeftOut) touched.add(path);
    if (touched.has(path) || mode === SUBMODULE_MODE) continue;
    listing[mode === LINK_MODE ? 'links' : 'files'].add(path);
    vouched.set(path, id);
    if (isLeftOut) leftOut.set(path, id);
  }
  for (const path of touched) {
    const stats = tryStat(join(git.root, path));
    if (stats?.isSymbolicLink()) listing.links.add(path);
    else if (stats?.isFile()) listing.files.add(path);
  }
  // A tracked folder that became a link would lead its old paths wherever the link points.
  if (listing.links.size > 0) {
    for (const path of listing.files)
      if (foldersAbove(path).some((folder) => listing.links.has(folder))) listing.files.delete(path);
  }

  const [disk, blobs] = [diskStorage(git.root, listing, git.objectFormat), new BlobReader(git, leftOut)];
  const checked = new Set<string>();
  const read = (path: string): Uint8Array => {
    if (leftOut.has(path)) return blobs.read(path);
    const [bytes, id] = [disk.read(path), vouched.get(path)];
    if (id !== undefined && !checked.has(path) && !isBlob(bytes, id, git.objectFormat)) onMismatch?.();
    checked.add(path);
    return bytes;
  };
  const storage: Storage = { ...listing, read, hash: (path) => vouched.get(path) ?? disk.hash(path) };
  const pointers = entries.filter(({ mode }) => mode === SUBMODULE_MODE);
  const open = (submodule: Git): Tree => workTree(submodule, onMismatch);
  return new ListedTree('worktree', withSubmodules(storage, git, pointers, open));
}

/** Git may check a file out with CRLF line ends, which every reader of text ignores. */
function isBlob(bytes: Uint8Array, id: string, algorithm: string): boolean {
  const withLineFeeds = (): Buffer =>
    Buffer.from(Buffer.from(bytes).toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  return blobId(bytes, algorithm) === id || blobId(withLineFeeds(), algorithm) === id;
}

const UNREAD_FOLDERS = new Set(['.git', '.featuremap', 'node_modules', '.venv', 'venv', '__pycache__', '.next']);

/** A folder outside git. With no ignore rules to go by, it leaves out the usual dependency folders. */
export function folderTree(root: string): Tree {
  const listing: Listing = { files: new Set(), links: new Set() };
  const walk = (folder: string): void => {
    for (const entry of attempt(folder || root, () => readdirSync(join(root, folder), { withFileTypes: true }))) {
      const path = inFolder(folder, entry.name);
      if (entry.isSymbolicLink()) listing.links.add(path);
      else if (entry.isFile()) listing.files.add(path);
      else if (entry.isDirectory() && !UNREAD_FOLDERS.has(entry.name)) walk(path);
    }
  };
  walk('');
  return new ListedTree('folder', diskStorage(root, listing));
}

function diskStorage(root: string, { files, links }: Listing, algorithm?: string): Storage {
  const hashes = new Map<string, string>();
  const contents = new Map<string, Uint8Array>();
  // Read once, so that a hash and the content that is cached under it cannot come from two versions of a file.
  const read = (path: string): Uint8Array =>
    getOrCreate(contents, path, () => {
      const location = join(root, path);
      if (links.has(path)) return attempt(path, () => readlinkSync(location, 'buffer'));
      refuseOversize(path, tryStat(location)?.size ?? 0);
      return attempt(path, () => readFileSync(location));
    });
  const hashOnDisk = (path: string): string => {
    const stats = tryStat(join(root, path));
    return stats && stats.size > MAX_FILE_BYTES ? `${stats.size}-${stats.mtimeMs}` : blobId(read(path), algorithm);
  };
  return { files, links, read, hash: (path) => getOrCreate(hashes, path, () => hashOnDisk(path)) };
}

function tryStat(location: string): Stats | undefined {
  try {
    return lstatSync(location);
  } catch {
    return undefined;
  }
}

function attempt<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new EnvironmentError(`cannot read ${path}: ${messageOf(error)}`);
  }
}
