import { folderOf, foldersAbove, inFolder, nameOf } from '../../../repo/paths.js';
import { readSource, type Tree } from '../../../repo/tree.js';
import { getOrCreate, groupBy, unique } from '../../../support/collections.js';
import type { Resolution, Resolver } from '../../syntax/linkage.js';

const OTHER_SYSTEM = /_(windows|darwin|freebsd|netbsd|openbsd|plan9|solaris|js|wasip1)(_\w+)?\.go$/;
const FIRST_DECLARATION = /^(?:func|type|var|const)\b/m;

export function isGoSource(path: string): boolean {
  return path.endsWith('.go');
}

/** An import names a folder of one of the repository's modules, or else an installed package. */
export class GoResolver implements Resolver {
  private modules?: { name: string; folder: string }[];
  private folders?: Map<string, string[]>;
  private readonly packages = new Map<string, string[]>();
  private readonly texts = new Map<string, string>();

  constructor(private readonly tree: Tree) {}

  resolve(importer: string, specifier: string): Resolution {
    const above = foldersAbove(importer);
    const [owner] = this.knownModules()
      .filter(({ name }) => `${specifier}/`.startsWith(`${name}/`))
      .sort(
        (a, b) => b.name.length - a.name.length || Number(above.includes(b.folder)) - Number(above.includes(a.folder)),
      );
    if (!owner) return { kind: 'external', name: specifier };
    const below = specifier.slice(owner.name.length + 1);
    const folder = below === '' ? owner.folder : inFolder(owner.folder, below);
    // Generated code may not be committed, and another module's name may begin with this one's.
    const [file] = this.filesOfPackage(folder);
    if (file === undefined) return { kind: 'missing' };
    return { kind: 'namespace', folders: [folder], declaredAs: /^package\s+(\S+)/m.exec(this.headerOf(file))?.[1] };
  }

  /** Files that need a build tag or another system come last, so that the usual declaration of a name is found first. */
  filesOfPackage(folder: string): string[] {
    return getOrCreate(this.packages, folder, () => {
      this.folders ??= groupBy(this.tree.list().filter(isGoSource), folderOf);
      const constraintOf = (file: string): string => /^\/\/go:build (.*)/m.exec(this.headerOf(file))?.[1] ?? '';
      const isUnusual = (file: string): boolean =>
        OTHER_SYSTEM.test(file) || !/^\s*$|^\(?!|\b(linux|unix)\b/.test(constraintOf(file));
      return (this.folders.get(folder) ?? [])
        .filter((file) => !file.endsWith('_test.go') && !/^ignore\b/.test(constraintOf(file)))
        .sort((a, b) => Number(isUnusual(a)) - Number(isUnusual(b)));
    });
  }

  /** From the text of its imports, which spares parsing the packages that have nothing to do with routes. */
  packagesImportedBy(folder: string): string[] {
    const imports = this.filesOfPackage(folder).flatMap((file) =>
      [...this.headerOf(file).matchAll(/^(?:import|[ \t])[\s(\w.]*"([^"\n]+)"/gm)].map(([, path = '']) => ({
        file,
        path,
      })),
    );
    const found = imports.map(({ file, path }) => this.resolve(file, path));
    return unique(found.flatMap((resolution) => (resolution.kind === 'namespace' ? resolution.folders : [])));
  }

  textOf(file: string): string {
    return getOrCreate(this.texts, file, () => readSource(this.tree, file) ?? '');
  }

  private headerOf(file: string): string {
    return this.textOf(file).split(FIRST_DECLARATION, 1)[0] ?? '';
  }

  private knownModules(): { name: string; folder: string }[] {
    return (this.modules ??= this.tree
      .list()
      .filter((path) => nameOf(path) === 'go.mod')
      .flatMap((path) => {
        const name = /^module\s+"?([^\s"]+)/m.exec(readSource(this.tree, path) ?? '')?.[1];
        return name === undefined ? [] : { name, folder: folderOf(path) };
      }));
  }
}
