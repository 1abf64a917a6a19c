import { folderOf, foldersAbove, inFolder, isBelow, nameOf } from '../../../repo/paths.js';
import { readSource, type Tree } from '../../../repo/tree.js';
import { getOrCreate, unique } from '../../../support/collections.js';
import type { Resolution, Resolver } from '../../syntax/linkage.js';

const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt'];
const SCRIPTS = ['main.py', 'app.py', 'server.py', 'run.py', 'manage.py', 'wsgi.py', 'asgi.py'];

interface Specifier {
  /** How many it starts with. */
  dots: number;
  names: readonly string[];
}

/** Finds the file that an import names. Nothing says what is on Python's path, so the layout has to. */
export class PythonResolver implements Resolver {
  private readonly rootsByFolder = new Map<string, string[]>();
  private readonly specifiers = new Map<string, Specifier>();
  /** By the importer's folder, and then by name. */
  private readonly topLevel = new Map<string, Map<string, Resolution | undefined>>();
  private readonly scriptFolders = new Map<string, boolean>();
  private readonly found = new Map<string, Map<string, Resolution | undefined>>();
  private readonly packagesByFolder = new Map<string, string[]>();
  private projectFolders?: string[];

  constructor(private readonly tree: Tree) {}

  resolve(importer: string, specifier: string): Resolution {
    const { dots, names } = getOrCreate(this.specifiers, specifier, () => partsOf(specifier));
    if (dots > 0) {
      const folder = foldersAbove(importer)[dots - 1];
      return (folder === undefined ? undefined : this.descend(this.packageAt(folder), names)) ?? { kind: 'missing' };
    }
    const from = folderOf(importer);
    const top = names[0] ?? '';
    const known = getOrCreate(this.topLevel, from, () => new Map<string, Resolution | undefined>());
    const start = getOrCreate(known, top, () => this.find(this.rootsFor(from), top) ?? this.besideScript(importer, top));
    if (!start || (start.kind === 'file' && start.path === importer && !isPackage(importer)))
      return { kind: 'external', name: specifier };
    const found = this.descend(start, names.slice(1));
    if (found?.kind === 'namespace') return { ...found, name: specifier };
    // An installed package wins over a folder that is no package, and a single module has no submodules.
    return (
      found ??
      (start.kind === 'file' && isPackage(start.path) ? { kind: 'missing' } : { kind: 'external', name: specifier })
    );
  }

  submodule(parent: Resolution, name: string): Resolution | undefined {
    if (parent.kind === 'namespace') return this.find(parent.folders, name);
    return parent.kind === 'file' && isPackage(parent.path) ? this.find([folderOf(parent.path)], name) : undefined;
  }

  /** The `__init__.py` files that run before a module does, outermost first. */
  parentPackages(path: string): string[] {
    return getOrCreate(this.packagesByFolder, folderOf(path), () => {
      const files = foldersAbove(path).map((folder) => inFolder(folder, '__init__.py'));
      const end = files.findIndex((file) => !this.tree.has(file));
      return files.slice(0, end < 0 ? undefined : end).reverse();
    }).filter((file) => file !== path);
  }

  moduleName(path: string): string {
    const roots = this.rootsFor(folderOf(path)).filter((folder) => isBelow(path, folder));
    const root = roots.find((folder) => nameOf(folder) === 'src') ?? roots[0] ?? '';
    return path
      .slice(root === '' ? 0 : root.length + 1)
      .replace(/(\/__init__)?\.py$/, '')
      .replaceAll('/', '.');
  }

  private descend(start: Resolution, names: readonly string[]): Resolution | undefined {
    return names.reduce<Resolution | undefined>((parent, name) => parent && this.submodule(parent, name), start);
  }

  private packageAt(folder: string): Resolution {
    const path = inFolder(folder, '__init__.py');
    return this.tree.has(path) ? { kind: 'file', path } : { kind: 'namespace', folders: [folder] };
  }

  private find(parents: readonly string[], name: string): Resolution | undefined {
    const folders: string[] = [];
    for (const parent of parents) {
      const known = getOrCreate(this.found, parent, () => new Map<string, Resolution | undefined>());
      const found = getOrCreate(known, name, () => this.moduleAt(inFolder(parent, name)));
      if (found?.kind === 'file') return found;
      if (found?.kind === 'namespace') folders.push(...found.folders);
    }
    return folders.length > 0 ? { kind: 'namespace', folders } : undefined;
  }

  private moduleAt(stem: string): Resolution | undefined {
    const isFolder = this.tree.hasFolder(stem);
    const path = [...(isFolder ? [`${stem}/__init__.py`] : []), `${stem}.py`].find((file) => this.tree.has(file));
    if (path !== undefined) return { kind: 'file', path };
    return isFolder ? { kind: 'namespace', folders: [stem] } : undefined;
  }

  /** The importer's own projects, the plain folders above it, and then the repository's other projects. */
  private rootsFor(from: string): string[] {
    return getOrCreate(this.rootsByFolder, from, () => {
      const above = [from, ...foldersAbove(from)];
      this.projectFolders ??= unique(
        this.tree
          .list()
          .filter((path) => MANIFESTS.includes(nameOf(path)))
          .map(folderOf),
      );
      const withSource = (folder: string): string[] =>
        [folder, inFolder(folder, 'src')].filter((root) => this.tree.hasFolder(root));
      const own = above.filter((folder) => this.projectFolders?.includes(folder));
      const outermostPackage = above.findLastIndex(
        (folder) => folder !== '' && !own.includes(folder) && this.tree.has(`${folder}/__init__.py`),
      );
      return unique([
        ...own.flatMap(withSource),
        ...above.slice(outermostPackage + 1),
        ...this.projectFolders.flatMap(withSource),
      ]);
    });
  }

  /** A module that imports relatively cannot be run as a script. */
  private isScript(path: string): boolean {
    return this.tree.has(path) && !/^from \./m.test(readSource(this.tree, path) ?? '');
  }

  private holdsScript(folder: string): boolean {
    return getOrCreate(this.scriptFolders, folder, () => SCRIPTS.some((name) => this.isScript(inFolder(folder, name))));
  }

  /** A script's folder is on the path even when it is a package. A dependency of that name is still the dependency. */
  private besideScript(importer: string, name: string): Resolution | undefined {
    const above = foldersAbove(importer);
    const found = this.find(
      above.filter((folder) => this.holdsScript(folder)),
      name,
    );
    if (!found || !/^\w+$/.test(name)) return undefined;
    const dependency = new RegExp(`(^|["'])${name}(?![\\w./:-])`, 'im');
    const manifests = above.flatMap((folder) =>
      MANIFESTS.map((manifest) => readSource(this.tree, inFolder(folder, manifest)) ?? ''),
    );
    return manifests.some((text) => dependency.test(text)) ? undefined : found;
  }
}

function partsOf(specifier: string): Specifier {
  const dots = specifier.length - specifier.replace(/^\.+/, '').length;
  return { dots, names: specifier.slice(dots).split('.').filter(Boolean) };
}

function isPackage(path: string): boolean {
  return nameOf(path) === '__init__.py';
}
