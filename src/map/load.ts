import { perWorkspace } from '../workspace/derive.js';
import type { Workspace } from '../workspace/workspace.js';
import { folderOf, isBelow } from '../repo/paths.js';
import { decodeText } from '../repo/tree.js';
import { compareText, unique } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import type { Citation } from './citation.js';
import { demandsOwners } from './claims.js';
import { candidateFolders, markdownIn, passedOverFolders } from './find.js';
import { MAX_MAP_FILE_BYTES } from './limits.js';
import type { Family, Fault, FeatureMap, MapIndex } from './model.js';
import { isIndexFile, prefixOf } from './names.js';
import type { FamilyFile } from './read/family-file.js';
import { asPrefix } from './sources.js';

/** The map. Throws a UsageError when there is none, or several and no choice. */
export async function loadMap(workspace: Workspace): Promise<FeatureMap> {
  const map = await findMap(workspace);
  if (!map) throw noMap(workspace);
  return map;
}

/** Undefined when this version of the repository has no map. Throws a UsageError for several and no choice. */
export const findMap = perWorkspace(async (workspace): Promise<FeatureMap | undefined> => {
  const maps = await findMaps(workspace);
  if (maps.length < 2) return maps[0];
  throw new UsageError(
    `found ${maps.length} feature maps:\n${maps.map(({ folder }) => `  ${folder}`).join('\n')}`,
    `choose one with --map DIR, or set \`map\` in ${workspace.configFile}`,
  );
});

/** The map that the config names, or else all those in the likeliest places that hold any. */
export async function findMaps(workspace: Workspace): Promise<FeatureMap[]> {
  const { config, tree } = workspace;
  const maps: FeatureMap[] = [];
  for (const folders of config.map === undefined ? candidateFolders(tree) : [[config.map]]) {
    for (const folder of folders) {
      const map = await readMap(workspace, folder);
      if (map.families.length > 0) maps.push(map);
    }
    if (maps.length > 0) break;
  }
  // An index may link to families in its subfolders.
  const isPart = (part: FeatureMap, whole: FeatureMap): boolean =>
    isBelow(part.folder, whole.folder) && whole.families.some(({ file }) => folderOf(file) === part.folder);
  return maps.filter((map) => !maps.some((other) => other !== map && isPart(map, other)));
}

async function readMap(workspace: Workspace, folder: string): Promise<FeatureMap> {
  const { tree } = workspace;
  const beside = markdownIn(tree, folder);
  const indexFile = beside.find(isIndexFile);
  const index = indexFile === undefined ? undefined : await indexAt(workspace, indexFile);
  // Families may lie in subfolders, as long as the index links to them.
  const linked = index?.links.map(({ file }) => file).filter((file) => tree.has(file)) ?? [];
  const read: Family[] = [];
  for (const file of unique([...beside, ...linked]).sort(compareText)) {
    const family = isIndexFile(file) ? undefined : (await familyAt(workspace, file)).family;
    if (family) read.push({ ...family, sources: family.sources.map((entry) => asPrefix(tree, entry)) });
  }
  const declaresRoutes = read.some((family) => family.declaresRoutes);
  const style = read.some((family) => family.style === 'executable') ? 'executable' : 'prose';
  return {
    folder,
    style,
    declaresRoutes,
    index,
    families: demandsOwners({ families: read }) ? read.map(expectRoutes) : read,
  };
}

/** A missing `Routes:` line is a fault only in a numbered file, in a map whose other families have one. */
function expectRoutes(family: Family): Family {
  if (family.declaresRoutes || family.style === 'prose' || prefixOf(family.file) === undefined) return family;
  const fault: Fault = {
    kind: 'structure',
    message: 'the family has no `Routes:` line',
    help: 'below the title, list the routes that it owns, or write `Routes: none`',
    span: family.headers.source ?? { line: 1, column: 1, endLine: 1, endColumn: 1 },
  };
  return { ...family, faults: [...family.faults, fault] };
}

/** What each family of the map cites. */
export const loadCitations = perWorkspace(async (workspace): Promise<Map<Family, Citation[]>> => {
  const cited = new Map<Family, Citation[]>();
  for (const family of (await loadMap(workspace)).families)
    cited.set(family, (await familyAt(workspace, family.file)).citations);
  return cited;
});

function familyAt(workspace: Workspace, file: string): Promise<FamilyFile> {
  return workspace.cache.rememberAsync(['family', file, workspace.tree.hash(file)], async () => {
    const { readFamilyFile } = await import('./read/family-file.js');
    return readFamilyFile(file, textOf(workspace, file));
  });
}

function indexAt(workspace: Workspace, file: string): Promise<MapIndex> {
  return workspace.cache.rememberAsync(['map-index', file, workspace.tree.hash(file)], async () => {
    const { readIndex } = await import('./read/index-file.js');
    return readIndex(file, textOf(workspace, file));
  });
}

function textOf({ tree }: Workspace, file: string): string {
  const bytes = tree.bytes(file) ?? new Uint8Array();
  if (bytes.length > MAX_MAP_FILE_BYTES) {
    const message = `${file} is larger than the limit of ${MAX_MAP_FILE_BYTES >> 20} MB for a map file`;
    throw new UsageError(message, 'split it into several families');
  }
  return decodeText(file, bytes);
}

function noMap({ config, configFile, tree }: Workspace): UsageError {
  const likely =
    config.map === undefined
      ? passedOverFolders(tree)
      : [...candidateFolders(tree)].flat().filter((folder) => folder !== config.map);
  const choose = `name its folder with --map DIR or \`map\` in ${configFile}`;
  const help =
    likely.length > 0
      ? `${choose}; it may be ${likely.slice(0, 5).join(' or ')}`
      : `run \`featuremap init\` to draft one or, if there is one, ${choose}`;
  if (config.map === undefined) return new UsageError('found no feature map', help);
  if (tree.has(config.map)) return new UsageError(`the map ${config.map} is a file, and a map is a folder`, choose);
  const fault = tree.hasFolder(config.map) ? 'holds no family file, such as F01-pets.md' : 'does not exist';
  return new UsageError(`the map folder ${config.map || '.'} ${fault}`, help);
}
