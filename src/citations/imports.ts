import { foldersAbove, inFolder, nameOf } from '../repo/paths.js';
import { languageOf } from '../source/languages/index.js';
import { javascript } from '../source/languages/javascript/index.js';
import type { Language } from '../source/languages/language.js';
import { TextScan } from '../source/modules/text-test.js';
import type { Link, Resolver } from '../source/syntax/linkage.js';
import { getOrCreate, groupBy, unique } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';

interface Uses {
  links: Link[];
  /** Tags and hooks, which Vue's tools import by themselves. */
  names: string[];
}

/** Components and styles import as scripts do. */
const MARKUP = /\.(?:vue|svelte|astro|mdx|s?css|less)$/;
const AUTO_IMPORTED = /^(?:.*\/)?(?:components|composables|stores)\/(.*)\.(?:vue|[jt]s)$/;
/** Aliases that a framework defines in a generated file, which no commit holds. */
const ALIAS = /^(\$lib|[~@]{1,2})\/(.*)/;

/** The files that a file takes in, read from its text alone. */
export class Imports {
  private readonly known = new Map<string, string[]>();
  private readonly readers = new Map<Language, { scan: TextScan<Uses>; resolver: Resolver }>();
  private byName?: Map<string, { file: string }[]>;

  constructor(private readonly workspace: Workspace) {}

  of(file: string): string[] {
    return getOrCreate(this.known, file, () => {
      const language = MARKUP.test(file) ? javascript : languageOf(file);
      if (!language?.scanImports) return [];
      const { scan, resolver } = this.readerFor(language);
      const { links, names } = scan.of(file);
      const automatic = file.endsWith('.vue') ? names.flatMap((name) => this.named(name)) : [];
      return unique([...links.flatMap((link) => this.resolve(resolver, file, link)), ...automatic]);
    });
  }

  save(): void {
    for (const { scan } of this.readers.values()) scan.save();
  }

  private readerFor(language: Language): { scan: TextScan<Uses>; resolver: Resolver } {
    const { tree, cache } = this.workspace;
    return getOrCreate(this.readers, language, () => ({
      resolver: language.createResolver(tree, cache),
      scan: new TextScan(this.workspace, ['uses', language.projectFiles], (text) => ({
        links: language.scanImports?.(text) ?? [],
        names: text.includes('<template')
          ? unique(text.match(/(?<=<)(?:[A-Z]\w+|[a-z]+(?:-\w+)+)|\buse[A-Z]\w+/g) ?? [])
          : [],
      })),
    }));
  }

  private resolve(resolver: Resolver, importer: string, { from, member }: Link): string[] {
    const specifier = from.replace(/\?.*/, '');
    const source = resolver.resolve(importer, specifier);
    const submodule = member === undefined ? undefined : resolver.submodule?.(source, member);
    const files = [source, submodule].flatMap((found) => (found?.kind === 'file' ? found.path : []));
    const [, alias, rest] = ALIAS.exec(specifier) ?? [];
    if (files.length > 0 || alias === undefined) return files;
    const manifests = foldersAbove(importer).map((folder) => inFolder(folder, 'package.json'));
    const manifest = manifests.find((file) => this.workspace.tree.has(file)) ?? 'package.json';
    const roots = alias === '$lib' ? ['./src/lib'] : ['./src', './app', '.'];
    return roots.flatMap((root) => this.resolve(resolver, manifest, { from: `${root}/${rest}` })).slice(0, 1);
  }

  /** `<UserCard>` and `<user-card>` are `components/UserCard.vue` or `components/user/Card.vue`. */
  private named(name: string): string[] {
    const plain = (text: string): string => text.replace(/[\W_]/g, '').toLowerCase();
    this.byName ??= groupBy(
      this.workspace.tree.list().flatMap((file) => {
        const path = AUTO_IMPORTED.exec(file)?.[1]?.replace(/\/index$|\.(client|server)$/, '');
        return path === undefined ? [] : unique([plain(path), plain(nameOf(path))]).map((key) => ({ key, file }));
      }),
      ({ key }) => key,
    );
    const keys = unique([plain(name), plain(name.replace(/^lazy|^use|Store$/gi, ''))]);
    return keys.flatMap((key) => this.byName?.get(key) ?? []).map(({ file }) => file);
  }
}
