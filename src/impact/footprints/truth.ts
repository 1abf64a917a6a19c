import type { Config } from '../../config/schema.js';
import { functionsOf } from '../../footprints/functions.js';
import { MARK_KINDS, WITHDRAWN, type Footprint, type Footprints, type Mark } from '../../footprints/model.js';
import type { Family, FeatureMap } from '../../map/model.js';
import type { Tree } from '../../repo/tree.js';
import { getOrCreate, unique } from '../../support/collections.js';
import { fingerprint } from '../../support/hash.js';
import type { Workspace } from '../../workspace/workspace.js';
import { canonical, replayed } from '../map-changes.js';

export interface JudgedFootprints {
  /** Those that a replay of this version would record again. */
  valid: Footprints;
  /** By family id, why each of the others is not. */
  outdated: Map<string, string>;
}

/** The settings that decide how a server is built, started and called. */
export function launchSettings({ server, harness, services, identities, recipes }: Config): object {
  return { server, harness, services, identities, shared: recipes?.shared };
}

export function replayHash(config: Config, family: Family): string {
  return fingerprint(canonical([launchSettings(config), replayed(family)]) ?? '');
}

/** What a mark's `content` would be in `tree`. */
export function contentOf(tree: Tree, file: string): string | undefined {
  if (!file.endsWith('/')) return tree.hash(file);
  const folder = file.slice(0, -1);
  return tree.hasFolder(folder) ? fingerprint(namesIn(tree, folder).join('/')) : undefined;
}

function namesIn(tree: Tree, folder: string): string[] {
  return unique(tree.list(folder).map((path) => path.slice(folder.length + 1).replace(/\/.*/s, '')));
}

/** Sorts footprints by whether they are true of a version: the same recipes, the same launch, and the same code. */
export async function judgeFootprints(
  workspace: Workspace,
  map: FeatureMap | undefined,
  footprints: Footprints,
): Promise<JudgedFootprints> {
  const judged: JudgedFootprints = { valid: new Map(), outdated: new Map() };
  const contents = new Map<string, string | undefined>();
  const hashes = new Map<string, Map<string, string>>();

  const firstChange = async (footprint: Footprint): Promise<Mark | undefined> => {
    for (const mark of MARK_KINDS.flatMap((kind) => footprint[kind])) {
      const { file, content, code } = mark;
      if (getOrCreate(contents, file, () => contentOf(workspace.tree, file)) === content) continue;
      if (!code) return mark;
      if (!hashes.has(file))
        hashes.set(file, new Map((await functionsOf(workspace, file))?.map(({ name, hash }) => [name, hash])));
      if (hashes.get(file)?.get(code.name) !== code.hash) return mark;
    }
    return undefined;
  };

  for (const family of map?.families ?? []) {
    const footprint = footprints.get(family.id);
    if (!footprint) continue;
    if (footprint.replay !== replayHash(workspace.config, family)) {
      judged.outdated.set(
        family.id,
        footprint.replay === WITHDRAWN ? 'the last replay left none' : 'the recipes or the launch changed',
      );
      continue;
    }
    const changed = await firstChange(footprint);
    if (changed)
      judged.outdated.set(family.id, [changed.file, changed.code?.name, 'changed'].filter(Boolean).join(' '));
    else judged.valid.set(family.id, footprint);
  }
  return judged;
}
