import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { memoryTree } from '../../src/repo/memory-tree.js';

export const PROJECT_ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(PROJECT_ROOT, 'dist/cli.js');

/** Without the settings of the developer's git, or of the CI job that runs the tests. */
export const CLEAN_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(GIT_|GITHUB_|FEATUREMAP_|FORCE_COLOR$|NODE_EXTRA_CA_CERTS$)/.test(name),
    ),
  ),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

/** File contents by path; null deletes. */
export type Files = Record<string, string | Uint8Array | null>;

/** A folder that goes when the test ends. */
export function scratchFolder() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'featuremap-test-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return root;
}

/** Runs the built binary. `json` parses its stdout. */
export function featuremap(args: string[], { cwd = PROJECT_ROOT, env = {}, input = '' } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    env: { ...CLEAN_ENV, ...env },
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

export function folder(files: Files = {}, root = scratchFolder()) {
  const write = (changes: Files) => {
    for (const [path, content] of Object.entries(changes)) {
      if (content === null) rmSync(join(root, path), { recursive: true });
      else {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), content);
      }
    }
  };
  write(files);
  return {
    root,
    write,
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    featuremap: (...args: string[]) => featuremap(args, { cwd: root }),
  };
}

/** A real git repository on `main`, with `files` as its first commit if there are any. */
export function repository(files?: Files) {
  const base = folder();
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: base.root, env: CLEAN_ENV, encoding: 'utf8', stdio: 'pipe' }).trim();
  const commit = (changes: Files = {}, message = 'Change') => {
    base.write(changes);
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  };
  git('init', '--quiet', '--initial-branch=main');
  if (files) commit(files, 'Start');
  return { ...base, git, commit };
}

export function memoryWorkspace(files: Record<string, string>, options = {}) {
  return openWorkspace({ tree: memoryTree(files), cache: false, ...options });
}
