import { nameOf } from '../../repo/paths.js';
import { readSource } from '../../repo/tree.js';
import type { Lockfile, Manifest, PackageReader, Packaging } from '../../source/languages/packaging.js';
import { EnvironmentError, messageOf } from '../../support/errors.js';
import type { Workspace } from '../../workspace/workspace.js';

/** What a file says, or why it cannot be read. Plain JSON. */
export type Reading<T> = { value: T; fault?: undefined } | { value?: undefined; fault: string };

export function loadManifest(workspace: Workspace, packaging: Packaging, path: string): Promise<Reading<Manifest>> {
  return load(workspace, packaging, path, (reader, text) => reader.manifest(path, text));
}

export function loadLockfile(workspace: Workspace, packaging: Packaging, path: string): Promise<Reading<Lockfile>> {
  return load(workspace, packaging, path, (reader, text) => reader.lockfile(nameOf(path), text));
}

function load<T>(
  { cache, tree }: Workspace,
  packaging: Packaging,
  path: string,
  read: (reader: PackageReader, text: string) => T | Promise<T>,
): Promise<Reading<T>> {
  return cache.rememberAsync<Reading<T>>(['packages', path, tree.hash(path)], async () => {
    const reader = await packaging.loadReader();
    try {
      return { value: await read(reader, readSource(tree, path) ?? '') };
    } catch (error) {
      if (error instanceof EnvironmentError) throw error;
      return { fault: messageOf(error).split('\n')[0] as string };
    }
  });
}
