import type { Citation } from '../map/citation.js';
import { isScripted, type Family } from '../map/model.js';
import { formatRoute } from '../routes/route.js';
import { unique } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';
import { loadAddresses, mayNamePages, targetsOf, type Addresses } from './addresses.js';
import { fileFinder } from './files.js';
import { Imports } from './imports.js';
import { InterfaceWords } from './interface-words.js';
import { isProductSource } from './product-files.js';
import { loadTasks, tasksNamed } from './tasks.js';

/** Why a file is taken for a family's. */
export interface Inference {
  /**
   * `own`: the family cites it, or it is a page of the family's, or holds one of its test ids.
   * `used`: one of those imports it, or it is their layout, or it holds one of the family's captions.
   */
  kind: 'own' | 'used';
  /** The steps from the file to what the family says, such as `['NoteList.tsx', 'PAGE /notes']`. */
  via: string[];
  /** A folder that the family cites. */
  folder?: string;
}

/** By file. */
export type InferredSources = Map<string, Inference>;

/** A name or a caption that more files have says nothing of where the feature is. */
const MAX_CANDIDATES = 3;
/** Nor does a folder that is much of the repository, unless it is small. */
const MAX_FOLDER = { files: 20, share: 1 / 4 };

/**
 * The files behind each family in one version of the repository, going by what the family cites. For a family whose
 * recipes run, only its pages count. The code behind a server's route is for the graph of symbols to find.
 */
export async function inferSources(
  workspace: Workspace,
  cited: ReadonlyMap<Family, readonly Citation[]>,
): Promise<Map<Family, InferredSources>> {
  if (!mayNamePages(cited) && [...cited.keys()].every(isScripted)) return new Map();
  const words = [...cited]
    .flatMap(([family, citations]) => (isScripted(family) ? [] : citations))
    .filter(({ kind }) => kind === 'testId' || kind === 'label');
  const inferrer = new Inferrer(workspace, await loadAddresses(workspace), new InterfaceWords(workspace, words));
  const sources = new Map([...cited].map(([family, citations]) => [family, inferrer.sourcesOf(family, citations)]));
  inferrer.imports.save();
  return sources;
}

class Inferrer {
  readonly imports: Imports;
  /** The files that list pages, and import them all. */
  private readonly routers: Set<string>;
  private readonly pageFiles: Set<string>;

  constructor(
    private readonly workspace: Workspace,
    private readonly addresses: Addresses,
    private readonly words: InterfaceWords,
  ) {
    const { pages } = addresses.frontEnd;
    this.imports = new Imports(workspace);
    this.routers = new Set(pages.flatMap(({ file, own }) => (own.includes(file) ? [] : file)));
    this.pageFiles = new Set(pages.flatMap(({ own, frames }) => [...own, ...frames]));
  }

  sourcesOf(family: Family, citations: readonly Citation[]): InferredSources {
    const sources: InferredSources = new Map();
    const add = (files: readonly string[], inference: Inference): void => {
      for (const file of files) if (!sources.has(file)) sources.set(file, inference);
    };
    const said = isScripted(family) ? [] : citations;
    const claimed = family.routes.flatMap((route) => this.addresses.claimedAs(route));
    const pages = unique([...claimed, ...targetsOf(this.addresses, family, citations)]).flatMap(({ route, page }) =>
      page ? { page, via: [formatRoute(route)] } : [],
    );
    for (const { page, via } of pages) add(page.own, { kind: 'own', via });
    // Among several servers no graph is made, so a route stands for its handler's file.
    for (const { route, page } of this.addresses.server ? [] : targetsOf(this.addresses, family, citations)) {
      if (!page) add([route.handler?.file ?? route.file], { kind: 'own', via: [formatRoute(route)] });
    }
    for (const citation of said.filter(({ kind }) => kind === 'path' || kind === 'link')) {
      for (const path of this.pathsOf(citation, family)) {
        const isFile = this.workspace.tree.has(path);
        add(isFile ? [path] : this.filesIn(path), {
          kind: 'own',
          via: [`cited as ${citation.text}`],
          ...(!isFile && { folder: path }),
        });
      }
    }
    for (const { page, via } of pages) add([page.file, ...page.frames], { kind: 'used', via });
    this.addImports(sources);

    // These do not lead on to what they import: the file that holds a menu's caption may import every screen.
    for (const citation of said.filter(({ kind }) => kind === 'testId')) {
      const spelling = this.words.filesWith(citation);
      const files = spelling.length === 0 && citation.firm ? this.words.filesComputing(citation) : spelling;
      for (const file of citation.firm || files.length <= MAX_CANDIDATES ? files : []) {
        if (sources.get(file)?.kind !== 'own') sources.set(file, { kind: 'own', via: [`test id ${citation.text}`] });
      }
    }
    for (const citation of said.filter(({ kind }) => kind === 'label')) {
      const files = this.words.filesWith(citation);
      if (files.length <= MAX_CANDIDATES) add(files, { kind: 'used', via: [`caption "${citation.text}"`] });
    }
    for (const citation of said)
      add(this.taskFiles(citation, family), { kind: 'used', via: [`${citation.kind} ${citation.text}`] });
    return sources;
  }

  /** A link to another document only sends the reader there. */
  private pathsOf(citation: Citation, { file }: Family): string[] {
    const found = fileFinder(this.workspace).find(citation, file);
    const isPointer = (path: string): boolean =>
      /\.md$/i.test(path) && (citation.kind === 'link' || !citation.text.includes('/'));
    return found.length > MAX_CANDIDATES ? [] : found.filter((path) => path !== '' && !isPointer(path));
  }

  private filesIn(folder: string): readonly string[] {
    const { tree } = this.workspace;
    const files = tree.list(folder);
    return files.length <= Math.max(MAX_FOLDER.files, tree.list().length * MAX_FOLDER.share) ? files : [];
  }

  /** The files that a cited script or target runs. */
  private taskFiles(citation: Citation, family: Family): string[] {
    const { kind } = citation;
    if (kind !== 'script' && kind !== 'target') return [];
    return tasksNamed(loadTasks(this.workspace)[kind], citation).flatMap(({ file, command }) =>
      (command.match(/[\w./-]+\.(?:[cm]?[jt]s|py|sh)\b/g) ?? []).flatMap((text) =>
        this.pathsOf({ ...citation, kind: 'path', text }, { ...family, file }),
      ),
    );
  }

  /** Breadth first, so that each file gets its shortest way. */
  private addImports(sources: InferredSources): void {
    for (const [importer, { via }] of sources) {
      // A test imports the product to try it, and says nothing of the feature.
      if (!isProductSource(importer) && !this.pageFiles.has(importer) && !/\.s?css$/.test(importer)) continue;
      for (const file of this.imports.of(importer)) {
        const isOtherPage = this.routers.has(importer) && this.pageFiles.has(file);
        if (!sources.has(file) && !isOtherPage) sources.set(file, { kind: 'used', via: [importer, ...via] });
      }
    }
  }
}
