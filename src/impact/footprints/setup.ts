import type { Family } from '../../map/model.js';
import { listedIn } from '../../map/sources.js';
import { foldersAbove } from '../../repo/paths.js';
import { LANGUAGES } from '../../source/languages/index.js';
import type { Workspace } from '../../workspace/workspace.js';
import { namesFile, shellOf } from '../map-changes.js';
import { launchSettings } from './truth.js';

/**
 * The files that decide how a family's replay goes, besides its code: the manifests, lockfiles and build settings above
 * the files in `used`, what its commands name, and `impact.global`. A change to one outdates the footprint.
 */
export function setupFiles({ tree, config }: Workspace, family: Family, used: readonly string[]): string[] {
  const folders = new Set(used.flatMap(foldersAbove));
  const patterns = LANGUAGES.flatMap(({ packaging }) =>
    packaging ? [packaging.manifests, packaging.lockfiles, packaging.buildSettings] : [],
  );
  const governs = (file: string): boolean =>
    patterns.some((pattern) => folders.has(file.slice(0, pattern.exec(file)?.index)));
  const commands = [shellOf(family), ...textsIn(launchSettings(config))].join('\n');
  const isGlobal = listedIn(config.impact?.global);
  return tree.list().filter((file) => governs(file) || namesFile(commands, file) || isGlobal(file));
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
