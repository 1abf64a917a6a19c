// The run that verbs act on when they are typed by hand.
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeInRepository } from '../support/files.js';
import { isRunFolder, readRun, type Run } from './run.js';

const POINTER = '.featuremap/current';

/** The run that `launch` or `attach` last started in the repository around `folder`. */
export function findCurrentRun(folder: string): Run | undefined {
  const dir = pointedAt(folder);
  // A checkout can bring along any file, but git makes no folder that only its owner may enter.
  if (dir !== undefined && isRunFolder(dir) && (statSync(dir).mode & 0o077) === 0) return readRun(dir);
  const isTop = dirname(folder) === folder || existsSync(join(folder, '.git'));
  return isTop ? undefined : findCurrentRun(dirname(folder));
}

export function makeCurrent({ root, dir }: Run): void {
  writeInRepository(root, POINTER, `${dir}\n`);
}

export function forgetCurrent({ root, dir }: Run): void {
  if (pointedAt(root) === dir) rmSync(join(root, POINTER));
}

function pointedAt(folder: string): string | undefined {
  const file = join(folder, POINTER);
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}
