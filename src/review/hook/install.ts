import { existsSync, lstatSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Git } from '../../repo/git.js';
import { UsageError } from '../../support/errors.js';
import { writeAtomically } from '../../support/files.js';
import { EMPTY_SCRIPT, hasBlock, hookBlock, isShellScript, SET_ASIDE, withBlock, withoutBlock } from './script.js';
import type { HookCommand, HookName } from './script.js';

export interface HookChange {
  hook: HookName;
  /** Absolute. */
  file: string;
  changed: boolean;
  /** Another hook was there, and still is. */
  shared: boolean;
}

/** Adds our block to a shell script. Any other hook is set aside, and called by a new one. */
export function installHook(git: Git, hook: HookName, command: HookCommand): HookChange {
  const file = hookFile(git, hook);
  if (statSync(dirname(file), { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new UsageError(`core.hooksPath is ${dirname(file)}, which is not a folder`, 'unset it, or name a folder');
  }
  const before = readScript(file);
  const usable = before !== undefined && (hasBlock(before) || (isExecutable(file) && isShellScript(before)));
  if (!usable && isThere(file)) {
    if (isThere(file + SET_ASIDE)) {
      throw new UsageError(`both ${file} and ${file}${SET_ASIDE} exist`, 'remove the one that you no longer need');
    }
    renameSync(file, file + SET_ASIDE);
  }
  const setAside = isThere(file + SET_ASIDE);
  const script = withBlock(usable ? before : EMPTY_SCRIPT, asBytes(hookBlock(hook, command, setAside)));
  const runs = usable && isExecutable(file);
  const changed = script !== before || !runs;
  if (changed) writeAtomically(file, Buffer.from(script, 'latin1'), runs ? undefined : 0o755);
  return { hook, file, changed, shared: setAside || withoutBlock(script) !== EMPTY_SCRIPT };
}

/** Leaves the hook as it was before `installHook`, with whatever has been added to it since. */
export function uninstallHook(git: Git, hook: HookName): HookChange {
  const file = hookFile(git, hook);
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
function hookFile(git: Git, hook: HookName): string {
  return join(git.text(['rev-parse', '--path-format=absolute', '--git-path', 'hooks']), hook);
}

/** A character a byte, so that any encoding survives. A link may lead to a tracked file, which is not ours to edit. */
function readScript(file: string): string | undefined {
  return existsSync(file) && lstatSync(file).isFile() ? readFileSync(file, 'latin1') : undefined;
}

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function isThere(file: string): boolean {
  return (
    existsSync(dirname(file)) && statSync(dirname(file)).isDirectory() && !!lstatSync(file, { throwIfNoEntry: false })
  );
}

function isExecutable(file: string): boolean {
  return process.platform === 'win32' || (statSync(file).mode & 0o100) !== 0;
}
