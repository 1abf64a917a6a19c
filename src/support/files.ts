import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync, existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { UsageError } from './errors.js';

/** Readers see the old content or the new, never a part. An existing file keeps its mode. */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, content, { flag: 'wx', mode: mode ?? statSync(path, { throwIfNoEntry: false })?.mode });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** `path` from `root` with forward slashes, or undefined when it lies outside. */
export function pathWithin(root: string, path: string): string | undefined {
  const inner = relative(root, path);
  return inner === '..' || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner.replaceAll(sep, '/');
}

/** The real path of the folder that a command works in. */
export function workingFolder(given = '.'): string {
  const path = resolve(given);
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${path} is not a folder`);
  return realpathSync(path);
}

/** Resolves the links in a path whose last parts may not exist yet. */
export function realLocation(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realLocation(dirname(path)), basename(path));
}

/** Where a file of the user's repository really is. Refuses to be led out of it by `..` or a link. */
function locateInRepository(root: string, path: string): string {
  const target = realLocation(join(root, path));
  const inner = pathWithin(realpathSync(root), target);
  if (inner === undefined || inner.toLowerCase().split('/').includes('.git')) {
    throw new UsageError(`${path} leads out of the repository's files`, 'use a path inside it that is not a link');
  }
  return target;
}

/** Where a path that the user chose leads. It may name any place, but a link in the repository must not choose one. */
export function locateChosen(root: string, path: string): string {
  const inner = pathWithin(root, path);
  return inner === undefined || realLocation(path) === path ? path : locateInRepository(root, inner);
}

export function writeInRepository(root: string, path: string, content: string | Uint8Array): void {
  holdSignals();
  writeAtomically(locateInRepository(root, path), content);
}

/** Puts off a signal that would end the process until the running code is done, so no temporary file stays behind. */
function holdSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'].filter((name) => process.listenerCount(name) === 0)) {
    const resend = (): void => void process.kill(process.pid, signal);
    process.once(signal, resend);
    // A signal is delivered in the next full turn of the event loop.
    setImmediate(() => setImmediate(() => process.off(signal, resend)));
  }
}
