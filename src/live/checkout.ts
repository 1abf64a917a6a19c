import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Git } from '../repo/git.js';
import { nameOf } from '../repo/paths.js';
import { EnvironmentError } from '../support/errors.js';

const DEPENDENCY_FOLDERS = new Set(['node_modules', '.venv', 'venv', 'vendor']);

export interface Checkout {
  linkDependencies(): void;
  remove(): void;
}

/** Checks a commit out at `path`, which must not exist. `env` has no GIT_* variable: a hook's index is not ours to write. */
export function checkOut(root: string, commit: string, path: string, env: NodeJS.ProcessEnv): Checkout {
  const git = Git.find(root, env);
  if (!git) throw new EnvironmentError(`git finds no repository at ${root} without its GIT_* variables`);
  git.text(['-c', 'core.hooksPath=/dev/null', 'worktree', 'add', '--quiet', '--detach', path, commit]);
  return {
    linkDependencies() {
      const ignored = git.records(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
      for (const folder of ignored.map((entry) => entry.replace(/\/$/, ''))) {
        if (!DEPENDENCY_FOLDERS.has(nameOf(folder)) || existsSync(join(path, folder))) continue;
        mkdirSync(dirname(join(path, folder)), { recursive: true });
        symlinkSync(join(root, folder), join(path, folder));
      }
    },
    remove() {
      rmSync(path, { recursive: true, force: true });
      git.tryText(['worktree', 'remove', '--force', path]);
    },
  };
}
