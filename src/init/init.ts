import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DEFAULT_MAP_FOLDER } from '../map/find.js';
import { findMap } from '../map/load.js';
import { requireFilesOnDisk, type Workspace } from '../workspace/workspace.js';
import { foldersAbove, inFolder } from '../repo/paths.js';
import { formatRoute, needsOwner } from '../routes/route.js';
import { findRoutes, loadRoutes } from '../source/load-routes.js';
import { UsageError } from '../support/errors.js';
import { writeInRepository } from '../support/files.js';
import { count } from '../support/text.js';
import { configText, openPoints } from './config-text.js';
import { draftFamilies, type DraftFamily } from './draft.js';
import { familyPage, indexPage } from './pages.js';
import { draftServer } from './server.js';

export interface InitResult {
  entry: string | null;
  map: string;
  /** How many routes need an owner. */
  routes: number;
  /** The drafts: none where there is a map already. */
  families: { id: string; file: string; routes: string[] }[];
  written: string[];
  /** The map and the config, where they were there already. */
  kept: string[];
  notes: string[];
}

/** Writes a config and a draft map that owns every route. Where either exists, it is left as it is. */
export async function init(workspace: Workspace, { dryRun = false } = {}): Promise<InitResult> {
  requireFilesOnDisk(workspace, 'init');
  const { root, config, configFile } = workspace;
  const existing = await findMap(workspace);
  const table = await (existing ? findRoutes(workspace) : loadRoutes(workspace));
  const routes = table?.routes.filter(needsOwner) ?? [];
  if (!existing && routes.length === 0) {
    throw new UsageError(
      'found no routes to map',
      '`featuremap routes` shows what was read, and what was not worked out',
    );
  }

  const map = existing?.folder ?? config.map ?? DEFAULT_MAP_FOLDER;
  const families = existing ? [] : draftFamilies(map, routes);
  const files = existing ? new Map<string, string>() : mapFiles(workspace, map, families);
  const hasConfig = isTaken(resolve(root, configFile));
  const server = hasConfig ? undefined : await draftServer(workspace, table);
  if (server) files.set(configFile, configText(map, table?.entry, server));
  if (!dryRun) for (const [file, text] of files) writeInRepository(root, file, text);

  return {
    entry: table?.entry ?? null,
    map,
    routes: routes.length,
    families: families.map(({ id, file, features }) => ({
      id,
      file,
      routes: features.map(({ route }) => formatRoute(route)),
    })),
    written: [...files.keys()],
    kept: [...(existing ? [map] : []), ...(hasConfig ? [configFile] : [])],
    notes: [
      ...notesFor(workspace, hasConfig, table?.unresolved.length ?? 0, [...files.keys()]),
      ...(server ? openPoints(server).map((point) => `${configFile}: ${point}`) : []),
    ],
  };
}

function mapFiles({ root }: Workspace, folder: string, families: readonly DraftFamily[]): Map<string, string> {
  const index = inFolder(folder, 'README.md');
  const files = new Map([
    [index, indexPage(families)],
    ...families.map((family) => [family.file, familyPage(family)] as const),
  ]);
  const obstacle =
    foldersAbove(index)
      .reverse()
      .find((path) => lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile()) ??
    [...files.keys()].find((file) => isTaken(join(root, file)));
  if (obstacle !== undefined) {
    throw new UsageError(
      `${obstacle} is in the way, and init overwrites nothing`,
      'choose another folder with --map DIR',
    );
  }
  return files;
}

/** Asks the disk, since the tree lacks ignored files and broken links. */
function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function notesFor(
  { git, options, configFile }: Workspace,
  hasConfig: boolean,
  unresolved: number,
  files: string[],
): string[] {
  const notes: string[] = [];
  for (const name of ['map', 'entry'] as const) {
    if (hasConfig && options[name] !== undefined)
      notes.push(`to do without --${name}, set \`${name}\` in ${configFile}`);
  }
  if (unresolved > 0) {
    notes.push(`routes may be missing: ${count(unresolved, 'registration')} unresolved; see \`featuremap routes\``);
  }
  const [first] = files;
  if (first !== undefined && git?.tryText(['check-ignore', '--', first])) {
    notes.push(`git ignores ${first}, so featuremap will not see it; take it out of .gitignore`);
  }
  return notes;
}
