import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Config } from '../config/schema.js';
import { Cache } from '../repo/cache.js';
import { folderTree, workTree } from '../repo/disk-trees.js';
import type { Git } from '../repo/git.js';
import { commitTree, indexTree } from '../repo/git-trees.js';
import { cleanPath } from '../repo/paths.js';
import { decodeText, readText, type Tree } from '../repo/tree.js';
import { UsageError } from '../support/errors.js';
import { locateChosen, pathWithin, workingFolder } from '../support/files.js';
import { readIgnoredMap, withIgnoredMap } from './ignored-map.js';
import { CONFIG_NAMES, findProject } from './project-root.js';

export interface WorkspaceOptions {
  /** A checkout, a subfolder of one, a bare repository or a plain folder. Default: the working directory. */
  cwd?: string;
  /** Read this commit. */
  rev?: string;
  /** Read the index. */
  staged?: boolean;
  /** Read this tree, and no git repository. */
  tree?: Tree;
  /** A config file, from `cwd`. */
  config?: string;
  /** Overrides the config's `map`. */
  map?: string;
  /** Overrides the config's `entry`. */
  entry?: string;
  /** False keeps the cache off the disk. */
  cache?: boolean;
}

/** One version of a repository's files, with its config: what every analysis starts from. */
export interface Workspace {
  /** Absolute: the top of the checkout, or the folder of the nearest config below it. */
  readonly root: string;
  /** Absent in a plain folder and in memory. */
  readonly git?: Git;
  readonly tree: Tree;
  readonly config: Config;
  /** From the root, or absolute when it lies outside. The file need not exist. */
  readonly configFile: string;
  readonly cache: Cache;
  readonly options: WorkspaceOptions;
  /** The files of a map that git ignores. They are part of `tree`. */
  readonly ignoredMap?: Tree;
}

export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const cwd = workingFolder(options.cwd);
  const git = options.tree ? undefined : findProject(cwd, options.config);
  const root = git?.root ?? cwd;
  const cacheFolder = process.env.FEATUREMAP_CACHE_DIR || (git && join(git.commonDir, 'featuremap', 'cache'));
  const cache = new Cache(options.cache === false ? undefined : cacheFolder);
  const tree = options.tree ?? selectTree(root, git, options, cache);
  const usualName = CONFIG_NAMES.find((name) => tree.has(name)) ?? CONFIG_NAMES[0];
  const configPath = options.config === undefined ? join(root, usualName) : resolve(cwd, options.config);
  const configFile = pathWithin(root, configPath) ?? configPath;

  const workspace = { root, git, tree, configFile, cache, options };
  const text = readText(tree, configFile) ?? configOutsideTree(workspace, configPath);
  if (text === undefined && options.config !== undefined)
    throw new UsageError(`there is no config file ${options.config}`);
  const config = await configFrom(workspace, text);
  const ignoredMap = readIgnoredMap(git, tree, config.map);
  return { ...workspace, config, ignoredMap, tree: withIgnoredMap(tree, ignoredMap) };
}

/** The same repository at another version. One that has no config yet is read with `workspace`'s. */
export async function workspaceAt(workspace: Workspace, tree: Tree): Promise<Workspace> {
  const text = readText(tree, workspace.configFile);
  const config = text === undefined ? workspace.config : await configFrom(workspace, text);
  return { ...workspace, config, tree: withIgnoredMap(tree, workspace.ignoredMap) };
}

export function workspaceAtRevision(workspace: Workspace, revision: string): Promise<Workspace> {
  const git = requireGit(workspace, `reading ${revision}`);
  return workspaceAt(workspace, commitTree(git, git.commit(revision)));
}

/** For a project in a subfolder: the same version of all the repository's files, with paths from its top. */
export function wholeRepository({ git, tree }: Workspace): Tree | undefined {
  if (!git?.folder) return undefined;
  const top = git.at('');
  if (tree.commit !== undefined) return commitTree(top, tree.commit);
  return tree.kind === 'index' ? indexTree(top) : tree.kind === 'worktree' ? workTree(top) : undefined;
}

export function requireGit({ git, root }: Pick<Workspace, 'git' | 'root'>, purpose: string): Git {
  if (!git) throw new UsageError(`${purpose} needs a git repository, and ${root} is not in one`);
  return git;
}

/** For commands that write files or run the server. */
export function requireFilesOnDisk({ tree }: Workspace, command: string): void {
  if (tree.kind !== 'worktree' && tree.kind !== 'folder') {
    throw new UsageError(`${command} works on the files on disk`, 'run it in a checkout, without --rev and --staged');
  }
}

function selectTree(root: string, git: Git | undefined, { rev, staged }: WorkspaceOptions, cache: Cache): Tree {
  if (rev !== undefined && staged) throw new UsageError('--rev and --staged name different trees', 'pass one of them');
  if (rev !== undefined) {
    const repository = requireGit({ git, root }, '--rev');
    return commitTree(repository, repository.commit(rev));
  }
  if (git?.bare)
    throw new UsageError(`${root} is a bare repository and has no files on disk`, 'name a commit with --rev');
  if (staged) return indexTree(requireGit({ git, root }, '--staged'));
  return git ? workTree(git, () => cache.stopWriting()) : folderTree(root);
}

/**
 * A config that the user named, that git ignores, or that is newer than the commit being read, comes from disk.
 * The index is judged as it is, and a link in the repository does not lead out of it.
 */
function configOutsideTree(
  { root, tree, options, configFile }: Omit<Workspace, 'config'>,
  path: string,
): string | undefined {
  const named = options.config !== undefined;
  if (!existsSync(path) || !statSync(path).isFile()) return undefined;
  if (!named && tree.kind === 'memory') return undefined;
  const location = locateChosen(root, path);
  return named || tree.kind !== 'index' ? decodeText(configFile, readFileSync(location)) : undefined;
}

async function configFrom(
  { cache, configFile, options }: Omit<Workspace, 'config'>,
  text: string | undefined,
): Promise<Config> {
  const parse = async (yaml: string): Promise<Config> =>
    (await import('../config/parse.js')).parseConfig(configFile, yaml);
  const config = text === undefined ? {} : { ...(await cache.rememberAsync(['config', text], () => parse(text))) };
  for (const name of ['map', 'entry'] as const) {
    const override = options[name];
    if (override === undefined) continue;
    config[name] = cleanPath(override);
    if (config[name] === undefined) {
      throw new UsageError(
        `--${name} ${override} is not a path inside the repository`,
        'give it from the repository root',
      );
    }
  }
  return config;
}
