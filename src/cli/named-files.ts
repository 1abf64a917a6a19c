import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Git } from '../repo/git.js';
import { commitTree, indexTree } from '../repo/git-trees.js';
import { joinPath } from '../repo/paths.js';
import { decodeText, refuseOversize, type Tree } from '../repo/tree.js';
import { requireGit } from '../workspace/workspace.js';
import { UsageError } from '../support/errors.js';
import { locateChosen, pathWithin, realLocation, workingFolder } from '../support/files.js';
import type { StaticOptions } from './define.js';

/** A file that the user named, and the tree in which its references are looked up. */
export interface NamedFile {
  tree: Pick<Tree, 'bytes'>;
  file: string;
}

/**
 * Finds an argument that is a path, or `REV:path` as git reads it. A path inside the repository is read from the
 * tree that `--rev` or `--staged` names, where there is one.
 */
export function findNamedFile(
  argument: string,
  { C = '.', rev, staged }: Pick<StaticOptions, 'C' | 'rev' | 'staged'>,
): NamedFile {
  const cwd = workingFolder(C);
  const location = resolve(cwd, argument);
  const onDisk = isFile(location);
  const [, revision, path] = (onDisk ? undefined : /^([^:]*):(.+)$/s.exec(argument)) ?? [];
  if (path?.startsWith('//'))
    throw new UsageError(`${argument} is a URL, and featuremap fetches nothing`, 'save it to a file first');

  if (path !== undefined || rev !== undefined || staged) {
    const git = requireGit({ git: Git.find(cwd), root: cwd }, `reading ${argument} from git`);
    const file =
      path === undefined || /^\.\.?\//.test(path)
        ? pathWithin(git.root, resolve(cwd, path ?? argument))
        : joinPath(path);
    const commit = revision ?? rev ?? '';
    if (file !== undefined) return { tree: commit === '' ? indexTree(git) : commitTree(git, git.commit(commit)), file };
  }
  if (!onDisk) throw new UsageError(`there is no file ${argument}`, 'give a path, or REV:path for a file in a commit');
  const real = realpathSync(locateNamed(argument, { C }));
  const root = Git.find(dirname(real))?.root ?? (pathWithin(cwd, real) === undefined ? dirname(real) : cwd);
  return { tree: filesBelow(root), file: pathWithin(root, real) ?? basename(real) };
}

/** Where a path on the command line leads. */
export function locateNamed(name: string, { C = '.' }: Pick<StaticOptions, 'C'>): string {
  const cwd = workingFolder(C);
  return locateChosen(Git.find(cwd)?.root ?? cwd, resolve(cwd, name));
}

export function readNamed(name: string, options: Pick<StaticOptions, 'C'>): string {
  const location = locateNamed(name, options);
  const stats = statSync(location, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new UsageError(`there is no file ${name}`);
  refuseOversize(name, stats.size);
  return decodeText(name, readFileSync(location));
}

/** Ignored files too, since a generated document often is one. No link leads out of `root`. */
function filesBelow(root: string): NamedFile['tree'] {
  return {
    bytes(path) {
      const location = join(root, path);
      if (!isFile(location) || pathWithin(root, realLocation(location)) === undefined) return undefined;
      refuseOversize(path, statSync(location).size);
      return readFileSync(location);
    },
  };
}

function isFile(location: string): boolean {
  try {
    return statSync(location).isFile();
  } catch {
    return false;
  }
}
