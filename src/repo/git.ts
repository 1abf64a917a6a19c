import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { EnvironmentError, UsageError } from '../support/errors.js';
import { pathWithin } from '../support/files.js';

interface RunOptions {
  input?: string;
}

/** Git exports these to hooks, relative to the hook's working directory. We run git elsewhere. */
const PATH_VARIABLES = ['GIT_DIR', 'GIT_INDEX_FILE', 'GIT_WORK_TREE'];

/** One git repository, read through the `git` program. */
export class Git {
  private constructor(
    /** The top of the work tree, or the git directory of a bare repository. */
    readonly top: string,
    /** Shared by all linked worktrees. */
    readonly commonDir: string,
    readonly bare: boolean,
    readonly objectFormat: string,
    private readonly env: NodeJS.ProcessEnv,
    /** The project's folder, from the top. Commands run there, and trees hold what is below it. */
    readonly folder = '',
  ) {}

  get root(): string {
    return join(this.top, this.folder);
  }

  /** The repository that holds `folder`, or undefined for a plain folder. */
  static find(folder: string, environment: NodeJS.ProcessEnv = process.env): Git | undefined {
    const env: NodeJS.ProcessEnv = { ...environment, GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '1', LC_ALL: 'C' };
    for (const name of PATH_VARIABLES) if (env[name]) env[name] = resolve(env[name]);
    // With GIT_DIR alone, git takes the working directory for the top; a hook starts there, `folder` may not.
    if (env.GIT_DIR && !env.GIT_WORK_TREE) env.GIT_WORK_TREE = process.cwd();
    const question = [
      '--absolute-git-dir',
      '--path-format=absolute',
      '--git-common-dir',
      '--is-inside-work-tree',
      '--show-object-format',
      '--show-cdup',
    ];
    const result = spawnGit(folder, env, ['rev-parse', ...question]);
    if (result.status !== 0) {
      if (result.stderr.includes('not a git repository')) return undefined;
      throw new EnvironmentError(`git cannot read ${folder}: ${result.stderr}`);
    }
    const [gitDir = '', commonDir = '', inWorkTree, objectFormat = 'sha1', up = ''] = result.stdout
      .toString()
      .split('\n');
    if (!env.GIT_DIR && pathWithin(gitDir, realpathSync(folder)) !== undefined) refuseCommitted(gitDir, environment);
    const bare = inWorkTree !== 'true';
    return new Git(bare ? commonDir : resolve(folder, up), commonDir, bare, objectFormat, env);
  }

  /** The same repository, seen from another of its folders. */
  at(folder: string): Git {
    return new Git(this.top, this.commonDir, this.bare, this.objectFormat, this.env, folder);
  }

  /** Undefined for a submodule that is not checked out. */
  submodule(path: string): Git | undefined {
    const location = join(this.root, path);
    if (this.bare || !existsSync(join(location, '.git')) || realpathSync(location) !== location) return undefined;
    const own = Object.entries(this.env).filter(([name]) => !PATH_VARIABLES.includes(name));
    const git = Git.find(location, Object.fromEntries(own));
    return git?.top === location ? git : undefined;
  }

  /** Runs git for its raw output. Revisions from users must go through `commit` first, and paths after `--`. */
  bytes(args: readonly string[], options?: RunOptions): Buffer {
    const result = spawnGit(this.root, this.env, args, options);
    if (result.status !== 0) throw new EnvironmentError(`git ${args[0]} failed: ${result.stderr}`);
    return result.stdout;
  }

  text(args: readonly string[], options?: RunOptions): string {
    return this.bytes(args, options).toString().replace(/\n$/, '');
  }

  /** For questions that git answers with "no" by failing. */
  tryText(args: readonly string[]): string | undefined {
    const result = spawnGit(this.root, this.env, args);
    return result.status === 0 ? result.stdout.toString().replace(/\n$/, '') : undefined;
  }

  /** The records of a command that was given `-z`. */
  records(args: readonly string[]): string[] {
    return this.bytes(args).toString().split('\0').slice(0, -1);
  }

  /** The full id of the commit that `revision` names, if there is one. */
  tryCommit(revision: string): string | undefined {
    const id = this.tryText(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
    return id !== undefined && /^[0-9a-f]+$/.test(id) ? id : undefined;
  }

  commit(revision: string): string {
    const id = this.tryCommit(revision);
    if (id !== undefined) return id;
    if (this.isShallow()) throw shallowClone(`${revision} is not in this shallow clone`);
    const twin = revision.replace(/\b(main|master)$/, (name) => (name === 'main' ? 'master' : 'main'));
    const help = this.tryCommit(twin) ? `did you mean ${twin}?` : 'check its spelling, or run `git fetch` to get it';
    throw new UsageError(`unknown revision ${revision}`, help);
  }

  /** Takes full commit ids. */
  mergeBase(a: string, b: string): string {
    const id = this.tryText(['merge-base', a, b]);
    if (id !== undefined) return id;
    const pair = `${a.slice(0, 8)} and ${b.slice(0, 8)}`;
    if (this.isShallow()) throw shallowClone(`this shallow clone holds no merge base of ${pair}`);
    throw new EnvironmentError(`${pair} share no history`, 'pass a --base that this branch started from');
  }

  isShallow(): boolean {
    return this.tryText(['rev-parse', '--is-shallow-repository']) === 'true';
  }
}

/** Git takes any folder with `HEAD`, `objects` and `refs` for a repository, and runs the programs that its config names. */
function refuseCommitted(gitDir: string, environment: NodeJS.ProcessEnv): void {
  const outer = dirname(gitDir) === gitDir ? undefined : Git.find(dirname(gitDir), environment);
  if (!outer || outer.bare || !outer.tryText(['ls-files', '--', join(gitDir, 'HEAD')])) return;
  throw new UsageError(
    `${gitDir} is committed to ${outer.root} and looks like a git directory, so its config cannot be trusted`,
    'work from the repository root, and name a config with --config',
  );
}

function shallowClone(message: string): EnvironmentError {
  return new EnvironmentError(message, 'run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout');
}

function spawnGit(
  cwd: string,
  env: NodeJS.ProcessEnv,
  args: readonly string[],
  { input }: RunOptions = {},
): { status: number | null; stdout: Buffer; stderr: string } {
  // A file-system monitor is a program named by the repository's config, and static commands run none.
  const result = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], { cwd, env, input, maxBuffer: 2 ** 30 });
  if (result.error && result.status === null) {
    throw new EnvironmentError(`cannot run git: ${result.error.message}`, 'install git and put it on PATH');
  }
  return { status: result.status, stdout: result.stdout, stderr: result.stderr.toString().trim() };
}
