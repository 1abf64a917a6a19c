import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { foldersAbove } from '../repo/paths.js';
import { readSource, type Tree } from '../repo/tree.js';
import { pathWithin, realLocation, writeInRepository } from '../support/files.js';
import { parseJson } from '../support/json.js';
import type { Workspace } from '../workspace/workspace.js';
import { formatFootprints, unpackFootprints, type Footprints } from './model.js';

const DEFAULT_FILE = '.featuremap/footprints.json';

export interface StoredFootprints {
  footprints: Footprints;
  /** Why a file that is there was not used. */
  note?: string;
}

export function footprintsFile({ config }: Pick<Workspace, 'config'>): string {
  return config.impact?.footprints ?? DEFAULT_FILE;
}

/** The footprints on disk. A damaged file holds none, and the next recording replaces it. */
export function readFootprints(workspace: Pick<Workspace, 'root' | 'config'>): StoredFootprints {
  const file = footprintsFile(workspace);
  const path = join(workspace.root, file);
  return parse(file, isFile(path) ? readFileSync(path, 'utf8') : undefined);
}

/**
 * The footprints that may judge a change from `base`. The change itself has no say: a file that git tracks is read as
 * the base has it, and so is one that a link in the repository leads to.
 */
export function footprintsForChange(workspace: Workspace, base: Tree): StoredFootprints {
  const file = footprintsFile(workspace);
  if (base.has(file) || workspace.tree.kind === 'memory') return parse(file, readSource(base, file));
  if (!isFile(join(workspace.root, file))) return { footprints: new Map() };
  if (!isTracked(workspace, file)) return readFootprints(workspace);
  return { footprints: new Map(), note: `${file} comes with the change, so its footprints are not used` };
}

export function writeFootprints(workspace: Pick<Workspace, 'root' | 'config'>, footprints: Footprints): void {
  writeInRepository(workspace.root, footprintsFile(workspace), formatFootprints(footprints));
}

function parse(file: string, text: string | undefined): StoredFootprints {
  if (text === undefined) return { footprints: new Map() };
  const footprints = unpackFootprints(file, parseJson(text.trim()));
  return footprints
    ? { footprints }
    : { footprints: new Map(), note: `${file} is damaged; \`run --record\` replaces it` };
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Whether git decides what lies there: as a file, through a link, or in a submodule. Some disks ignore case. */
function isTracked({ git, root }: Workspace, file: string): boolean {
  if (!git) return false;
  if (pathWithin(root, realLocation(join(root, file)))?.toLowerCase() !== file.toLowerCase()) return true;
  const places = [file, ...foldersAbove(file).slice(0, -1)].map((path) => path.toLowerCase());
  return git.records(['ls-files', '-z']).some((path) => places.includes(path.toLowerCase()));
}
