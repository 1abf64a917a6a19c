import type { Family } from '../../map/model.js';
import { sourceMatches } from '../../map/sources.js';
import { folderOf, foldersAbove, nameOf } from '../../repo/paths.js';
import type { Workspace } from '../../workspace/workspace.js';
import { namesFile, shellOf } from '../map-changes.js';
import { launchSettings } from './truth.js';

const NOWHERE = { line: 1, column: 1, endLine: 1, endColumn: 1 };
const LOCKFILE = /[.-]lock(b|\.json|\.yaml)?$|^npm-shrinkwrap\.json$|^(requirements|constraints).*\.txt$/;
/** Package managers and loaders read these for a key or two, and the static analysis knows which keys matter. */
const MANIFEST = /^(package\.json|[jt]sconfig(\..+)?\.json|pyproject\.toml|setup\.cfg)$/;

/**
 * The files that decide how a family's replay goes, besides its code: the lockfiles above the files in `used`, the
 * manifests among them, what its commands name, and `impact.global`. A change to one outdates the footprint.
 */
export function setupFiles({ tree, config }: Workspace, family: Family, used: readonly string[]): string[] {
  const folders = new Set(used.flatMap(foldersAbove));
  const commands = [shellOf(family), ...textsIn(launchSettings(config))].join('\n');
  const global = (config.impact?.global ?? []).map((text) => ({ text, span: NOWHERE }));
  return tree
    .list()
    .filter(
      (file) =>
        (LOCKFILE.test(nameOf(file)) && folders.has(folderOf(file))) ||
        (MANIFEST.test(nameOf(file)) && used.includes(file)) ||
        namesFile(commands, file) ||
        global.some((entry) => sourceMatches(entry, file)),
    );
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
