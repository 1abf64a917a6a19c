import { folderOf, foldersAbove, isBelow } from '../../repo/paths.js';
import type { Lockfile, Manifest, Packaging } from '../../source/languages/packaging.js';
import { unique } from '../../support/collections.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { FileKinds } from '../file-kinds.js';
import { loadLockfile, loadManifest } from './manifests.js';

/** One version's manifests and lockfiles in one language, as far as they bear on the server. */
export class Installed {
  readonly manifests = new Map<string, Manifest>();
  readonly lockfiles = new Map<string, Lockfile>();
  /** By path, why a file cannot be read. */
  readonly faults = new Map<string, string>();

  private constructor(private readonly packaging: Packaging) {}

  static async of(workspace: Workspace, packaging: Packaging, kinds: FileKinds): Promise<Installed> {
    const installed = new Installed(packaging);
    for (const path of workspace.tree
      .list()
      .filter((file) => isPackageFile(packaging, file) && kinds.isManifest(file))) {
      if (packaging.manifests.test(path)) {
        const { value, fault } = await loadManifest(workspace, packaging, path);
        if (value) installed.manifests.set(path, value);
        else installed.faults.set(path, fault);
      } else {
        const { value, fault } = await loadLockfile(workspace, packaging, path);
        if (value) installed.lockfiles.set(path, value);
        else installed.faults.set(path, fault);
      }
    }
    return installed;
  }

  /** Every package that code could import. */
  get names(): string[] {
    const locked = [...this.lockfiles.values()].flatMap(({ packages }) =>
      Object.values(packages).map(({ name }) => name),
    );
    return unique([...this.declared(), ...locked]);
  }

  declared(isWanted: (requirement: Manifest['requires'][string]) => boolean = () => true): string[] {
    const requirements = [...this.manifests.values()].flatMap(({ requires }) => Object.entries(requires));
    return unique(requirements.filter(([, requirement]) => isWanted(requirement)).map(([name]) => name));
  }

  /** What loading a package loads: itself first, and then what it needs. Each is `name version`, by the file that says so. */
  contentsOf(name: string): Map<string, { name: string; file: string }> {
    const contents = new Map<string, { name: string; file: string }>();
    const needed = this.lockfiles.size > 0 ? [] : this.declared().filter((other) => this.packaging.uses?.(name, other));
    for (const [file, lockfile] of this.lockfiles) {
      const ids = new Set(this.idsOf(name, file, lockfile));
      for (const id of ids) {
        const entry = lockfile.packages[id];
        if (!entry || (entry.name !== name && this.packaging.checkers.test(entry.name))) continue;
        contents.set(`${entry.name} ${entry.version}`, { name: entry.name, file });
        for (const other of entry.needs) ids.add(other);
      }
    }
    for (const [file, { requires }] of this.manifests) {
      for (const each of unique([name, ...needed]).filter((key) => Object.hasOwn(requires, key)))
        contents.set(`${each} in ${file} ${requires[each]?.range}`, { name: each, file });
    }
    return contents;
  }

  private idsOf(name: string, file: string, { packages, folders, requests }: Lockfile): string[] {
    const home = folderOf(file);
    const askers = [...this.manifests].filter(([path]) => isBelow(path, home));
    const ids = askers.flatMap(([path, { requires }]) => {
      const range = requires[name]?.range;
      const inner = home === '' ? path : path.slice(home.length + 1);
      const nearest = foldersAbove(inner).flatMap((folder) => folders?.[folder]?.[name] ?? []);
      return nearest[0] ?? requests?.[`${name}@${range}`] ?? requests?.[`${name}@npm:${range}`] ?? [];
    });
    // Code can import what it does not declare, and gets whichever version was hoisted.
    return ids.length > 0 ? ids : Object.keys(packages).filter((id) => packages[id]?.name === name);
  }
}

export function isPackageFile({ manifests, lockfiles }: Packaging, path: string): boolean {
  return manifests.test(path) || lockfiles.test(path);
}
