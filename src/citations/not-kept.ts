import ignore, { type Ignore } from 'ignore';
import { foldersAbove, inFolder, isBelow, joinPath, nameOf, folderOf } from '../repo/paths.js';
import { readSourceIfSmall } from '../repo/tree.js';
import { getOrCreate, unique } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';

const OUTPUT =
  /(?:^|\/)(?:node_modules|dist|build|out|target|coverage|te?mp|artifacts|test-results|playwright-report|venv|\.(?:git|next|nuxt|output|svelte-kit|venv|cache|featuremap|te?mp))(?:\/|$)/;

/** Tells the paths that a repository is not meant to hold: build output, ignored files, and those of a submodule. */
export class NotKept {
  private readonly rules = new Map<string, Ignore>();
  private starts?: string[];

  constructor(private readonly workspace: Workspace) {}

  covers(path: string, citing: string): boolean {
    const { tree } = this.workspace;
    const isOutput = OUTPUT.test(path) && !tree.hasFolder(folderOf(path) || path);
    const inSubmodule = [...(tree.absentSubmodules?.keys() ?? [])].some(
      (folder) => path === folder || isBelow(path, folder),
    );
    return isOutput || inSubmodule || this.mayBeIgnored(path, citing) || this.isIgnoredOnDisk(path);
  }

  /** The path may start at the root, above the file that cites it, or at any folder that has ignore rules. */
  private mayBeIgnored(path: string, citing: string): boolean {
    this.starts ??= this.workspace.tree.list().flatMap((file) => (nameOf(file) === '.gitignore' ? folderOf(file) : []));
    // A folder whose every file is ignored says nothing of a path that was never meant to start there.
    const starts = [...foldersAbove(citing), ...this.starts].filter(
      (folder) => !this.isIgnored(inFolder(folder, 'anything')),
    );
    return unique(['', ...starts])
      .flatMap((start) => joinPath(start || '.', path) || [])
      .some((placed) => this.isIgnored(placed) || this.isIgnored(`${placed}/`));
  }

  /** By rules that are none of the repository's files, such as the user's own. */
  private isIgnoredOnDisk(path: string): boolean {
    const { git } = this.workspace;
    const question = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory'];
    return git !== undefined && !git.bare && Boolean(git.tryText([...question, '--', path]));
  }

  private isIgnored(path: string): boolean {
    return foldersAbove(path.replace(/\/$/, '')).some((folder) => {
      const text = (): string => readSourceIfSmall(this.workspace.tree, inFolder(folder, '.gitignore'));
      const rules = getOrCreate(this.rules, folder, () => ignore({ allowRelativePaths: true }).add(text()));
      return rules.ignores(path.slice(folder === '' ? 0 : folder.length + 1));
    });
  }
}
