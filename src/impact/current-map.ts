import { markdownIn } from '../map/find.js';
import { loadMap } from '../map/load.js';
import { overlayTree } from '../repo/overlay-tree.js';
import { openWorkspace, type Workspace } from '../workspace/workspace.js';

/** The checkout, or a bare repository's HEAD. */
export function openCurrent({ git, options }: Workspace): Promise<Workspace> {
  return openWorkspace({ ...options, rev: git?.bare ? 'HEAD' : undefined });
}

/** An earlier version of the project, with the map of `current` in place of whatever map it had. */
export async function withMapOf(current: Workspace, version: Workspace): Promise<Workspace> {
  const { folder, index, families } = await loadMap(current);
  const files = [...families, ...(index ? [index] : [])].map(({ file }) => file);
  if (current.config.recipes?.shared !== undefined) files.push(current.config.recipes.shared);
  return {
    ...version,
    tree: overlayTree(version.tree, current.tree, new Set([...files, ...markdownIn(version.tree, folder)])),
    config: { ...version.config, map: folder, recipes: current.config.recipes },
  };
}
