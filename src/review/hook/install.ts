import { existsSync, lstatSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Git } from '../../repo/git.js';
import { UsageError } from '../../support/errors.js';
import { writeAtomically } from '../../support/files.js';
import {
  EMPTY_SCRIPT,
  hasBlock,
  hookBlock,
  isShellScript,
  PROGRAM_SETTINGS,
  projectCommand,
  projectsIn,
  SET_ASIDE,
  withBlock,
  withoutBlock,
  withoutProject,
} from './script.js';
import type { HookCommand, HookName } from './script.js';

export interface HookChange {
  hook: HookName;
  /** Absolute. */
  file: string;
  changed: boolean;
  /** Another hook was there, and still is. */
  shared: boolean;
}

/** Where a hook belongs. */
interface HookPlace {
  file: string;
  /** The file is one of husky's, which are committed. */
  isCommitted: boolean;
  /** The file that git runs, where husky writes it anew at each install and it calls `file` with `sh`. */
  generated?: string;
}

/** Adds our block to a shell script. Any other hook is set aside, and called by a new one. */
export function installHook(git: Git, hook: HookName, { program, selection }: HookCommand): HookChange {
  const { file, isCommitted, generated } = hookPlace(git, hook);
  if (existsSync(join(dirname(file), 'husky.sh'))) {
    throw new UsageError(
      'husky 4 manages the hooks here, and would erase this one',
      `add "featuremap ${hook === 'pre-push' ? 'hook pre-push' : 'check --staged --new --hook'}" to husky's ${hook} command`,
    );
  }
  if (statSync(dirname(file), { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new UsageError(`core.hooksPath is ${dirname(file)}, which is not a folder`, 'unset it, or name a folder');
  }
  const before = readScript(file);
  const runs = before !== undefined && (generated !== undefined || isExecutable(file));
  const usable =
    before !== undefined && (hasBlock(before) || (runs && (generated !== undefined || isShellScript(before))));
  if (!usable && isThere(file)) {
    if (isThere(file + SET_ASIDE)) {
      throw new UsageError(`both ${file} and ${file}${SET_ASIDE} exist`, 'remove the one that you no longer need');
    }
    renameSync(file, file + SET_ASIDE);
  }
  const setAside = isThere(file + SET_ASIDE);
  const projects = projectsIn(usable ? asText(before) : '');
  projects.set(selection.folder ?? '', projectCommand(hook, selection));
  const block = hookBlock(hook, isCommitted ? undefined : program, projects, setAside);
  const script = withBlock(usable ? before : EMPTY_SCRIPT, asBytes(block));
  const changed = script !== before || !runs;
  if (changed) writeAtomically(file, Buffer.from(script, 'latin1'), usable && runs ? undefined : 0o755);
  if (isCommitted)
    PROGRAM_SETTINGS.forEach((name, index) => git.text(['config', '--local', name, program[index] as string]));
  if (generated !== undefined) removeBlock(hook, generated);
  return { hook, file, changed, shared: setAside || withoutBlock(script) !== EMPTY_SCRIPT };
}

/** In a project below the top of the repository, removes that project alone. */
export function uninstallHook(git: Git, hook: HookName): HookChange {
  const { file, generated } = hookPlace(git, hook);
  const script = readScript(file) ?? '';
  const others = [...projectsIn(asText(script)).keys()].filter((folder) => folder !== git.folder);
  if (git.folder !== '' && others.length > 0) {
    const rest = withoutProject(script, asBytes(git.folder));
    if (rest !== script) writeAtomically(file, Buffer.from(rest, 'latin1'));
    return { hook, file, changed: rest !== script, shared: true };
  }
  const stale = generated === undefined ? undefined : removeBlock(hook, generated);
  const change = removeBlock(hook, file);
  return stale?.changed && !change.changed ? stale : change;
}

/** Leaves the hook as it was before `installHook`, with whatever has been added to it since. */
function removeBlock(hook: HookName, file: string): HookChange {
  const script = readScript(file);
  if (script === undefined || !hasBlock(script)) return { hook, file, changed: false, shared: isThere(file) };
  const rest = withoutBlock(script);
  const setAside = isThere(file + SET_ASIDE);
  if (rest !== EMPTY_SCRIPT && setAside) {
    throw new UsageError(`${file} has lines of its own, so ${file}${SET_ASIDE} cannot take its place`, 'merge the two');
  }
  if (rest !== EMPTY_SCRIPT) writeAtomically(file, Buffer.from(rest, 'latin1'));
  else if (setAside) renameSync(file + SET_ASIDE, file);
  else rmSync(file);
  return { hook, file, changed: true, shared: isThere(file) };
}

/** Git knows of `core.hooksPath` and linked worktrees. It would resolve a link, so we ask only for the folder. */
function hookPlace(git: Git, hook: HookName): HookPlace {
  const folder = git.at('').text(['rev-parse', '--path-format=absolute', '--git-path', 'hooks']);
  // Husky 9 points git at `.husky/_`, and husky 5 to 8 at `.husky`.
  if (basename(folder) === '_' && (existsSync(join(folder, 'h')) || basename(dirname(folder)) === '.husky'))
    return { file: join(dirname(folder), hook), isCommitted: true, generated: join(folder, hook) };
  return { file: join(folder, hook), isCommitted: basename(folder) === '.husky' };
}

/** A character a byte, so that any encoding survives. A link may lead to a tracked file, which is not ours to edit. */
function readScript(file: string): string | undefined {
  return existsSync(file) && lstatSync(file).isFile() ? readFileSync(file, 'latin1') : undefined;
}

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function asText(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

function isThere(file: string): boolean {
  return (
    existsSync(dirname(file)) && statSync(dirname(file)).isDirectory() && !!lstatSync(file, { throwIfNoEntry: false })
  );
}

function isExecutable(file: string): boolean {
  return process.platform === 'win32' || (statSync(file).mode & 0o100) !== 0;
}
