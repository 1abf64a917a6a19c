import { check } from '../../src/check/check.js';
import { findMapBase } from '../../src/map/base.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { memoryWorkspace } from './repository.js';

export function brief({ findings }) {
  return findings.map(({ severity, rule, file, line, message }) => `${severity} ${rule} ${file}:${line} ${message}`);
}

export async function checkFiles(files, options = {}) {
  return check(await memoryWorkspace(files), options);
}

/** As the command does it, but in process. */
export async function checkRepository({ root }, { base = undefined, onlyNew = false, ...options } = {}) {
  const workspace = await openWorkspace({ cwd: root, ...options });
  return check(workspace, { base: await findMapBase(workspace, base), onlyNew });
}
