import { folderOf, foldersAbove, isBelow, joinPath, nameOf } from '../../repo/paths.js';
import { languageOf, readerOf } from '../../source/languages/index.js';
import { OWN_FOLDER, type Mention } from '../../source/syntax/mentions.js';
import { isTest, type FileKinds } from '../file-kinds.js';
import { isTemplate } from './includes.js';
import { PathPattern } from './path-pattern.js';
import type { Use } from './uses.js';

/** Unless it opens one, code that holds such a name means some other repository's file. */
const ABOUT_REPOSITORY = /^(README|AGENTS|CLAUDE|CONTRIBUTING|CHANGELOG)\.md$/;

/** How a naming takes in a file: by its path, by a folder above it, or by no more than its extension. */
export type Fit = 'file' | 'folder' | 'loose';

/** A place in code or in a command that names files. */
export class Naming {
  private readonly path: string;
  private lazyPattern?: PathPattern;
  private readonly bases: string[];
  /** It is known where the path starts, so the pattern is one from the root. */
  private readonly isPlaced: boolean;

  /** `from` is the file that it stands in. A command has none, and gives the folders that it may run in. */
  constructor(
    readonly kind: Mention['kind'],
    readonly text: string,
    readonly from: string | readonly string[],
    readonly uses: () => Use[],
  ) {
    const file = typeof from === 'string' ? from : undefined;
    const isModuleName = kind === 'module' && !text.includes('/');
    const path = isModuleName ? (languageOf(file ?? '')?.loading?.modulePath(text) ?? text) : text;
    const isPlaced = text.startsWith(OWN_FOLDER) || (kind === 'module' && path.startsWith('.'));
    const placed = isPlaced ? joinPath(folderOf(file ?? ''), path.replace(OWN_FOLDER, '.')) : undefined;
    this.isPlaced = placed !== undefined;
    this.path = placed ?? path;
    this.bases = placed !== undefined ? [''] : typeof from === 'string' ? foldersAbove(from) : [...from];
  }

  /** Recipes have thousands of namings, and a change to the server's own code asks none of them. */
  get pattern(): PathPattern {
    return (this.lazyPattern ??= new PathPattern(this.path));
  }

  /** Those that it takes in by their own path. */
  filesAmong(paths: readonly string[], kinds: FileKinds): string[] {
    const { word, name } = this.pattern;
    // Most paths that have the word have it as a folder. Only a module may stand for the index file of one.
    const isLastPart = this.kind !== 'module' && word !== undefined && !name.includes('*');
    const candidates = isLastPart ? paths.filter((path) => path.startsWith(word, path.lastIndexOf('/') + 1)) : paths;
    return candidates.filter((path) => this.fit(path, kinds) === 'file');
  }

  fit(path: string, kinds: FileKinds): Fit | undefined {
    const { word } = this.pattern;
    if (path === this.from || (word !== undefined && !path.includes(word))) return undefined;
    if (this.kind === 'module') return this.fitModule(path, kinds);
    if (this.kind === 'file' && ABOUT_REPOSITORY.test(nameOf(path))) return undefined;
    // An absolute path is one of the machine, or of a URL.
    if (this.text.startsWith('/') && !this.pattern.name.includes('.')) return undefined;
    if (languageOf(path) && typeof this.from !== 'string') return undefined;
    if (word === undefined) return this.fitLoosely(path, kinds);

    const isNear = !isTest(path) && kinds.isInProject(path) && typeof this.from === 'string';
    const mayFloat = isNear && !this.isPlaced && (this.pattern.isFloating || !languageOf(path));
    if (isTest(path) && this.pattern.name.includes('*')) return undefined;
    if (this.spellingsOf(path).some((spelling) => this.pattern.spells(spelling, mayFloat ? undefined : this.bases)))
      return 'file';
    if (this.kind === 'file' || isTest(path) || ABOUT_REPOSITORY.test(nameOf(path))) return undefined;
    const bases = isNear && this.pattern.isFloating && !languageOf(path) ? undefined : this.bases;
    // The folder of the server's own code is named for many reasons, such as to tell a package where its root is.
    const isNamed = (folder: string): boolean =>
      !(kinds.encloses(folder) && languageOf(path)) && this.pattern.spells(folder, bases) && !this.liesIn(folder);
    const isMeant = (folder: string): boolean => isNamed(folder) && !this.meansBuildOf(folder, path, kinds);
    return foldersAbove(path).some(isMeant) ? 'folder' : undefined;
  }

  /**
   * `../client` may fit a front end's source only from where the built server lies, beside the built front end. It
   * means the source if it leads there from the file that names it, or from a project's folder.
   */
  private meansBuildOf(folder: string, path: string, kinds: FileKinds): boolean {
    if (typeof this.from !== 'string' || !/^(\.\/)?\.\.\//.test(this.text) || this.text.includes('*')) return false;
    const starts = foldersAbove(this.from).filter((start, index) => index === 0 || kinds.isProject(start));
    return !starts.some((start) => joinPath(start, this.text) === folder) && kinds.isCompiledApart(path, folder);
  }

  private liesIn(folder: string): boolean {
    return typeof this.from === 'string' ? isBelow(this.from, folder) : folder === '' || this.bases.includes(folder);
  }

  private fitModule(path: string, kinds: FileKinds): Fit | undefined {
    if (readerOf(path) !== languageOf(String(this.from)) || isTest(path)) return undefined;
    const { word } = this.pattern;
    const bases = this.isPlaced ? this.bases : undefined;
    if (!bases && !kinds.isInProject(path)) return undefined;
    const stem = path.replace(/\.\w+$/, '');
    const spellings = [...this.spellingsOf(path), stem, stem.replace(/\/(index|__init__)$/, '')];
    if (!spellings.some((spelling) => this.pattern.spells(spelling, bases))) return undefined;
    if (word !== undefined) return 'file';
    // Data is loaded by a name that ends as it does.
    if (!languageOf(path) && !this.pattern.name.includes('.')) return undefined;
    return bases || kinds.isBelowServerCode(path) ? 'loose' : undefined;
  }

  private fitLoosely(path: string, kinds: FileKinds): Fit | undefined {
    if (isTest(path) || typeof this.from !== 'string' || ABOUT_REPOSITORY.test(nameOf(path))) return undefined;
    if (!this.spellingsOf(path).some((spelling) => this.pattern.spells(spelling))) return undefined;
    if (this.kind === 'template' && isTemplate(path) && !languageOf(path) && kinds.isInProject(path)) return 'file';
    return /\.\w/.test(this.pattern.name) && kinds.isServerFile(path) && this.mayMeanCode(path) ? 'loose' : undefined;
  }

  /** `*.entity.js` may be a glob of modules, while `*.js` is more likely a test on some file's name. */
  private mayMeanCode(path: string): boolean {
    return !languageOf(path) || this.kind === 'path' || this.text.includes('**');
  }

  /** A template and a script may be named without their extension, and source by that of its built form. */
  private spellingsOf(path: string): string[] {
    const stem = path.replace(/\.\w+$/, '');
    const written = /\.\w+$/.exec(this.pattern.name)?.[0];
    if (!languageOf(path)) return this.kind === 'template' ? [path, stem] : [path];
    if (written) return languageOf(stem + written) === languageOf(path) ? [stem + written] : [];
    return (this.isPlaced || this.text.startsWith('.')) && !this.pattern.name.includes('*') ? [path, stem] : [path];
  }
}
