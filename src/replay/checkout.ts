import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { Git } from '../repo/git.js';
import { commitEntries, SUBMODULE_MODE } from '../repo/git-trees.js';
import { nameOf } from '../repo/paths.js';
import { owe } from '../runtime/claims.js';
import { EnvironmentError } from '../support/errors.js';

/** What a server needs and git ignores: installed packages and local settings. */
const DEPENDENCY = /^(node_modules|\.?venv|vendor|\.env(\..+)?)$/;

export interface Checkout {
  /** The project's root in it. */
  root: string;
  linkDependencies(): void;
  remove(): void;
}

/**
 * Checks a commit out at `path`, which must not exist. `env` has no GIT_* variable: a hook's index is not ours to
 * write. `scratch` is the claimed folder in which to note that the checkout must go if we are killed.
 */
export function checkOut(
  root: string,
  commit: string,
  path: string,
  env: NodeJS.ProcessEnv,
  scratch?: string,
): Checkout {
  const git = Git.find(root, env);
  if (!git) throw new EnvironmentError(`git finds no repository at ${root} without its GIT_* variables`);
  if (scratch) owe(scratch, { command: ['git', 'worktree', 'remove', '--force', path], cwd: git.top, env: {} });
  git.text(['-c', 'core.hooksPath=/dev/null', 'worktree', 'add', '--quiet', '--detach', path, commit]);
  // Git leaves a new worktree's submodules empty. Those that are at hand are checked out in the same way.
  const submodules = commitEntries(git, commit)
    .filter(({ path: inner, mode, id }) => mode === SUBMODULE_MODE && git.submodule(inner)?.tryCommit(id))
    .map(({ path: inner, id }) => checkOut(join(git.top, inner), id, join(path, inner), env, scratch));
  // The commit may be from before the project's folder.
  const project = join(path, relative(git.top, root));
  mkdirSync(project, { recursive: true });
  return {
    root: project,
    linkDependencies() {
      for (const submodule of submodules) submodule.linkDependencies();
      const ignored = git.records(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
      for (const entry of ignored.map((line) => line.replace(/\/$/, ''))) {
        if (!DEPENDENCY.test(nameOf(entry)) || existsSync(join(path, entry))) continue;
        mkdirSync(dirname(join(path, entry)), { recursive: true });
        symlinkSync(join(git.top, entry), join(path, entry));
      }
    },
    remove() {
      for (const submodule of submodules) submodule.remove();
      rmSync(path, { recursive: true, force: true });
      git.tryText(['worktree', 'remove', '--force', path]);
    },
  };
}
