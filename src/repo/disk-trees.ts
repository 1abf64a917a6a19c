import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { getOrCreate } from '../support/collections.js';
import { EnvironmentError, messageOf } from '../support/errors.js';
import { blobId } from './blob-id.js';
import type { Git } from './git.js';
import { indexEntries, LINK_MODE, SUBMODULE_MODE } from './git-trees.js';
import { ListedTree } from './listed-tree.js';
import { foldersAbove, inFolder } from './paths.js';
import { MAX_FILE_BYTES, refuseOversize, type Tree } from './tree.js';

interface Listing {
  files: Set<string>;
  links: Set<string>;
  /** Of the files that git vouches for. The others are hashed when asked. */
  hashes: Map<string, string>;
}

/** The files on disk: tracked, or untracked and not ignored. */
export function workTree(git: Git): Tree {
  const listing: Listing = { files: new Set(), links: new Set(), hashes: new Map() };
  const touched = new Set(git.records(['ls-files', '-z', '--modified', '--others', '--exclude-standard']));
  for (const { path, mode, id } of indexEntries(git)) {
    if (touched.has(path) || mode === SUBMODULE_MODE) continue;
    listing[mode === LINK_MODE ? 'links' : 'files'].add(path);
    listing.hashes.set(path, id);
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
  return diskTree('worktree', git.root, listing, git.objectFormat);
}

const UNREAD_FOLDERS = new Set(['.git', '.featuremap', 'node_modules', '.venv', 'venv', '__pycache__', '.next']);

/** A folder outside git. With no ignore rules to go by, it leaves out the usual dependency folders. */
export function folderTree(root: string): Tree {
  const listing: Listing = { files: new Set(), links: new Set(), hashes: new Map() };
  const walk = (folder: string): void => {
    for (const entry of attempt(folder || root, () => readdirSync(join(root, folder), { withFileTypes: true }))) {
      const path = inFolder(folder, entry.name);
      if (entry.isSymbolicLink()) listing.links.add(path);
      else if (entry.isFile()) listing.files.add(path);
      else if (entry.isDirectory() && !UNREAD_FOLDERS.has(entry.name)) walk(path);
    }
  };
  walk('');
  return diskTree('folder', root, listing);
}

function diskTree(kind: Tree['kind'], root: string, { files, links, hashes }: Listing, algorithm?: string): Tree {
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
  return new ListedTree(kind, {
    files,
    links,
    read,
    hash: (path) => getOrCreate(hashes, path, () => hashOnDisk(path)),
  });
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
