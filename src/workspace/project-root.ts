import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '../repo/git.js';
import { foldersAbove } from '../repo/paths.js';
import { pathWithin } from '../support/files.js';

export const CONFIG_NAMES = ['featuremap.yaml', 'featuremap.yml'] as const;

/**
 * The repository that holds `cwd`, as seen from the project's root: the nearest folder with a config, from `cwd` up to
 * the top of the checkout. With a config that the user `named`, the root is that top, wherever the file lies.
 */
export function findProject(cwd: string, named?: string): Git | undefined {
  const git = Git.find(cwd);
  const inner = git && !git.bare && named === undefined ? pathWithin(git.root, cwd) : undefined;
  if (!git || !inner) return git;
  const hasConfig = (folder: string): boolean => CONFIG_NAMES.some((name) => existsSync(join(git.root, folder, name)));
  return git.at([inner, ...foldersAbove(inner)].find(hasConfig) ?? '');
}
